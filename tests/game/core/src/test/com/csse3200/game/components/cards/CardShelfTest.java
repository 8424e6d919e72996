package com.csse3200.game.components.cards;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.badlogic.gdx.Gdx;
import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Text that has been through the game's own classes. */
@ExtendWith(GameExtension.class)
@Tag("computed")
class CardShelfTest {
  @Test
  void theFirstCaption() {
    assertEquals("Thorn Whip (1): Deal 6 damage.", CardShelf.captions(Gdx.gl).get(0));
  }
}
