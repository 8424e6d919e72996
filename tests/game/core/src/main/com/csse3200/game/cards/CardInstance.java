package com.csse3200.game.cards;

public record CardInstance(String instanceId, String cardId, int level) {
  public static final int BASE_LEVEL = 0;
  public static final int UPGRADED_LEVEL = 1;
}
