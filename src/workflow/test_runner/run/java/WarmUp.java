package cardslsp;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Gets JUnit and Mockito ready, which takes longer than the cards' tests do. No code of the game
 * runs, and nothing is left that a test could see.
 *
 * <p>It goes by reflection, so that it compiles in a game without these libraries too.
 */
final class WarmUp {
  /** The game mocks this large interface for every test class. */
  private static final String GRAPHICS = "com.badlogic.gdx.graphics.GL20";

  private WarmUp() {}

  static void run(BooleanSupplier hasTime) {
    List<Runnable> steps =
        List.of(() -> mock(GRAPHICS), WarmUp::runTest, () -> mock(WarmUp.class.getName()));
    for (Runnable step : steps) {
      if (hasTime.getAsBoolean()) {
        step.run();
      }
    }
  }

  private static void runTest() {
    try {
      var request =
          LauncherDiscoveryRequestBuilder.request()
              .enableImplicitConfigurationParameters(false)
              .selectors(DiscoverySelectors.selectClass("cardslsp.WarmUpTest"));
      var config = LauncherConfig.builder().enableTestExecutionListenerAutoRegistration(false);
      LauncherFactory.create(config.build()).execute(request.build());
    } catch (RuntimeException | LinkageError withoutJupiter) {
      // The first run is then slower.
    }
  }

  private static void mock(String className) {
    try {
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      Class<?> mockito = loader.loadClass("org.mockito.Mockito");
      mockito.getMethod("mock", Class.class).invoke(null, loader.loadClass(className)).toString();
    } catch (ReflectiveOperationException | LinkageError withoutTheLibrary) {
      // Then no test needs it either.
    }
  }
}
