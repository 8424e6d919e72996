package com.csse3200.game.maps;

public final class Dice {
  public static int highest(int dice) {
    return dice * 6;
  }
}
