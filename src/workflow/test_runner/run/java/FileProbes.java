package cardslsp;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes Java's file classes pass each file through {@link FileHook} before they use it. */
final class FileProbes extends ClassVisitor {
  static final List<Class<?>> CLASSES =
      List.of(
          File.class,
          FileInputStream.class,
          FileOutputStream.class,
          RandomAccessFile.class,
          Files.class,
          FileChannel.class);

  private static final String HOOK = "cardslsp/FileHook";
  private static final Type FILE = Type.getType(File.class);
  private static final Type PATH = Type.getType(Path.class);

  /** Both match a class and a method, as in `java/io/File.delete`. */
  private static final Pattern WRITES =
      Pattern.compile(
          ".*(Output|Writer|RandomAccess|\\.(write|create|delete|move|copy|mkdir|rename|set)).*");

  private static final Pattern LOOKS_AT_ITSELF =
      Pattern.compile("java/io/File\\.(exists|isFile|isDirectory|length|canRead|list|listFiles)");

  private String className;

  FileProbes(ClassVisitor next) {
    super(Opcodes.ASM9, next);
  }

  @Override
  public void visit(
      int version, int access, String name, String generics, String parent, String[] interfaces) {
    className = name;
    super.visit(version, access, name, generics, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generics, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, generics, exceptions);
    if ((access & Opcodes.ACC_PUBLIC) == 0) {
      return next;
    }
    String method = className.concat(".").concat(name);
    boolean isStatic = (access & Opcodes.ACC_STATIC) != 0;
    boolean writes = WRITES.matcher(method).matches();
    boolean isOfFile = className.equals(FILE.getInternalName());
    return new MethodVisitor(Opcodes.ASM9, next) {
      @Override
      public void visitCode() {
        super.visitCode();
        if (isOfFile && !isStatic && (writes || LOOKS_AT_ITSELF.matcher(method).matches())) {
          next.visitVarInsn(Opcodes.ALOAD, 0);
          next.visitLdcInsn(writes);
          next.visitMethodInsn(
              Opcodes.INVOKESTATIC, HOOK, "useItself", "(Ljava/io/File;Z)V", false);
        }
        if (!isOfFile || writes) {
          passArguments(next, descriptor, isStatic ? 0 : 1, writes);
        }
      }
    };
  }

  /** Writes `file = FileHook.use(file, writes)` for each argument that is a file. */
  private static void passArguments(
      MethodVisitor code, String descriptor, int firstSlot, boolean writes) {
    int slot = firstSlot;
    for (Type type : Type.getArgumentTypes(descriptor)) {
      if (type.equals(FILE) || type.equals(PATH)) {
        String use = Type.getMethodDescriptor(type, type, Type.BOOLEAN_TYPE);
        code.visitVarInsn(Opcodes.ALOAD, slot);
        code.visitLdcInsn(writes);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, HOOK, "use", use, false);
        code.visitVarInsn(Opcodes.ASTORE, slot);
      }
      slot += type.getSize();
    }
  }
}
