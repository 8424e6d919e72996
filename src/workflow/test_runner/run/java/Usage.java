package cardslsp;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** What a test class, or a static initializer, has used. `usage.rs` says what each part is for. */
final class Usage {
  final Set<String> code = ConcurrentHashMap.newKeySet();
  final Set<String> files = ConcurrentHashMap.newKeySet();
  final Set<String> writtenFiles = ConcurrentHashMap.newKeySet();
  final Set<String> reads = ConcurrentHashMap.newKeySet();
  final Set<String> teardownReads = ConcurrentHashMap.newKeySet();
  final Set<String> writes = ConcurrentHashMap.newKeySet();
  final Set<String> clears = ConcurrentHashMap.newKeySet();
  volatile boolean usesRandomness;

  /** Counts what an initializer has used as our own. */
  void include(Usage initializer) {
    code.addAll(initializer.code);
    files.addAll(initializer.files);
    reads.addAll(initializer.reads);
    usesRandomness |= initializer.usesRandomness;
  }

  String toJson() {
    return String.join(
        ",",
        "{\"code\":" + list(code),
        "\"files\":" + list(files),
        "\"writtenFiles\":" + list(writtenFiles),
        "\"reads\":" + list(reads),
        "\"teardownReads\":" + list(teardownReads),
        "\"writes\":" + list(writes),
        "\"clears\":" + list(clears),
        "\"usesRandomness\":" + usesRandomness + "}");
  }

  private static String list(Set<String> items) {
    return items.stream().map(Recorder::quote).collect(Collectors.joining(",", "[", "]"));
  }
}
