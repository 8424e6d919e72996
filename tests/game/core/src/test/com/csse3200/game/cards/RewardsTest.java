package com.csse3200.game.cards;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Reads the pool, and not the cards. */
@ExtendWith(GameExtension.class)
@Tag("computed")
class RewardsTest {
  @Test
  void thereIsAChoice() {
    assertTrue(Assets.parse("configs/cardAcquisitionPool.json").get("eligibleCardIds").size >= 3);
  }
}
