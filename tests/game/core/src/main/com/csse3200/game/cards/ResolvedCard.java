package com.csse3200.game.cards;

import com.csse3200.game.cards.configs.EffectConfig;
import java.util.List;

public record ResolvedCard(String name, int cost, List<EffectConfig> effects) {}
