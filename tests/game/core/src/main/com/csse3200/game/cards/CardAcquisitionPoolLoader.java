package com.csse3200.game.cards;

import java.util.HashSet;
import java.util.Set;

public final class CardAcquisitionPoolLoader {
  public static Set<String> load(CardLibrary library) {
    Set<String> ids = new HashSet<>();
    var pool = Assets.parse("configs/cardAcquisitionPool.json");
    for (String id : pool.require("eligibleCardIds").asStringArray()) {
      if (!ids.add(library.getCard(id).orElseThrow().id)) {
        throw new IllegalArgumentException(id + " is repeated");
      }
    }
    return ids;
  }
}
