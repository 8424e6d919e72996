package cardslsp;

import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/**
 * Java's own file classes call this, once {@link FileProbes} has changed them. So it is loaded
 * beside those, and can use no other class of ours.
 */
public final class FileHook {
  /** Is told of each use of a file. */
  public interface Listener {
    /** Returns the file to use, which may be another. */
    Path use(Path file, boolean writes);
  }

  public static volatile Listener listener;

  /** The listener may use files itself, for instance to load a class. */
  private static final ThreadLocal<Boolean> IS_LISTENING = new ThreadLocal<>();

  private FileHook() {}

  public static Path use(Path file, boolean writes) {
    boolean isOnDisk = file != null && file.getFileSystem() == FileSystems.getDefault();
    if (!isOnDisk || IS_LISTENING.get() != null) {
      return file;
    }
    IS_LISTENING.set(true);
    try {
      Path plain = file.toAbsolutePath().normalize();
      Path chosen = listener.use(plain, writes);
      return chosen.equals(plain) ? file : chosen;
    } finally {
      IS_LISTENING.remove();
    }
  }

  public static File use(File file, boolean writes) {
    String name = file == null ? null : file.getPath();
    if (name == null || name.endsWith(".class") || name.endsWith(".jar")) {
      return file;
    }
    try {
      Path path = Path.of(name);
      Path chosen = use(path, writes);
      return chosen == path ? file : chosen.toFile();
    } catch (InvalidPathException noSuchFile) {
      return file;
    }
  }

  /** For a method of the file's own object, which cannot be given another file. */
  public static void useItself(File file, boolean writes) {
    if (use(file, writes) != file && writes) {
      throw new SecurityException("an experiment may not change " + file);
    }
  }
}
