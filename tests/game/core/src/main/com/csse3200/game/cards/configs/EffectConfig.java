package com.csse3200.game.cards.configs;

import com.csse3200.game.cards.EffectType;

public class EffectConfig {
  public EffectType type = EffectType.DAMAGE;
  public int value;
  public int duration;
}
