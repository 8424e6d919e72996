package cardslsp;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Assertions;
import org.opentest4j.AssertionFailedError;

/**
 * JUnit's assertions, except that {@code assertEquals} records its result and lets the test go on.
 * One run then shows every wrong value of a method, and not just its first.
 *
 * <p>For an experiment, cards-lsp makes copies of the test classes that call this class in place of
 * {@link Assertions}. The verdict on the tests always comes from a run without it. An overload that
 * is not here is inherited, and ends the test as usual.
 */
public class SoftAssertions extends Assertions {
  /** A loop that only a failure would have ended must still end. */
  private static final int MAX_FAILURES_IN_A_ROW = 500;

  private static final AtomicInteger FAILURES_IN_A_ROW = new AtomicInteger();

  protected SoftAssertions() {}

  private static void record(Object expected, Object actual, Runnable assertion) {
    try {
      assertion.run();
      FAILURES_IN_A_ROW.set(0);
      Recorder.held(expected, actual);
    } catch (AssertionFailedError error) {
      if (FAILURES_IN_A_ROW.incrementAndGet() > MAX_FAILURES_IN_A_ROW) {
        FAILURES_IN_A_ROW.set(0);
        throw error;
      }
      Recorder.failed(error, false);
    }
  }

  public static void assertEquals(int expected, int actual) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual));
  }

  public static void assertEquals(int expected, int actual, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(int expected, int actual, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(long expected, long actual) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual));
  }

  public static void assertEquals(long expected, long actual, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(long expected, long actual, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(Object expected, Object actual) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual));
  }

  public static void assertEquals(Object expected, Object actual, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(Object expected, Object actual, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(int expected, Integer actual) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual));
  }

  public static void assertEquals(int expected, Integer actual, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(int expected, Integer actual, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(Integer expected, int actual) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual));
  }

  public static void assertEquals(Integer expected, int actual, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(Integer expected, int actual, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(Integer expected, Integer actual) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual));
  }

  public static void assertEquals(Integer expected, Integer actual, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(Integer expected, Integer actual, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(float expected, float actual) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual));
  }

  public static void assertEquals(float expected, float actual, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(float expected, float actual, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(float expected, float actual, float delta) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, delta));
  }

  public static void assertEquals(float expected, float actual, float delta, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, delta, message));
  }

  public static void assertEquals(
      float expected, float actual, float delta, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, delta, message));
  }

  public static void assertEquals(double expected, double actual) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual));
  }

  public static void assertEquals(double expected, double actual, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(double expected, double actual, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, message));
  }

  public static void assertEquals(double expected, double actual, double delta) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, delta));
  }

  public static void assertEquals(double expected, double actual, double delta, String message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, delta, message));
  }

  public static void assertEquals(
      double expected, double actual, double delta, Supplier<String> message) {
    record(expected, actual, () -> Assertions.assertEquals(expected, actual, delta, message));
  }
}
