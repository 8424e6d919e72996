package com.csse3200.game.cards;

public enum EffectType {
  DAMAGE(false),
  POISON(true),
  FEEBLE(true),
  BLOCK(false),
  FORTIFY(false),
  HEAL(false),
  STRENGTH(false);

  private final boolean lasts;

  EffectType(boolean lasts) {
    this.lasts = lasts;
  }

  public boolean usesDuration() {
    return lasts;
  }
}
