package cardslsp;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.function.UnaryOperator;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;

/**
 * Adds calls of our own to classes as they are loaded, as a coverage tool does. It either observes
 * what the tests use, or sets the JVM up for experiments.
 */
public final class Agent {
  /** Where a class file has its version, and that of Java 17. */
  private static final int VERSION_BYTE = 7;

  private static final byte KNOWN_VERSION = 61;

  private Agent() {}

  public static void premain(String unused, Instrumentation jvm) throws UnmodifiableClassException {
    Path root = Path.of(System.getenv("CARDS_LSP_ROOT"));
    String copy = System.getenv("CARDS_LSP_COPY");
    if (copy == null) {
      FileHook.listener = Observer.start(root);
      jvm.addTransformer(ofGameClasses(CodeProbes::new));
    } else {
      FileHook.listener = new SandboxRedirect(root, Path.of(copy));
      jvm.addTransformer(ofGameClasses(Softener::new));
    }
    jvm.addTransformer(ofFileClasses(), true);
    jvm.retransformClasses(FileProbes.CLASSES.toArray(Class<?>[]::new));
  }

  /** The game's classes come from folders, and its libraries from jars. */
  private static ClassFileTransformer ofGameClasses(UnaryOperator<ClassVisitor> change) {
    return new ClassFileTransformer() {
      @Override
      public byte[] transform(
          ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        boolean isInFolder = source != null && String.valueOf(source.getLocation()).endsWith("/");
        boolean isGenerated = name == null || name.contains("$MockitoMock$");
        return isInFolder && !isGenerated ? rewrite(bytes, change) : null;
      }
    };
  }

  private static ClassFileTransformer ofFileClasses() {
    return new ClassFileTransformer() {
      @Override
      public byte[] transform(
          ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        boolean isWanted = old != null && FileProbes.CLASSES.contains(old);
        return isWanted ? rewrite(bytes, FileProbes::new) : null;
      }
    };
  }

  private static byte[] rewrite(byte[] original, UnaryOperator<ClassVisitor> change) {
    try {
      // ASM is Gradle's, and refuses the version of a newer JDK, though the format is the same.
      byte[] disguised = original.clone();
      disguised[VERSION_BYTE] = (byte) Math.min(original[VERSION_BYTE], KNOWN_VERSION);
      ClassReader reader = new ClassReader(disguised);
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      reader.accept(change.apply(writer), 0);
      byte[] changed = writer.toByteArray();
      changed[VERSION_BYTE] = original[VERSION_BYTE];
      return changed;
    } catch (RuntimeException tooLargeOrUnknown) {
      Observer.giveUp();
      return null;
    }
  }
}
