package cardslsp;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * In an experiment, an equality records its result and lets the test go on. One run then shows
 * every wrong value of a method, and not just its first. A real run never uses this.
 */
public final class SoftAssertions {
  /** The tests, as `Class.method` with spaces between, that have hung after a soft failure. */
  static final String STRICT_PROPERTY = "cards-lsp.strict";

  /** The methods that wait for a failure to be thrown. {@link Softener} adds the game's. */
  static final Set<String> CATCHERS = ConcurrentHashMap.newKeySet();

  /** For one test. A loop that only a failure would have ended must still end. */
  private static final int MAX_FAILURES = 300;

  private static final int MAX_PASSED = 10_000;

  private static final AtomicInteger FAILURES = new AtomicInteger();
  private static final AtomicInteger PASSED = new AtomicInteger();
  private static volatile boolean isStrict;

  static {
    CATCHERS.add("org.junit.Assert.assertThrows");
    CATCHERS.add("org.junit.jupiter.api.Assertions.assertThrows");
    CATCHERS.add("org.junit.jupiter.api.Assertions.assertThrowsExactly");
  }

  private SoftAssertions() {}

  static void startsTest(String name) {
    List<String> strict = List.of(System.getProperty(STRICT_PROPERTY, "").split(" "));
    isStrict = strict.contains(name) || strict.contains("*");
    FAILURES.set(0);
    PASSED.set(0);
  }

  public static void passed(Object expected, Object actual) {
    if (PASSED.incrementAndGet() <= MAX_PASSED) {
      Recorder.passed(expected, actual);
    }
  }

  public static void failed(AssertionError error) {
    boolean isAwaited =
        Arrays.stream(error.getStackTrace())
            .anyMatch(
                frame -> CATCHERS.contains(frame.getClassName() + "." + frame.getMethodName()));
    if (isStrict || isAwaited || FAILURES.incrementAndGet() > MAX_FAILURES) {
      throw error;
    }
    Recorder.failed(error, false);
  }
}
