package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.csse3200.game.cards.configs.CardConfig;
import com.csse3200.game.cards.deck.PlayerDeckFactory;
import com.csse3200.game.extensions.GameExtension;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Which cards there are, and how many. */
@ExtendWith(GameExtension.class)
class RosterTest {
  private static final Set<String> ROSTER =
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
  private static final Set<String> TUTORIAL = Set.of("reed_shield", "acorn_volley");
  private final List<CardConfig> all = CardConfigLoader.loadCards();

  @Test
  void theRosterIsComplete() {
    assertEquals(ROSTER, all.stream().map(card -> card.id).collect(Collectors.toSet()));
  }

  @Test
  void nineCardsLoad() {
    assertEquals(9, all.size());
  }

  @Test
  void theTutorialFindsItsCards() {
    CardLibrary library = new CardLibrary(all);
    for (String id : TUTORIAL) {
      assertTrue(library.getCard(id).isPresent(), id);
    }
  }

  @Test
  void aRunStarts() {
    assertFalse(PlayerDeckFactory.firstDeck(new CardLibrary(all)).isEmpty());
  }
}
