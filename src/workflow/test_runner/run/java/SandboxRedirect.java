package cardslsp;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * An experiment works in a copy of the game. This leads it there too when it names a file of the
 * author's by its full path.
 */
final class SandboxRedirect implements FileHook.Listener {
  private final Path root;
  private final Path copy;

  /** What may be inside the root, but is not the author's: builds, and our own folders. */
  private final List<Path> exceptions;

  SandboxRedirect(Path root, Path copy) {
    this.root = root;
    this.copy = copy;
    String[] folders = System.getenv("CARDS_LSP_NOT_COPIED").split(File.pathSeparator);
    exceptions = Arrays.stream(folders).map(Path::of).toList();
  }

  @Override
  public Path use(Path file, boolean writes) {
    if (!file.startsWith(root)) {
      return file;
    }
    for (Path exception : exceptions) {
      if (file.startsWith(exception)) {
        return file;
      }
    }
    return copy.resolve(root.relativize(file));
  }
}
