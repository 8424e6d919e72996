package cardslsp;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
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
 * Runs the game's tests whenever cards-lsp asks, in a JVM that stays between runs.
 *
 * <p>Each line of input is one run, with tabs between its fields: the file for {@link Recorder},
 * the class path of the game's own classes, and then the test classes. The libraries are on this
 * JVM's class path and stay loaded. The game's classes get a new class loader for each run, so
 * their static fields start afresh.
 */
public final class Runner {
  /** Printed after each run. The tests print to the same stream, so it has to be unusual. */
  private static final String DONE = "cards-lsp: done";

  private Runner() {}

  public static void main(String[] arguments) throws InterruptedException {
    PrintStream output = System.out;
    BlockingQueue<String> requests = listenTo(System.in);
    System.setIn(InputStream.nullInputStream());
    while (true) {
      run(List.of(requests.take().split("\t")));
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

  private static void run(List<String> request) {
    Properties properties = (Properties) System.getProperties().clone();
    System.setProperty(Recorder.FILE_PROPERTY, request.get(0));
    LibGdx libGdx = new LibGdx();
    try (URLClassLoader game = new URLClassLoader(addresses(request.get(1)))) {
      Thread.currentThread().setContextClassLoader(game);
      var discovery = LauncherDiscoveryRequestBuilder.request();
      for (String name : request.subList(2, request.size())) {
        discovery.selectors(DiscoverySelectors.selectClass(name));
      }
      LauncherFactory.create().execute(discovery.build(), libGdx);
    } catch (IOException | RuntimeException | Error error) {
      Recorder.crashed(error);
    } finally {
      libGdx.reset();
      System.setProperties(properties);
      // A test may have left this thread interrupted, which would end the wait for the next run.
      Thread.interrupted();
    }
  }

  private static URL[] addresses(String classPath) throws IOException {
    List<URL> addresses = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator)) {
      addresses.add(new File(entry).toURI().toURL());
    }
    return addresses.toArray(URL[]::new);
  }
}
