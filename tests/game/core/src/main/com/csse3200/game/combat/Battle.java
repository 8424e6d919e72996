package com.csse3200.game.combat;

import com.csse3200.game.cards.CardConfigLoader;
import com.csse3200.game.cards.CardLibrary;
import com.csse3200.game.cards.TargetType;
import com.csse3200.game.cards.configs.CardConfig;
import com.csse3200.game.cards.configs.EffectConfig;
import java.util.List;

/** A hero against two wolves. It loads the cards itself, so its tests never call the loader. */
public final class Battle {
  private static final int BITE = 12;

  public final Fighter hero = new Fighter(60);
  public final List<Fighter> wolves = List.of(new Fighter(300), new Fighter(300));
  public int energy = 10;
  private final CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());

  public Battle play(String id) {
    CardConfig card = library.getCard(id).orElseThrow();
    return resolve(card.cost, card.effects, card.target);
  }

  public Battle playUpgraded(String id) {
    CardConfig card = library.getCard(id).orElseThrow();
    return resolve(card.upgrade.cost, card.upgrade.effects, card.target);
  }

  public void endTurn() {
    wolves.forEach(wolf -> wolf.strike(hero, BITE));
    wolves.forEach(Fighter::endTurn);
    hero.endTurn();
  }

  private Battle resolve(int cost, EffectConfig[] effects, TargetType target) {
    energy -= cost;
    List<Fighter> targets =
        switch (target) {
          case SELF -> List.of(hero);
          case SINGLE_ENEMY -> wolves.subList(0, 1);
          case ALL_ENEMIES -> wolves;
        };
    for (EffectConfig effect : effects) {
      targets.forEach(fighter -> apply(effect, fighter));
    }
    return this;
  }

  private void apply(EffectConfig effect, Fighter target) {
    switch (effect.type) {
      case DAMAGE -> hero.strike(target, effect.value);
      case POISON -> target.poison = effect.value;
      case BLOCK -> target.block += effect.value;
      case FORTIFY -> target.armour += effect.value;
      case HEAL -> target.health += effect.value;
      case STRENGTH -> target.strength += effect.value;
      default -> {}
    }
    target.turnsLeft.put(effect.type, effect.duration);
  }
}
