package com.csse3200.game.maps;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.csse3200.game.combat.Battle;
import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** libGDX finds a resource, and the class that its tag names, in its own class loader. */
@ExtendWith(GameExtension.class)
@Tag("computed")
class LandmarkTest {
  private final Landmark.Den den = (Landmark.Den) Landmark.load("maps/den.json");

  @Test
  void aVolleyHitsTheWholeDen() {
    int health = new Battle().play("acorn_volley").wolves.get(0).health;
    assertEquals(592, den.wolves * health);
  }
}
