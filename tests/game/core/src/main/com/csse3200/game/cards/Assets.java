package com.csse3200.game.cards;

import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.files.FileHandle;
import com.badlogic.gdx.utils.JsonReader;
import com.badlogic.gdx.utils.JsonValue;

/** The files below the working folder, or below the one that the property `game.assets` names. */
public final class Assets {
  public static byte[] read(String name) {
    return find(name).readBytes();
  }

  static JsonValue parse(String name) {
    return new JsonReader().parse(find(name));
  }

  private static FileHandle find(String name) {
    String folder = System.getProperty("game.assets");
    return folder == null ? Gdx.files.internal(name) : new FileHandle(folder).child(name);
  }
}
