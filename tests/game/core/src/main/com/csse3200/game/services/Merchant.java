package com.csse3200.game.services;

import com.csse3200.game.cards.CardCache;

public class Merchant {
  public int priceOf(String id) {
    return 20 + 15 * CardCache.library().getCard(id).orElseThrow().cost;
  }
}
