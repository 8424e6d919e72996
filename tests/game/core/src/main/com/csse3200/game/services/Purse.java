package com.csse3200.game.services;

public final class Purse {
  public int gold = 100;

  public boolean buy(String id) {
    try {
      gold -= ServiceLocator.getMerchant().priceOf(id);
      return true;
    } catch (SoldOut refusal) {
      return false;
    }
  }

  public static class SoldOut extends RuntimeException {}
}
