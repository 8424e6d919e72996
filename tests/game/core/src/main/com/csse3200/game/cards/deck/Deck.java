package com.csse3200.game.cards.deck;

import com.csse3200.game.cards.CardCache;
import com.csse3200.game.cards.CardInstance;
import com.csse3200.game.cards.CardResolver;
import com.csse3200.game.cards.ResolvedCard;

public final class Deck {
  public ResolvedCard upgradeCard(String id) {
    CardInstance upgraded = new CardInstance("first " + id, id, CardInstance.UPGRADED_LEVEL);
    return new CardResolver().resolve(CardCache.library().getCard(id).orElseThrow(), upgraded);
  }
}
