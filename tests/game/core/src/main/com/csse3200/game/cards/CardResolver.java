package com.csse3200.game.cards;

import com.csse3200.game.cards.configs.CardConfig;
import java.util.List;

public final class CardResolver {
  public ResolvedCard resolve(CardConfig card, CardInstance instance) {
    if (instance.level() == CardInstance.BASE_LEVEL) {
      return new ResolvedCard(card.name, card.cost, List.of(card.effects));
    }
    return new ResolvedCard(card.upgrade.name, card.upgrade.cost, List.of(card.upgrade.effects));
  }
}
