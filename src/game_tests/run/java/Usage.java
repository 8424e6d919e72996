package cardslsp;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** What a test class, or a static initializer, has used. `usage.rs` says what each part is for. */
final class Usage {
  final Set<String> code = ConcurrentHashMap.newKeySet();
  final Set<String> files = ConcurrentHashMap.newKeySet();
  final Set<String> writtenFiles = ConcurrentHashMap.newKeySet();
  final Set<String> inherits = ConcurrentHashMap.newKeySet();
  final Set<String> leaves = ConcurrentHashMap.newKeySet();
  volatile boolean takesChances;

  /** Counts what an initializer has used as our own. */
  void include(Usage initializer) {
    code.addAll(initializer.code);
    files.addAll(initializer.files);
    inherits.addAll(initializer.inherits);
    takesChances |= initializer.takesChances;
  }

  String toJson() {
    return String.format(
        "{\"code\":%s,\"files\":%s,\"writtenFiles\":%s,\"inherits\":%s,\"leaves\":%s,"
            + "\"takesChances\":%s}",
        list(code), list(files), list(writtenFiles), list(inherits), list(leaves), takesChances);
  }

  private static String list(Set<String> items) {
    return items.stream().map(Recorder::quote).collect(Collectors.joining(",", "[", "]"));
  }
}
