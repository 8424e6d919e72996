//! Card files of about 800 bytes a card.

#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    None,
    NoUpgrade,
}

pub fn generate(cards: usize, flaw: Flaw) -> String {
    generate_with_pictures(cards, cards, flaw)
}

pub fn generate_with_pictures(cards: usize, pictures: usize, flaw: Flaw) -> String {
    let cards: Vec<String> = (0..cards).map(|index| card(index, index % pictures, flaw)).collect();
    format!("{{\n  \"cards\": [\n{}\n  ]\n}}\n", cards.join(",\n"))
}

fn card(index: usize, picture: usize, flaw: Flaw) -> String {
    let (damage, more, poison) = (3 + index % 4, 7 + index % 3, 2 + index % 5);
    let upgrade = format!(
        r#",
      "upgrade": {{
        "name": "Nettle {index}+",
        "description": "Deal {more} damage. Apply {poison} Poison for 2 turns.",
        "cost": 1,
        "rarity": "COMMON",
        "effects": [
          {{ "type": "DAMAGE", "value": {more}, "duration": 0 }},
          {{ "type": "POISON", "value": {poison}, "duration": 2 }}
        ]
      }}"#
    );
    let upgrade = if flaw == Flaw::NoUpgrade { "" } else { &upgrade };
    format!(
        r#"    {{
      "id": "nettle_{index}",
      "name": "Nettle {index}",
      "description": "Deal {damage} damage. Apply {poison} Poison for 2 turns.",
      "lore": "It grows where paths end.",
      "cost": 1,
      "type": "ATTACK",
      "rarity": "COMMON",
      "target": "SINGLE_ENEMY",
      "effects": [
        {{ "type": "DAMAGE", "value": {damage}, "duration": 0 }},
        {{ "type": "POISON", "value": {poison}, "duration": 2 }}
      ],
      "texturePath": "images/cards/nettle_{picture}.png"{upgrade}
    }}"#
    )
}
