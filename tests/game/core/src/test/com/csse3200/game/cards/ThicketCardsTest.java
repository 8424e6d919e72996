package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import com.csse3200.game.cards.configs.CardConfig;
import com.csse3200.game.cards.configs.EffectConfig;
import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Fields of one card, asserted on the spot. */
@ExtendWith(GameExtension.class)
class ThicketCardsTest {
  private CardLibrary shelf;

  @BeforeEach
  void load() {
    shelf = new CardLibrary(CardConfigLoader.loadCards());
  }

  @Test
  void nettleStingPoisons() {
    CardConfig nettle = shelf.getCard("nettle_sting").orElseThrow();
    assertAll(
        () -> assertEquals("Nettle Sting", nettle.name),
        () -> assertEquals("Apply 4 Poison for 3 turns.", nettle.description),
        () -> assertEquals(1, nettle.cost),
        () -> assertEquals(CardType.SKILL, nettle.type),
        () -> assertEquals(Rarity.UNCOMMON, nettle.rarity),
        () -> assertEquals(TargetType.SINGLE_ENEMY, nettle.target),
        () -> assertEquals(1, nettle.effects.length),
        () -> assertEquals(EffectType.POISON, nettle.effects[0].type),
        () -> assertEquals(4, nettle.effects[0].value),
        () -> assertEquals(3, nettle.effects[0].duration, "turns"));
  }

  @Test
  void nettleStingUpgrades() {
    var better = shelf.getCard("nettle_sting").orElseThrow().upgrade;
    assertNotNull(better);
    assertEquals("Nettle Sting+", better.name);
    assertEquals(6, better.effects[0].value);
  }

  @Test
  void sapDraughtHeals() {
    CardConfig sap =
        CardConfigLoader.loadCards().stream()
            .filter(each -> "sap_draught".equals(each.id))
            .findFirst()
            .orElseThrow();
    assertEquals(2, sap.cost);
    EffectConfig healing = sap.effects[0];
    assertEquals(4, healing.value);
    assertEquals(0, healing.duration);
  }
}
