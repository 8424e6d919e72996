package com.csse3200.game.cards;

import com.csse3200.game.cards.configs.CardConfig;
import com.csse3200.game.cards.configs.EffectConfig;

final class CardValidator {
  static void validate(CardConfig card) {
    demand(!card.id.isBlank() && card.id.equals(card.id.strip()), "id");
    demand(!card.name.isBlank() && !card.texturePath.isBlank(), "blank text");
    demand(card.type != null && card.rarity != null && card.target != null, "null");
    validate(card.cost, card.effects, card.target);
    if (card.upgrade != null) {
      demand(!card.upgrade.name.isBlank() && !card.upgrade.description.isBlank(), "blank text");
      demand(card.upgrade.rarity != null, "null");
      validate(card.upgrade.cost, card.upgrade.effects, card.target);
    }
  }

  private static void validate(int cost, EffectConfig[] effects, TargetType target) {
    boolean isValid = cost >= 0 && effects.length > 0;
    for (EffectConfig each : effects) {
      boolean lastsRight =
          each.type == EffectType.HEAL || each.type.usesDuration() == each.duration > 0;
      isValid &= each.duration >= 0;
      isValid &= each.value > 0 && lastsRight && isCompatibleWithTarget(each.type, target);
    }
    demand(isValid, "its numbers");
  }

  static void demand(boolean holds, String subject) {
    if (!holds) {
      throw new IllegalArgumentException("a card is refused: " + subject);
    }
  }

  private static boolean isCompatibleWithTarget(EffectType kind, TargetType aim) {
    if (aim != TargetType.SELF) {
      return kind.usesDuration() || kind == EffectType.DAMAGE;
    }
    return kind == EffectType.STRENGTH
        || kind == EffectType.HEAL
        || kind == EffectType.FORTIFY
        || kind == EffectType.BLOCK;
  }
}
