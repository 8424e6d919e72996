package com.csse3200.game.cards;

import com.badlogic.gdx.utils.Json;
import com.badlogic.gdx.utils.JsonValue;
import com.csse3200.game.cards.configs.CardConfig;
import java.util.ArrayList;
import java.util.List;

public final class CardConfigLoader {
  private static final String UPGRADE_KEYS = "name description cost rarity effects";
  private static final String CARD_KEYS = UPGRADE_KEYS + " id type target texturePath";

  public static List<CardConfig> loadCards() {
    return loadCards("configs/cards.json");
  }

  public static List<CardConfig> loadCards(String name) {
    JsonValue root = Assets.parse(name);
    JsonValue list = root.require("cards");
    CardValidator.demand(root.isObject() && list.isArray() && list.notEmpty(), "no cards");
    List<CardConfig> cards = new ArrayList<>();
    for (JsonValue entry : list) {
      demandKeys(entry, CARD_KEYS);
      if (entry.has("upgrade") && !entry.get("upgrade").isNull()) {
        demandKeys(entry.get("upgrade"), UPGRADE_KEYS);
      }
      CardConfig card = new Json().readValue(CardConfig.class, entry);
      CardValidator.validate(card);
      CardValidator.demand(cards.stream().noneMatch(old -> old.id.equals(card.id)), card.id);
      cards.add(card);
    }
    return cards;
  }

  private static void demandKeys(JsonValue object, String keys) {
    for (String key : keys.split(" ")) {
      CardValidator.demand(object.isObject() && !object.require(key).isNull(), key);
    }
  }
}
