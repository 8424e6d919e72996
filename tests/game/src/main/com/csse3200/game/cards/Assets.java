package com.csse3200.game.cards;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files below the folder that the property `game.assets` names. */
public final class Assets {
  public static byte[] read(String name) {
    try {
      return Files.readAllBytes(Path.of(System.getProperty("game.assets"), name));
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }

  static <T> T parse(String name, Class<T> shape) {
    return new Gson().fromJson(new String(read(name)), shape);
  }
}
