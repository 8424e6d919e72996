package com.csse3200.game.desktop;

import com.csse3200.game.maps.Dice;

public final class DesktopLauncher {
  public static void main(String[] arguments) {
    System.out.println("Two dice reach " + Dice.highest(2));
  }
}
