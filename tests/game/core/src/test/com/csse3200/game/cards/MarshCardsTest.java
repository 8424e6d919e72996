package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.csse3200.game.cards.configs.CardConfig;
import com.csse3200.game.cards.configs.EffectConfig;
import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Fields of one card, asserted through helpers. */
@ExtendWith(GameExtension.class)
class MarshCardsTest {
  private static final int WHIP_DAMAGE = 6;
  private CardLibrary library;

  @BeforeEach
  void load() {
    library = new CardLibrary(CardConfigLoader.loadCards());
  }

  @Test
  void bogBreathWeakensAndHurts() {
    CardConfig breath = find("bog_breath");
    expectHeading(2, breath, TargetType.ALL_ENEMIES);
    assertEquals(2, breath.effects.length);
    expect(EffectType.FEEBLE, 2, 1, breath.effects[0]);
    expect(EffectType.DAMAGE, 3, breath.effects[1]);
    expect(EffectType.DAMAGE, 5, breath.upgrade.effects[1]);
  }

  @Test
  void thornWhipHurts() {
    expect(EffectType.DAMAGE, WHIP_DAMAGE, find("thorn_whip").effects[0]);
  }

  private CardConfig find(String id) {
    return library.getCard(id).orElseThrow();
  }

  private static void expectHeading(int energy, CardConfig card, TargetType aim) {
    assertEquals(energy, card.cost);
    assertEquals(aim, card.target);
  }

  private static void expect(EffectType kind, int amount, EffectConfig effect) {
    expect(kind, 0, amount, effect);
  }

  private static void expect(EffectType kind, int turns, int amount, EffectConfig effect) {
    assertAll(
        () -> assertEquals(kind, effect.type),
        () -> assertEquals(amount, effect.value),
        () -> assertEquals(turns, effect.duration));
  }
}
