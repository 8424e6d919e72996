//! The table that an author sends for balance review.

use crate::document::{Document, PieceId};
use crate::ide::markdown::{escape, table};
use crate::ide::summary::{cost_text, effect_text};
use crate::model::{Card, Version};

/// Markdown: each upgraded card's numbers, then the cards that have no upgrade.
pub fn report(document: &Document, cards: impl Iterator<Item = PieceId>) -> String {
    let mut rows = vec![["Card", "Base", "Upgrade"].map(String::from).into()];
    let mut lacking = String::new();
    for piece in cards {
        document.visit(piece, |context| {
            let card = context.card.as_ref()?;
            if card.upgrade.is_absent() {
                lacking.push_str(&format!("- {}: {}\n", title(card), numbers(&card.base)));
            } else {
                rows.push(vec![
                    title(card),
                    numbers(&card.base),
                    card.upgrade().map_or("Cannot be read".into(), numbers),
                ]);
            }
            Some(())
        });
    }
    let upgraded = (rows.len() > 1).then(|| table(&rows));
    let lacking = (!lacking.is_empty()).then(|| format!("Still without an upgrade:\n\n{lacking}"));
    upgraded.into_iter().chain(lacking).collect::<Vec<String>>().join("\n")
}

fn title(card: &Card<'_>) -> String {
    let [name, id] = [&card.base.name, &card.id].map(|text| text.get().map_or("?".into(), escape));
    format!("{name} ({id})")
}

fn numbers(version: &Version<'_>) -> String {
    let effects: Vec<String> = version.effects().iter().map(effect_text).collect();
    format!("{}; {}", cost_text(version), effects.join(", "))
}
