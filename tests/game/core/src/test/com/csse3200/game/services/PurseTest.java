package com.csse3200.game.services;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.csse3200.game.extensions.GameExtension;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Mocks of the game's own classes. No card is read. */
@ExtendWith(GameExtension.class)
@Tag("computed")
class PurseTest {
  private final Merchant merchant = mock(Merchant.class);
  private final Purse purse = new Purse();

  @Test
  void aPurchaseCostsGold() {
    when(merchant.priceOf("lantern")).thenReturn(30);
    ServiceLocator.registerMerchant(merchant);
    purse.buy("lantern");
    assertEquals(70, purse.gold);
  }

  @Test
  void whatIsSoldOutCannotBeBought() {
    when(merchant.priceOf("lantern")).thenThrow(Purse.SoldOut.class);
    ServiceLocator.registerMerchant(merchant);
    assertFalse(purse.buy("lantern"));
  }
}
