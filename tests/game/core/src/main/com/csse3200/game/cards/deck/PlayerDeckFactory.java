package com.csse3200.game.cards.deck;

import com.csse3200.game.cards.CardLibrary;
import com.csse3200.game.cards.configs.CardConfig;
import java.util.List;

public final class PlayerDeckFactory {
  static final String WHIP = "thorn_whip";
  static final String WALL = "moss_wall";
  private static final List<String> FIRST_DECK = List.of(WHIP, WHIP, WALL);

  public static List<CardConfig> firstDeck(CardLibrary library) {
    return FIRST_DECK.stream().map(id -> library.getCard(id).orElseThrow()).toList();
  }
}
