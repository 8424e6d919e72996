package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.csse3200.game.cards.configs.CardConfig;
import com.csse3200.game.cards.configs.CardUpgradeConfig;
import com.csse3200.game.extensions.GameExtension;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(GameExtension.class)
class CardUpgradeStandardTest {
  private static final Set<String> PENDING_UPGRADES = Set.of();

  private record Numbers(int value, int duration) {}

  private CardLibrary library;

  @BeforeEach
  void load() {
    library = new CardLibrary(CardConfigLoader.loadCards());
  }

  @Test
  void onlyPendingCardsLackAnUpgrade() {
    Set<String> lacking =
        library.getAllCards().stream()
            .filter(card -> card.upgrade == null)
            .map(card -> card.id)
            .collect(Collectors.toSet());
    assertEquals(PENDING_UPGRADES, lacking);
  }

  @Test
  void upgradesKeepTheStandard() {
    for (CardConfig card : library.getAllCards()) {
      if (card.upgrade != null) {
        keepsTheStandard(card, card.upgrade);
      }
    }
  }

  @Test
  void agreedUpgrades() {
    resolvesTo(List.of(effect(8, 0)), "reed_shield", 1, "Reed Shield+");
    resolvesTo(List.of(effect(3, 0), effect(4, 0)), "oak_stance", 2, "Oak Stance+");
    resolvesTo(List.of(effect(6, 3)), "nettle_sting", 1, "Nettle Sting+");
  }

  private static Numbers effect(int value, int duration) {
    return new Numbers(value, duration);
  }

  private void resolvesTo(List<Numbers> numbers, String id, int cost, String name) {
    ResolvedCard resolved =
        new CardResolver()
            .resolve(
                library.getCard(id).orElseThrow(),
                new CardInstance("copy of " + id, id, CardInstance.UPGRADED_LEVEL));
    assertEquals(name, resolved.name());
    assertEquals(cost, resolved.cost());
    assertEquals(numbers.size(), resolved.effects().size());
    for (int i = 0; i < numbers.size(); i++) {
      assertEquals(numbers.get(i).value(), resolved.effects().get(i).value);
      assertEquals(numbers.get(i).duration(), resolved.effects().get(i).duration);
    }
  }

  private static void keepsTheStandard(CardConfig base, CardUpgradeConfig better) {
    assertEquals(base.name + "+", better.name);
    assertEquals(base.rarity, better.rarity);
    assertNotEquals(base.description, better.description);
    assertEquals(base.effects.length, better.effects.length);
    int gain = base.cost - better.cost;
    assertTrue(gain >= 0);
    for (int i = 0; i < base.effects.length; i++) {
      int more = better.effects[i].value - base.effects[i].value;
      int longer = better.effects[i].duration - base.effects[i].duration;
      assertEquals(base.effects[i].type, better.effects[i].type);
      assertTrue(more >= 0 && longer >= 0);
      gain += more + longer;
    }
    assertTrue(gain > 0);
  }
}
