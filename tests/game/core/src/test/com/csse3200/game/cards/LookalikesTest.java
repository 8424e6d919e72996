package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.csse3200.game.cards.configs.CardConfig;
import com.csse3200.game.cards.configs.EffectConfig;
import com.csse3200.game.extensions.GameExtension;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Assertions that seem to be about a card, and say nothing about cards.json. */
@ExtendWith(GameExtension.class)
class LookalikesTest {
  private CardLibrary library;

  @BeforeEach
  void load() {
    library = new CardLibrary(CardConfigLoader.loadCards());
  }

  @Test
  void aFixture() {
    CardLibrary fixture = new CardLibrary(CardConfigLoader.loadCards("configs/drill.json"));
    assertEquals(7, fixture.getCard("moss_wall").orElseThrow().cost);
    assertEquals(1, fixture.getAllCards().size());
  }

  @Test
  void aCardBuiltHere() {
    CardConfig built = new CardConfig();
    built.id = "fern_cloak";
    built.cost = 9;
    library = new CardLibrary(List.of(built));
    assertEquals(9, library.getCard("fern_cloak").orElseThrow().cost);
  }

  @Test
  void aCardChangedHere() {
    CardConfig wall = library.getCard("moss_wall").orElseThrow();
    wall.effects[0].value = 40;
    assertEquals(40, wall.effects[0].value);
  }

  @Test
  @Disabled("awaits a rebalance")
  void aDisabledTest() {
    assertEquals(5, library.getCard("moss_wall").orElseThrow().cost);
  }

  @Test
  void aCondition() {
    if (Boolean.getBoolean("game.hard")) {
      assertEquals(5, library.getCard("fern_cloak").orElseThrow().cost);
    }
  }

  @Test
  void anAbsence() {
    assertTrue(library.getCard("dandelion").isEmpty());
    assertThrows(RuntimeException.class, () -> library.getCard("thistle").orElseThrow());
  }

  @Test
  @Tag("computed")
  void aResultOfCombat() {
    int health = 30;
    for (EffectConfig hit : library.getCard("acorn_volley").orElseThrow().effects) {
      health -= hit.value;
    }
    assertEquals(26, health);
  }
}
