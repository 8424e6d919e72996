package com.csse3200.game.cards;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

public final class CardAcquisitionPoolLoader {
  private static class Root {
    List<String> eligibleCardIds;
  }

  public static Set<String> load(CardLibrary library) {
    Set<String> ids = new HashSet<>();
    for (String id : Assets.parse("configs/cardAcquisitionPool.json", Root.class).eligibleCardIds) {
      if (!ids.add(library.getCard(id).orElseThrow().id)) {
        throw new IllegalArgumentException(id + " is repeated");
      }
    }
    return ids;
  }
}
