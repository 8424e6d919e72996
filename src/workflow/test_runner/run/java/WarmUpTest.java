package cardslsp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** What {@link WarmUp} gives JUnit to run. */
final class WarmUpTest {
  @Test
  void loadsTheAssertions() {
    assertEquals(2, 1 + 1);
  }
}
