package cardslsp;

import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Makes a class of the game tell {@link Observer} what it does. */
final class CodeProbes extends ClassVisitor {
  /** Calls whose result may differ from one run to the next, as `owner.method`. */
  private static final Pattern RANDOM_CALL =
      Pattern.compile(
          ".*([Rr]andom|\\.(shuffle|now|nanoTime|nanos|currentTimeMillis|millis|pid|identityHashCode)$"
              + "|^java/lang/Object\\.hashCode|^java/lang/Thread\\."
              + "|^java/util/concurrent/(?!atomic/|Concurrent|CopyOnWrite)).*");

  /** The methods by which a JUnit extension cleans up. */
  private static final Set<String> TEARDOWNS = Set.of("afterEach", "afterAll");

  private String className;

  CodeProbes(ClassVisitor next) {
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
    return new Method(
        name, descriptor, super.visitMethod(access, name, descriptor, generics, exceptions));
  }

  private final class Method extends MethodVisitor {
    private final boolean isInitializer;
    private final boolean isConstructor;
    private final boolean isTeardown;

    Method(String name, String descriptor, MethodVisitor next) {
      super(Opcodes.ASM9, next);
      isInitializer = name.equals("<clinit>");
      isConstructor = name.equals("<init>");
      isTeardown = TEARDOWNS.contains(name) && descriptor.endsWith("/ExtensionContext;)V");
    }

    @Override
    public void visitCode() {
      super.visitCode();
      tell(isInitializer ? "startsInitializer" : "runs", className);
      if (isTeardown) {
        tell("startsTeardown", className);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (isInitializer && opcode == Opcodes.RETURN) {
        tell("endsInitializer", className);
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String type) {
      super.visitFieldInsn(opcode, owner, name, type);
      boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
      if (isStatic && isSharedState(owner, type)) {
        tell(opcode == Opcodes.GETSTATIC ? "reads" : "writes", owner + "." + name);
      }
    }

    /** A counter that gives each new object its number would tie nearly all tests together. */
    private boolean isSharedState(String owner, String type) {
      boolean numbersObjects = isConstructor && (type.equals("I") || type.equals("J"));
      boolean isOwnBusiness = owner.equals(className) && (isInitializer || numbersObjects);
      return !owner.startsWith("java/") && !isOwnBusiness;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      String call = owner + "." + name;
      if (RANDOM_CALL.matcher(call).matches()) {
        tell("usesRandomness", call);
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }

    private void tell(String event, String subject) {
      super.visitLdcInsn(subject);
      super.visitMethodInsn(
          Opcodes.INVOKESTATIC, "cardslsp/Observer", event, "(Ljava/lang/String;)V", false);
    }
  }
}
