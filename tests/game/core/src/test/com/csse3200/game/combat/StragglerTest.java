package com.csse3200.game.combat;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** It lacks the extension, so it passes only because an earlier class has set `Gdx.files`. */
@Order(Integer.MAX_VALUE)
@Tag("computed")
class StragglerTest {
  @Test
  void anUpgradedShieldBlocks() {
    assertEquals(8, new Battle().playUpgraded("reed_shield").hero.block);
  }
}
