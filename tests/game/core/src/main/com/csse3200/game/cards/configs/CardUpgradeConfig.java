package com.csse3200.game.cards.configs;

import com.csse3200.game.cards.Rarity;

public class CardUpgradeConfig {
  public String name;
  public String description;
  public int cost;
  public Rarity rarity;
  public EffectConfig[] effects;
}
