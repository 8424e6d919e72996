package cardslsp;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the game's tests when cards-lsp asks. Each line of input is one run, with tabs between its
 * fields: the file for {@link Recorder}, a class path, the tests whose assertions must not be soft,
 * and then the test classes.
 *
 * <p>For a verdict the class path is empty: the game is on this JVM's own, as it is with Gradle,
 * and no second run follows. For an experiment it holds the game and its libraries, which get a new
 * class loader so that their static fields start afresh.
 *
 * <p>With a class path of the same kind as its argument, it warms up until the first line comes.
 */
public final class Runner {
  /** Printed after each run. The tests print to the same stream, so it has to be unusual. */
  private static final String DONE = "cards-lsp: done";

  private Runner() {}

  public static void main(String[] arguments) throws InterruptedException, IOException {
    PrintStream output = System.out;
    BlockingQueue<String> requests = listenTo(System.in);
    System.setIn(InputStream.nullInputStream());
    if (arguments.length > 0) {
      inThreadWith(loaderOf(arguments[0]), () -> WarmUp.run(requests::isEmpty));
    }
    while (true) {
      List<String> request = List.of(requests.take().split("\t"));
      Properties properties = (Properties) System.getProperties().clone();
      System.setProperty(Recorder.FILE_PROPERTY, request.get(0));
      System.setProperty(SoftAssertions.STRICT_PROPERTY, request.get(2));
      inThreadWith(loaderOf(request.get(1)), () -> run(request.subList(3, request.size())));
      System.setProperties(properties);
      output.println(System.lineSeparator() + DONE);
      output.flush();
    }
  }

  /** The input ends when cards-lsp has gone, however that happened. Then so must this JVM. */
  private static BlockingQueue<String> listenTo(InputStream input) {
    BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    Runnable listen =
        () -> {
          try {
            new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8))
                .lines()
                .forEach(requests::add);
          } finally {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            Runtime.getRuntime().halt(0);
          }
        };
    new Thread(listen, "cards-lsp input").start();
    return requests;
  }

  /** Mockito keeps unfinished stubbing with the thread, so each run has its own. */
  private static void inThreadWith(ClassLoader loader, Runnable work) throws InterruptedException {
    Thread worker = new Thread(work, "Test worker");
    worker.setContextClassLoader(loader);
    worker.start();
    worker.join();
  }

  private static void run(List<String> classNames) {
    try {
      var discovery = LauncherDiscoveryRequestBuilder.request();
      for (String name : classNames) {
        Class<?> type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        // As with Gradle, an inner class runs only as a part of its outer one.
        if (type.getEnclosingClass() == null || Modifier.isStatic(type.getModifiers())) {
          discovery.selectors(DiscoverySelectors.selectClass(type));
        }
      }
      LauncherFactory.create().execute(discovery.build());
    } catch (ClassNotFoundException | RuntimeException | Error error) {
      Recorder.crashed(error);
    }
  }

  private static ClassLoader loaderOf(String classPath) throws IOException {
    if (classPath.isEmpty()) {
      return ClassLoader.getSystemClassLoader();
    }
    List<URL> addresses = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator)) {
      addresses.add(new File(entry).toURI().toURL());
    }
    return new URLClassLoader(addresses.toArray(URL[]::new));
  }
}
