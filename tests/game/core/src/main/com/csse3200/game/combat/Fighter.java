package com.csse3200.game.combat;

import com.csse3200.game.cards.EffectType;
import java.util.EnumMap;
import java.util.Map;

public final class Fighter {
  public int health;
  public int block;
  public int armour;
  public int strength;
  public int poison;
  final Map<EffectType, Integer> turnsLeft = new EnumMap<>(EffectType.class);

  Fighter(int health) {
    this.health = health;
  }

  public int turnsOf(EffectType effect) {
    return turnsLeft.getOrDefault(effect, 0);
  }

  void strike(Fighter victim, int damage) {
    int dealt = turnsOf(EffectType.FEEBLE) > 0 ? (damage + strength) * 3 / 4 : damage + strength;
    int blocked = Math.min(victim.block, dealt);
    victim.block -= blocked;
    victim.health -= Math.max(0, dealt - blocked - victim.armour);
  }

  void endTurn() {
    if (turnsOf(EffectType.POISON) > 0) {
      health -= poison;
    }
    turnsLeft.replaceAll((effect, turns) -> Math.max(0, turns - 1));
    block = 0;
  }
}
