//! Inlay hints: the base card's number beside each one that its upgrade changes.

use crate::cards::document::Document;
use crate::cards::model::{Card, Field, Quantity};
use crate::cards::syntax::Span;

/// Some clients ask for the whole file, which must not mean parsing every card.
const MAX_CARDS: usize = 300;

#[derive(Debug)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
}

pub fn hints(document: &Document, span: Span) -> Vec<Hint> {
    let of_piece = |piece| document.visit(piece, |context| of_card(context.card.as_ref()?, document.start_of(piece)));
    let mut hints: Vec<Hint> = document.pieces_in(span).take(MAX_CARDS).filter_map(of_piece).flatten().collect();
    hints.retain(|hint| span.touches(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

fn of_card(card: &Card, origin: usize) -> Option<Vec<Hint>> {
    let hint = |old: Option<i32>, new: &Field<i32>| {
        let (old, new) = (old?, new.read()?);
        (old != new.value).then(|| Hint { offset: origin + new.span().end, label: format!("base {old}") })
    };
    let effects = card.effect_pairs().unwrap_or_default().into_iter();
    let numbers = effects.flat_map(|(base, upgraded)| {
        Quantity::BOTH.map(|quantity| hint(base.number(quantity), upgraded.field(quantity)))
    });
    Some(numbers.chain([hint(card.base.cost.get(), &card.upgrade()?.cost)]).flatten().collect())
}

#[cfg(test)]
mod tests {
    use super::hints;
    use crate::cards::syntax::{Edit, Span, apply_edits};
    use crate::testing::{document, sample_with};

    #[test]
    fn only_changed_numbers_in_the_range_get_a_hint() {
        let text = sample_with("\"cost\": 1", "\"cost\": 3");
        let shown = |span| {
            let edits: Vec<Edit> = hints(&document(&text), span)
                .iter()
                .map(|hint| Edit::insert(hint.offset, format!("<{}>", hint.label)))
                .collect();
            apply_edits(&text, &edits).text
        };
        let cost_only = text.replace("\"cost\": 1", "\"cost\": 1<base 3>");
        assert_eq!(shown(Span::new(0, text.len())), cost_only.replace("\"value\": 6", "\"value\": 6<base 4>"));
        assert_eq!(shown(Span::new(0, text.find("Deal 6").unwrap())), cost_only);
    }
}
