package com.csse3200.game.cards;

public enum TargetType {
  SELF,
  SINGLE_ENEMY,
  ALL_ENEMIES
}
