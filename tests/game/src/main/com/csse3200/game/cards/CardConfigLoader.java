package com.csse3200.game.cards;

import com.csse3200.game.cards.configs.CardConfig;
import java.util.List;

public final class CardConfigLoader {
  private static class Root {
    List<CardConfig> cards;
  }

  public static List<CardConfig> loadCards() {
    return loadCards("configs/cards.json");
  }

  public static List<CardConfig> loadCards(String name) {
    List<CardConfig> cards = Assets.parse(name, Root.class).cards;
    cards.forEach(CardValidator::validate);
    return cards;
  }
}
