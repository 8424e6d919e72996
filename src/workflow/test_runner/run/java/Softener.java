package cardslsp;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/**
 * Makes a test class call each of JUnit's equalities through a new method of its own, like this:
 *
 * <pre>
 * try {
 *   Assertions.assertEquals(expected, actual);
 *   SoftAssertions.passed(expected, actual);
 * } catch (AssertionError error) {
 *   SoftAssertions.failed(error);
 * }
 * </pre>
 */
final class Softener extends ClassVisitor {
  private static final String JUNIT_4 = "org/junit/Assert";
  private static final Set<String> OWNERS = Set.of("org/junit/jupiter/api/Assertions", JUNIT_4);
  private static final Set<String> EQUALITIES = Set.of("assertEquals", "assertSame");
  private static final String SOFT = "cardslsp/SoftAssertions";
  private static final String FAILURE = "java/lang/AssertionError";
  private static final String ANYTHING = "java/lang/Throwable";
  private static final Set<String> FAILURE_TYPES =
      Set.of(FAILURE, "java/lang/Error", "org/opentest4j/AssertionFailedError");

  private record Call(String owner, String name, String descriptor) {}

  /** Each with the name of the method that replaces it. */
  private final Map<Call, String> calls = new LinkedHashMap<>();

  private String className;
  private boolean isInterface;

  Softener(ClassVisitor next) {
    super(Opcodes.ASM9, next);
  }

  @Override
  public void visit(
      int version, int access, String name, String generics, String parent, String[] interfaces) {
    className = name;
    isInterface = (access & Opcodes.ACC_INTERFACE) != 0;
    super.visit(version, access, name, generics, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generics, String[] exceptions) {
    return new Method(name, super.visitMethod(access, name, descriptor, generics, exceptions));
  }

  @Override
  public void visitEnd() {
    calls.forEach(this::addStandIn);
    super.visitEnd();
  }

  private void addStandIn(Call call, String name) {
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    MethodVisitor method = super.visitMethod(access, name, call.descriptor(), null, null);
    GeneratorAdapter code = new GeneratorAdapter(method, access, name, call.descriptor());
    Type[] arguments = code.getArgumentTypes();
    // JUnit 4 takes its message first.
    int first =
        call.owner().equals(JUNIT_4) && arguments[0].equals(Type.getType(String.class)) ? 1 : 0;
    Label start = new Label();
    Label handler = new Label();

    code.visitTryCatchBlock(start, handler, handler, FAILURE);
    code.mark(start);
    code.loadArgs();
    code.visitMethodInsn(Opcodes.INVOKESTATIC, call.owner(), call.name(), call.descriptor(), false);
    for (int index = first; index < first + 2; index++) {
      code.loadArg(index);
      code.valueOf(arguments[index]);
    }
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, SOFT, "passed", "(Ljava/lang/Object;Ljava/lang/Object;)V", false);
    code.returnValue();

    code.mark(handler);
    method.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {FAILURE});
    code.visitMethodInsn(Opcodes.INVOKESTATIC, SOFT, "failed", "(L" + FAILURE + ";)V", false);
    code.returnValue();
    code.endMethod();
  }

  /** Changes a method's calls, and notes whether it catches failures. */
  private final class Method extends MethodVisitor {
    private final String methodName;
    private boolean catchesFailures;
    private boolean catchesAnything;

    /** javac makes `try` with resources catch anything too, but only to throw it again. */
    private boolean closesResources;

    Method(String name, MethodVisitor next) {
      super(Opcodes.ASM9, next);
      methodName = name;
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
      catchesFailures |= type != null && FAILURE_TYPES.contains(type);
      catchesAnything |= ANYTHING.equals(type);
      super.visitTryCatchBlock(start, end, handler, type);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isOfInterface) {
      closesResources |= name.equals("addSuppressed");
      if (OWNERS.contains(owner) && EQUALITIES.contains(name)) {
        Call call = new Call(owner, name, descriptor);
        calls.putIfAbsent(call, "soft$" + calls.size());
        super.visitMethodInsn(opcode, className, calls.get(call), descriptor, isInterface);
      } else {
        super.visitMethodInsn(opcode, owner, name, descriptor, isOfInterface);
      }
    }

    @Override
    public void visitEnd() {
      if (catchesFailures || (catchesAnything && !closesResources)) {
        SoftAssertions.CATCHERS.add(className.replace('/', '.') + "." + methodName);
      }
      super.visitEnd();
    }
  }
}
