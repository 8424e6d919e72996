package com.csse3200.game.cards;

public enum CardType {
  ATTACK,
  SKILL,
  POWER
}
