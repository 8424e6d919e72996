package com.csse3200.game.components.cards;

import com.badlogic.gdx.graphics.GL20;
import com.csse3200.game.cards.CardConfigLoader;
import java.util.List;

/** The screen that shows every card. */
public final class CardShelf {
  public static List<String> captions(GL20 screen) {
    screen.glClear(GL20.GL_COLOR_BUFFER_BIT);
    return CardConfigLoader.loadCards().stream()
        .map(card -> card.name + " (" + card.cost + "): " + card.description)
        .toList();
  }
}
