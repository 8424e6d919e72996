package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.csse3200.game.extensions.GameExtension;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(GameExtension.class)
class CardAcquisitionPoolTest {
  @Test
  void everyCardIsOffered() {
    CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());
    Set<String> offered = CardAcquisitionPoolLoader.load(library);
    library.getAllCards().forEach(card -> assertTrue(offered.contains(card.id), card.id));
  }
}
