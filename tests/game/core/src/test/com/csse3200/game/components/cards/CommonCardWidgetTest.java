package com.csse3200.game.components.cards;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.csse3200.game.cards.Assets;
import com.csse3200.game.cards.CardConfigLoader;
import com.csse3200.game.cards.configs.CardConfig;
import com.csse3200.game.extensions.GameExtension;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(GameExtension.class)
class CommonCardWidgetTest {
  @Test
  void everyPictureFitsTheFrame() {
    for (CardConfig card : CardConfigLoader.loadCards()) {
      ByteBuffer png = ByteBuffer.wrap(Assets.read(card.texturePath));
      assertEquals(List.of(1024, 768), List.of(png.getInt(16), png.getInt(20)), card.id);
    }
  }
}
