package cardslsp;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * An experiment works in the mirror. This leads it there too when it names a file of the author's
 * by its full path.
 */
final class Detour implements FileHook.Listener {
  private final Path root;
  private final Path mirror;

  /** What may be inside the root, but is not the author's: builds, and our own folders. */
  private final List<Path> exceptions;

  Detour(Path root, Path mirror) {
    this.root = root;
    this.mirror = mirror;
    String[] folders = System.getProperty("cards-lsp.unmirrored").split(File.pathSeparator);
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
    return mirror.resolve(root.relativize(file));
  }
}
