package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import org.junit.jupiter.api.Test;

class CardUpgradePreviewTest {
  @Test
  void everyCardHasAPreview() {
    CardConfigLoader.loadCards().forEach(card -> assertNotNull(card.upgrade, card.id));
  }
}
