import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClasspathRoots;

import com.badlogic.gdx.Gdx;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Builds and tests each copy of the game that is named, in one process since Java is slow to start.
 * Prints a line for each: `pass`, or what failed. Tests tagged `computed` are left out.
 */
class Referee {
  /** The folder of classes for each state of the sources. Most copies share one. */
  private static final Map<List<String>, Path> BUILDS = new HashMap<>();

  public static void main(String[] games) throws Exception {
    for (String game : games) {
      Path classes = build(Path.of(game));
      System.setProperty("game.assets", Path.of(game, "assets").toString());
      System.out.println(classes == null ? "javac" : test(classes));
    }
    // libGDX has left threads running.
    System.exit(0);
  }

  private static Path build(Path game) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-d", game.resolve("classes").toString()));
    List<String> sources = new ArrayList<>();
    try (Stream<Path> files = Files.walk(game.resolve("src"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".java")).sorted().toList()) {
        arguments.add(file.toString());
        sources.add(Files.readString(file));
      }
    }
    return BUILDS.computeIfAbsent(
        sources,
        unused -> {
          int status =
              ToolProvider.getSystemJavaCompiler()
                  .run(null, null, null, arguments.toArray(String[]::new));
          return status == 0 ? game.resolve("classes") : null;
        });
  }

  /** Ends the thread that libGDX starts for each test class. Thousands would slow this down. */
  private static class ApplicationCloser implements TestExecutionListener {
    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      if (test.isContainer() && Gdx.app != null) {
        Gdx.app.exit();
      }
    }
  }

  private static String test(Path classes) throws Exception {
    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      Thread.currentThread().setContextClassLoader(loader);
      var request =
          LauncherDiscoveryRequestBuilder.request()
              .selectors(selectClasspathRoots(Set.of(classes)))
              .filters(TagFilter.excludeTags("computed"));
      var listener = new SummaryGeneratingListener();
      LauncherFactory.create().execute(request.build(), listener, new ApplicationCloser());
      var summary = listener.getSummary();
      var failed =
          summary.getFailures().stream()
              .map(failure -> failure.getTestIdentifier().getDisplayName())
              .toList();
      return failed.isEmpty() && summary.getTestsSucceededCount() > 0 ? "pass" : failed.toString();
    }
  }
}
