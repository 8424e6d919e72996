package cardslsp;

import java.nio.file.Path;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Notes what each test class uses. The public methods are called by the game's own code, once
 * {@link CodeProbes} has changed it.
 *
 * <p>A static initializer runs only for the first test that needs its class. What it uses is kept
 * apart, and counts for every later test that needs the class too.
 */
public final class Observer {
  /** JUnit runs some of the tests' code before any class, to find its cases. */
  private static final Usage DISCOVERY = new Usage();

  private static final Map<String, Usage> INITIALIZERS = new ConcurrentHashMap<>();
  private static final Deque<String> RUNNING_INITIALIZERS = new ConcurrentLinkedDeque<>();
  private static final StaticFields FIELDS = new StaticFields();

  private static volatile Usage current = DISCOVERY;
  private static volatile boolean seesAll;
  private static volatile boolean isInClass;
  private static volatile boolean isInTeardown;

  private Observer() {}

  /** Returns the listener for files. Only those below `root` count. */
  static FileHook.Listener start(Path root) {
    seesAll = true;
    return (file, writes) -> {
      if (file.startsWith(root)) {
        (writes ? current.writtenFiles : current.files).add(file.toString());
        innermost().files.add(file.toString());
      }
      return file;
    };
  }

  /** With no record, cards-lsp runs every test. */
  static void giveUp() {
    seesAll = false;
  }

  public static void runs(String className) {
    innermost().code.add(className);
  }

  public static void usesRandomness(String call) {
    innermost().usesRandomness = true;
  }

  public static void startsTeardown(String className) {
    isInTeardown = true;
  }

  static void endsTeardown() {
    isInTeardown = false;
  }

  public static void startsInitializer(String className) {
    runs(className);
    INITIALIZERS.put(className, new Usage());
    RUNNING_INITIALIZERS.push(className);
  }

  public static void endsInitializer(String className) {
    RUNNING_INITIALIZERS.remove(className);
  }

  public static void reads(String name) {
    StaticFields.Watched field = FIELDS.named(name);
    if (field == null) {
      return;
    }
    runs(field.owner);
    if (field.isInherited()) {
      (isInTeardown ? current.teardownReads : current.reads).add(field.name);
    }
    // Then the class's first values are something that this test class leaves behind.
    if (field.hasEverChanged()) {
      for (String className : RUNNING_INITIALIZERS) {
        current.writes.add(className);
        INITIALIZERS.get(className).reads.add(className);
      }
    }
  }

  public static void writes(String name) {
    StaticFields.Watched field = FIELDS.named(name);
    if (field != null) {
      field.markWritten();
    }
  }

  static void endsDiscovery() {
    current = new Usage();
  }

  static void startsClass(String className) {
    if (isInClass) {
      // Classes that run at the same time cannot be told apart.
      giveUp();
    }
    isInClass = true;
    runs(className.replace('.', '/'));
  }

  static Optional<Usage> endsClass() {
    Usage usage = current;
    // JUnit sets up the next class before it says that the class has started.
    current = new Usage();
    isInClass = false;
    // An initializer that throws never reports its end.
    RUNNING_INITIALIZERS.clear();
    if (!seesAll) {
      return Optional.empty();
    }
    if (usage.code.stream().anyMatch(DISCOVERY.code::contains)) {
      usage.include(DISCOVERY);
    }
    Set<String> included = new HashSet<>();
    while (!included.containsAll(usage.code)) {
      for (String className : Set.copyOf(usage.code)) {
        if (included.add(className) && INITIALIZERS.containsKey(className)) {
          usage.include(INITIALIZERS.get(className));
        }
      }
    }
    FIELDS.addChangesTo(usage);
    return Optional.of(usage);
  }

  private static Usage innermost() {
    String className = RUNNING_INITIALIZERS.peek();
    return className == null ? current : INITIALIZERS.get(className);
  }
}
