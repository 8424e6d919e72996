package com.csse3200.game.combat;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.csse3200.game.cards.CardAcquisitionPoolLoader;
import com.csse3200.game.cards.CardConfigLoader;
import com.csse3200.game.cards.CardLibrary;
import com.csse3200.game.cards.EffectType;
import com.csse3200.game.extensions.GameExtension;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Plays every card, so a new one needs a new `case`. */
@ExtendWith(GameExtension.class)
@Tag("computed")
class EveryCardTest {
  private static final Set<String> PLAYED =
      Set.of(
          "thorn_whip",
          "reed_shield",
          "nettle_sting",
          "bog_breath",
          "sap_draught",
          "oak_stance",
          "moss_wall",
          "acorn_volley",
          "fern_cloak");

  @Test
  void noCardIsLeftOut() {
    CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());
    Set<String> loaded =
        library.getAllCards().stream().map(card -> card.id).collect(Collectors.toSet());
    Set<String> offered = CardAcquisitionPoolLoader.load(library);
    assertEquals(PLAYED, loaded);
    assertEquals(PLAYED, offered);
  }

  @Test
  void everyCardPlays() {
    assertAll(PLAYED.stream().map(id -> () -> playAndJudge(id)));
  }

  private static Battle prepare(String id) {
    Battle battle = new Battle();
    switch (id) {
      case "oak_stance" -> battle.energy = 2;
      default -> {}
    }
    return battle;
  }

  private void playAndJudge(String id) {
    Battle battle = prepare(id).play(id);
    switch (id) {
      case "thorn_whip" -> wolves(battle, 294, 300);
      case "reed_shield" -> assertEquals(5, battle.hero.block);
      case "nettle_sting" -> poisoned(battle.wolves.get(0), 4, 3);
      case "bog_breath" -> {
        wolves(battle, 297, 297);
        assertEquals(2, battle.wolves.get(1).turnsOf(EffectType.FEEBLE));
      }
      case "sap_draught" -> assertEquals(64, battle.hero.health);
      case "oak_stance" -> {
        assertEquals(2, battle.hero.strength);
        assertEquals(2, battle.hero.block);
      }
      case "moss_wall" -> assertEquals(3, battle.hero.armour, "armour");
      case "acorn_volley" -> wolves(battle, 296, 296);
      case "fern_cloak" -> assertEquals(2, battle.hero.block);
      default -> throw new AssertionError("nothing is expected of " + id);
    }
  }

  private static void wolves(Battle battle, int near, int far) {
    assertEquals(near, battle.wolves.get(0).health);
    assertEquals(far, battle.wolves.get(1).health);
  }

  private static void poisoned(Fighter wolf, int strength, int turns) {
    assertEquals(strength, wolf.poison, "poison");
    assertEquals(turns, wolf.turnsOf(EffectType.POISON), () -> "turns of poison");
  }
}
