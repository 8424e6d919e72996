import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/**
 * Gives card files to the game's loader, and prints `loads` or the error for each. The first
 * argument is the folder of the game's classes, the second that of the files, and the third their
 * number.
 */
class Loader {
  public static void main(String[] arguments) throws Exception {
    System.setProperty("game.assets", arguments[1]);
    try (var game = new URLClassLoader(new URL[] {Path.of(arguments[0]).toUri().toURL()})) {
      var loader = game.loadClass("com.csse3200.game.cards.CardConfigLoader");
      for (int index = 0; index < Integer.parseInt(arguments[2]); index++) {
        try {
          loader.getMethod("loadCards", String.class).invoke(null, index + ".json");
          System.out.println("loads");
        } catch (InvocationTargetException refusal) {
          System.out.println(refusal.getCause().getClass().getSimpleName());
        }
      }
    }
  }
}
