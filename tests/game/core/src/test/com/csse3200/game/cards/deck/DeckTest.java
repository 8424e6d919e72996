package com.csse3200.game.cards.deck;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A plain literal behind a call into the game, which takes the cards from the static cache. */
@ExtendWith(GameExtension.class)
@Tag("computed")
class DeckTest {
  @Test
  void theVolleyIsUpgraded() {
    assertEquals(6, new Deck().upgradeCard("acorn_volley").effects().get(0).value);
  }
}
