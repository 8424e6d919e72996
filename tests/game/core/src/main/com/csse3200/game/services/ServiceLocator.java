package com.csse3200.game.services;

/** Every test touches this class, and it leads to the loader. Few tests follow it there. */
public final class ServiceLocator {
  private static Merchant merchant;

  public static Merchant getMerchant() {
    return merchant;
  }

  public static void registerMerchant(Merchant service) {
    merchant = service;
  }

  public static void clear() {
    merchant = null;
  }
}
