package com.csse3200.game.cards;

public enum Rarity {
  COMMON,
  UNCOMMON,
  RARE
}
