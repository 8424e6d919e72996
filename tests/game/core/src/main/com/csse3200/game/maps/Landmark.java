package com.csse3200.game.maps;

import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.utils.Json;

/** A map's file names the kind of each landmark in a class tag. */
public abstract class Landmark {
  public static Landmark load(String name) {
    return new Json().fromJson(Landmark.class, Gdx.files.internal(name));
  }

  public static final class Den extends Landmark {
    public int wolves;
  }
}
