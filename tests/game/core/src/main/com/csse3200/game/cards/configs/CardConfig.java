package com.csse3200.game.cards.configs;

import com.csse3200.game.cards.CardType;
import com.csse3200.game.cards.Rarity;
import com.csse3200.game.cards.TargetType;

public class CardConfig {
  public String id;
  public String name;
  public String description;
  public String lore = null;
  public int cost;
  public CardType type;
  public Rarity rarity;
  public TargetType target;
  public EffectConfig[] effects;
  public String texturePath;
  public CardUpgradeConfig upgrade = null;
}
