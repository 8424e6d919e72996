package com.csse3200.game.services;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.spy;

import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The cards come from the static cache, through a spy. */
@ExtendWith(GameExtension.class)
@Tag("computed")
class MerchantTest {
  @Test
  void thePriceFollowsTheCost() {
    ServiceLocator.registerMerchant(spy(new Merchant()));
    Purse purse = new Purse();
    purse.buy("bog_breath");
    assertEquals(50, purse.gold);
  }
}
