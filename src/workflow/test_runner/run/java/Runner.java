package cardslsp;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the game's tests when cards-lsp asks. Each line of input is one {@link Request}, or `stop`.
 *
 * <p>For a real run the class path is empty: the game is on this JVM's own, as it is with Gradle,
 * and no second run follows. For an experiment it holds the game and its libraries.
 *
 * <p>Its argument is a class path of the same kind, with which it warms up until the first line
 * comes.
 */
public final class Runner {
  /** Printed after each request. The tests print to the same stream, so it has to be unusual. */
  private static final String DONE = "cards-lsp: done";

  /** What follows `run` or `warm-up`, with tabs between fields and spaces in lists. */
  private record Request(
      String eventsFile,
      String classPath,
      List<String> classes,
      List<String> methods,
      String strictTests,
      List<String> toOrder) {
    static Request of(String line) {
      String[] fields = line.split("\t", -1);
      return new Request(
          fields[1], fields[2], list(fields[3]), list(fields[4]), fields[5], list(fields[6]));
    }

    private static List<String> list(String field) {
      return field.isEmpty() ? List.of() : List.of(field.split(" "));
    }
  }

  private Runner() {}

  public static void main(String[] arguments) throws InterruptedException, IOException {
    PrintStream output = System.out;
    BlockingQueue<String> lines = listenTo(System.in);
    System.setIn(InputStream.nullInputStream());
    inThreadWith(SandboxLoader.of(arguments[0]), () -> WarmUp.run(lines::isEmpty));
    while (true) {
      String line = lines.take();
      if (line.startsWith("warm-up")) {
        // Each class by itself, so that the next line need not wait for them all.
        Request request = Request.of(line);
        for (String className : request.classes()) {
          if (lines.isEmpty()) {
            run(request, List.of(className));
          }
        }
        continue;
      } else if (!line.equals("stop")) {
        Request request = Request.of(line);
        run(request, request.classes());
      }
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

  private static void run(Request request, List<String> classes)
      throws InterruptedException, IOException {
    Properties properties = (Properties) System.getProperties().clone();
    System.setProperty(Recorder.FILE_PROPERTY, request.eventsFile());
    System.setProperty(SoftAssertions.STRICT_PROPERTY, request.strictTests());
    inThreadWith(SandboxLoader.of(request.classPath()), () -> execute(request, classes));
    System.setProperties(properties);
  }

  private static void execute(Request request, List<String> classes) {
    try {
      Launcher launcher = LauncherFactory.create();
      if (!request.toOrder().isEmpty()) {
        Recorder.ordered(launcher.discover(discovery(request.toOrder(), List.of())));
      }
      launcher.execute(discovery(classes, request.methods()));
    } catch (ClassNotFoundException | RuntimeException | Error error) {
      Recorder.crashed(error);
    }
  }

  private static LauncherDiscoveryRequest discovery(List<String> classes, List<String> methods)
      throws ClassNotFoundException {
    var discovery = LauncherDiscoveryRequestBuilder.request();
    for (String name : classes) {
      Class<?> type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
      // As with Gradle, an inner class runs only as a part of its outer one.
      if (type.getEnclosingClass() == null || Modifier.isStatic(type.getModifiers())) {
        discovery.selectors(DiscoverySelectors.selectClass(type));
      }
    }
    PostDiscoveryFilter filter = test -> FilterResult.includedIf(isWanted(test, methods));
    return (methods.isEmpty() ? discovery : discovery.filters(filter)).build();
  }

  private static boolean isWanted(TestDescriptor test, List<String> methods) {
    return !(test.getSource().orElse(null) instanceof MethodSource source)
        || methods.contains(source.getClassName() + "." + source.getMethodName());
  }
}
