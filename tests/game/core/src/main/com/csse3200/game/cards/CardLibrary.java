package com.csse3200.game.cards;

import com.csse3200.game.cards.configs.CardConfig;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public final class CardLibrary {
  private final Map<String, CardConfig> byId = new LinkedHashMap<>();

  public CardLibrary(List<CardConfig> cards) {
    for (CardConfig card : cards) {
      if (byId.put(card.id, card) != null) {
        throw new IllegalArgumentException(card.id + " is repeated");
      }
    }
  }

  public Optional<CardConfig> getCard(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  public Collection<CardConfig> getAllCards() {
    return byId.values();
  }
}
