package cardslsp;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.MultipleFailuresError;
import org.opentest4j.ValueWrapper;

/**
 * Writes what the tests do to a file, as one JSON object a line. `events.rs` reads it.
 *
 * <p>JUnit finds this class as a service, so it works the same whether {@link Runner} or Gradle has
 * started the tests.
 */
public final class Recorder implements TestExecutionListener {
  static final String FILE_PROPERTY = "cards-lsp.events";

  /** Stack frames that say nothing about the game or its tests. */
  private static final Pattern MACHINERY =
      Pattern.compile(
          "(cardslsp|java|jdk|sun|junit|org\\.(junit|opentest4j|gradle|mockito)|worker)\\..*");

  /** JUnit 4 gives the two values only in its message. */
  private static final Pattern JUNIT_4_NUMBERS =
      Pattern.compile("expected:<(-?\\d+\\.?\\d*)> but was:<(-?\\d+\\.?\\d*)>$");

  private static final int MAX_FRAMES = 64;
  private static final int MAX_TEXT = 8192;
  private static final int MAX_ITEMS = 10_000;
  private static final Pattern INTEGER = Pattern.compile("-?\\d{1,18}");

  /** The start of each line about the test that this thread is running. */
  private static final ThreadLocal<String> CURRENT_TEST = new InheritableThreadLocal<>();

  private static OutputStream file;
  private static String fileName;

  private record Name(String className, String method) {}

  private TestPlan plan;

  public Recorder() {}

  @Override
  public void testPlanExecutionStarted(TestPlan started) {
    plan = started;
    Observer.endsDiscovery();
  }

  @Override
  public void testPlanExecutionFinished(TestPlan finished) {
    write("\"event\":\"ended\"");
    close();
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    CURRENT_TEST.set(describe(test));
    write("\"event\":\"started\"," + describe(test));
    Name name = nameOf(plan, test);
    SoftAssertions.startsTest(name.className() + "." + name.method());
    if (isTopClass(test)) {
      Observer.startsClass(name.className());
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    CURRENT_TEST.set(describe(test));
    Observer.endsTeardown();
    if (result.getStatus() == TestExecutionResult.Status.FAILED) {
      failed(result.getThrowable().orElseGet(AssertionError::new), true);
    } else if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL && test.isTest()) {
      write("\"event\":\"passed\"," + describe(test));
    }
    if (isTopClass(test)) {
      String start = "\"event\":\"used\"," + describe(test) + ",\"usage\":";
      Observer.endsClass().ifPresent(usage -> write(start + usage.toJson()));
    }
    plan.getParent(test).ifPresent(parent -> CURRENT_TEST.set(describe(parent)));
  }

  /** Whether its parent is an engine, such as Jupiter. */
  private boolean isTopClass(TestIdentifier test) {
    return plan.getParent(test).filter(plan.getRoots()::contains).isPresent();
  }

  /** The classes at the top of a plan, in the order in which they would run. */
  static void ordered(TestPlan plan) {
    StringJoiner classes = new StringJoiner(",", "[", "]");
    for (TestIdentifier engine : plan.getRoots()) {
      for (TestIdentifier top : plan.getChildren(engine)) {
        classes.add(quote(nameOf(plan, top).className()));
      }
    }
    write("\"event\":\"ordered\",\"classes\":" + classes);
  }

  /** Records an equality that has passed. */
  static void passed(Object expected, Object actual) {
    check("passed", null, values(expected, actual), new Throwable());
  }

  /** {@code endsTest} is false for an equality after which the test goes on. */
  static void failed(Throwable error, boolean endsTest) {
    if (error instanceof MultipleFailuresError all && all.hasFailures()) {
      all.getFailures().forEach(each -> failed(each, endsTest));
      return;
    }
    String values = "";
    Matcher numbers = JUNIT_4_NUMBERS.matcher(String.valueOf(error.getMessage()));
    if (error instanceof AssertionFailedError unequal
        && unequal.isExpectedDefined()
        && unequal.isActualDefined()) {
      values = values(unequal.getExpected(), unequal.getActual());
    } else if (error instanceof AssertionError && numbers.find()) {
      values = values(new BigDecimal(numbers.group(1)), new BigDecimal(numbers.group(2)));
    }
    // An error in a static initializer, for one, says what went wrong only in its cause.
    Throwable cause = error;
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    while (cause.getMessage() == null && cause.getCause() != null && seen.add(cause)) {
      cause = cause.getCause();
    }
    check(endsTest ? "stopped" : "failed", cause, values, cause);
  }

  static void crashed(Throwable error) {
    String cause = error.getCause() == null ? "" : ": " + error.getCause();
    write("\"event\":\"crashed\",\"message\":" + quote(error + cause));
    close();
  }

  private static void check(String outcome, Throwable error, String values, Throwable place) {
    if (CURRENT_TEST.get() == null) {
      return;
    }
    StringBuilder line = new StringBuilder("\"event\":\"check\",").append(CURRENT_TEST.get());
    line.append(",\"outcome\":").append(quote(outcome)).append(values);
    if (error != null) {
      if (!(error instanceof AssertionError)) {
        line.append(",\"exception\":").append(quote(error.getClass().getSimpleName()));
      }
      line.append(",\"message\":").append(quote(error.getMessage()));
    }
    write(line.append(",\"stack\":").append(stack(place)).toString());
  }

  private static String values(Object expected, Object actual) {
    return ",\"expected\":" + value(expected) + ",\"actual\":" + value(actual);
  }

  /** As the JSON of Rust's {@code JavaValue}. */
  private static String value(Object given) {
    Object value = given instanceof ValueWrapper wrapper ? wrapper.getEphemeralValue() : given;
    if (value == null) {
      return quote("null");
    } else if (value instanceof Collection<?> items && items.size() <= MAX_ITEMS) {
      Stream<String> texts = items.stream().map(item -> quote(String.valueOf(item)));
      // A set's order differs from one JVM to the next.
      List<String> ordered = (value instanceof Set ? texts.sorted() : texts).toList();
      return "{\"items\":[" + String.join(",", ordered) + "]}";
    }
    String text = value instanceof Enum<?> constant ? constant.name() : String.valueOf(value);
    String kind = text.length() > MAX_TEXT ? "object" : kindOf(value, text);
    boolean isBare = kind.equals("integer") || kind.equals("boolean");
    return "{" + quote(kind) + ":" + (isBare ? text : quote(text)) + "}";
  }

  private static String kindOf(Object value, String text) {
    if (value instanceof Number) {
      return INTEGER.matcher(text).matches() ? "integer" : "fraction";
    } else if (value instanceof Boolean) {
      return "boolean";
    } else if (value instanceof String) {
      return "text";
    }
    return value instanceof Enum ? "name" : "object";
  }

  private static String stack(Throwable place) {
    List<StackTraceElement> frames =
        Arrays.stream(place.getStackTrace())
            .filter(frame -> !MACHINERY.matcher(frame.getClassName()).matches())
            .filter(frame -> frame.getFileName() != null && frame.getLineNumber() > 0)
            .limit(MAX_FRAMES)
            .toList();
    StringJoiner json = new StringJoiner(",", "[", "]");
    for (StackTraceElement frame : frames) {
      json.add(
          "{\"class\":"
              + quote(frame.getClassName())
              + ",\"method\":"
              + quote(frame.getMethodName())
              + ",\"file\":"
              + quote(frame.getFileName())
              + ",\"line\":"
              + frame.getLineNumber()
              + "}");
    }
    return json.toString();
  }

  private String describe(TestIdentifier test) {
    Name name = nameOf(plan, test);
    return "\"test\":{\"id\":"
        + quote(test.getUniqueId())
        + ",\"class\":"
        + quote(name.className())
        + ",\"method\":"
        + quote(name.method())
        + "}";
  }

  /** A dynamic test has no method of its own, so the nearest one above it names it. */
  private static Name nameOf(TestPlan plan, TestIdentifier test) {
    Optional<TestIdentifier> node = Optional.of(test);
    for (; node.isPresent(); node = plan.getParent(node.get())) {
      TestSource source = node.get().getSource().orElse(null);
      if (source instanceof MethodSource inMethod) {
        return new Name(inMethod.getClassName(), inMethod.getMethodName());
      } else if (source instanceof ClassSource inClass) {
        return new Name(inClass.getClassName(), "initializationError");
      }
    }
    return new Name("JUnit", "initializationError");
  }

  static String quote(String text) {
    if (text == null) {
      return "null";
    }
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.substring(0, Math.min(text.length(), MAX_TEXT)).toCharArray()) {
      if (c < ' ' || c == '"' || c == '\\') {
        json.append("\\u00").append(Character.forDigit(c / 16, 16));
        json.append(Character.forDigit(c % 16, 16));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }

  /** Each line goes to the file at once, so that a test which ends the JVM loses nothing. */
  private static synchronized void write(String members) {
    try {
      if (file == null) {
        fileName = System.getProperty(FILE_PROPERTY, fileName);
        // A run for warming up has no file.
        file =
            fileName.isEmpty()
                ? OutputStream.nullOutputStream()
                : new FileOutputStream(fileName, true);
      }
      file.write(("{" + members + "}\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }

  private static synchronized void close() {
    try {
      file.close();
      file = null;
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }
}
