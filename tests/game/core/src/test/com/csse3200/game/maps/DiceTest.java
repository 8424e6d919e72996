package com.csse3200.game.maps;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

/** A JUnit 4 test that has nothing to do with the cards. */
public class DiceTest {
  @Test
  public void twoDiceReachTwelve() {
    assertEquals(12, Dice.highest(2));
  }
}
