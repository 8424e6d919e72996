package cardslsp;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Loads the game and its libraries for one experiment, so that their static fields start afresh.
 */
final class SandboxLoader extends URLClassLoader {
  /**
   * The game mocks these large interfaces for every test class. They have no state, so all runs
   * share them, and Mockito generates its class only once.
   */
  private static final Pattern SHARED = Pattern.compile("com.badlogic.gdx.graphics.GL\\d+");

  private static ClassLoader sharedLoader;

  static {
    registerAsParallelCapable();
  }

  private SandboxLoader(URL[] addresses) {
    super(addresses);
  }

  /** An empty class path gives the JVM's own loader. */
  static ClassLoader of(String classPath) throws IOException {
    if (classPath.isEmpty()) {
      return getSystemClassLoader();
    }
    List<URL> addresses = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator)) {
      addresses.add(new File(entry).toURI().toURL());
    }
    if (sharedLoader == null) {
      sharedLoader = new URLClassLoader(addresses.toArray(URL[]::new));
    }
    return new SandboxLoader(addresses.toArray(URL[]::new));
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    return SHARED.matcher(name).matches() ? sharedLoader.loadClass(name) : super.findClass(name);
  }
}
