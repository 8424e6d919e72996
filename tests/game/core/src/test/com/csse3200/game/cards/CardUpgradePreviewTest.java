package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(GameExtension.class)
class CardUpgradePreviewTest {
  @Test
  void everyCardHasAPreview() {
    CardConfigLoader.loadCards().forEach(card -> assertNotNull(card.upgrade, card.id));
  }
}
