package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Set;
import org.junit.jupiter.api.Test;

class CardAcquisitionPoolTest {
  @Test
  void everyCardIsOffered() {
    CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());
    Set<String> offered = CardAcquisitionPoolLoader.load(library);
    library.getAllCards().forEach(card -> assertTrue(offered.contains(card.id), card.id));
  }
}
