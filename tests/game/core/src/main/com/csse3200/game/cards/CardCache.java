package com.csse3200.game.cards;

/** Only its first user opens the cards file. */
public final class CardCache {
  private static CardLibrary library;

  public static CardLibrary library() {
    if (library == null) {
      library = new CardLibrary(CardConfigLoader.loadCards());
    }
    return library;
  }
}
