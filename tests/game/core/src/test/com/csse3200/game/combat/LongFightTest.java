package com.csse3200.game.combat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Results of several turns, and of cards together. */
@ExtendWith(GameExtension.class)
@Tag("computed")
class LongFightTest {
  @Test
  @DisplayName("the sting goes on hurting")
  void poisonTicksEachTurn() {
    Battle battle = new Battle().play("nettle_sting");
    battle.endTurn();
    assertEquals(296, battle.wolves.get(0).health);
    battle.endTurn();
    assertEquals(292, battle.wolves.get(0).health);
    battle.endTurn();
    assertEquals(288, battle.wolves.get(0).health);
  }

  @Test
  void strengthAddsToTheNextAttack() {
    Battle battle = new Battle().play("oak_stance").play("thorn_whip");
    assertEquals(292, battle.wolves.get(0).health);
    assertEquals(7, battle.energy, "energy left");
  }

  @Test
  void aFreeCardStaysWeak() {
    assertTrue(new Battle().play("fern_cloak").hero.block <= 20, "a bound");
  }

  @ParameterizedTest
  @CsvSource({"reed_shield, 41", "moss_wall, 42"})
  void defenceSparesHealth(String id, int health) {
    Battle battle = new Battle().play(id);
    battle.endTurn();
    assertEquals(health, battle.hero.health);
  }

  @Nested
  class Upgraded {
    private static final int AFTER_VOLLEY = 294;

    @Test
    void theVolleyHitsBoth() {
      for (Fighter wolf : new Battle().playUpgraded("acorn_volley").wolves) {
        assertEquals(AFTER_VOLLEY, wolf.health);
      }
    }
  }
}
