package cardslsp;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Undoes what a run has left in libGDX. Its native library can be loaded only once in a JVM, so it
 * cannot get a new class loader for each run, as the game does.
 *
 * <p>This goes by reflection, so that it compiles in a game without libGDX too.
 */
final class LibGdx implements TestExecutionListener {
  private static final String GDX = "com.badlogic.gdx.Gdx";
  private static final String HEADLESS = "com.badlogic.gdx.backends.headless.HeadlessApplication";

  /** The game starts one for each test class, and each has a thread that runs for ever. */
  private final Set<Object> applications = Collections.newSetFromMap(new IdentityHashMap<>());

  @Override
  public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
    try {
      Object application = Class.forName(GDX).getField("app").get(null);
      if (application != null && application.getClass().getName().equals(HEADLESS)) {
        applications.add(application);
      }
    } catch (ReflectiveOperationException withoutLibGdx) {
      // Then there is nothing to undo.
    }
  }

  synchronized void reset() {
    try {
      for (Object application : applications) {
        application.getClass().getMethod("exit").invoke(application);
      }
      for (Field field : Class.forName(GDX).getFields()) {
        if (Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
          field.set(null, null);
        }
      }
    } catch (ReflectiveOperationException withoutLibGdx) {
      // Then there is nothing to undo.
    }
  }
}
