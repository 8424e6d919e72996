//! The list of cards.

use crate::document::Document;
use crate::model::{Field, is_blank};
use crate::syntax::{Span, printable};

pub struct Symbol {
    pub name: String,
    pub detail: String,
    pub span: Span,
    /// The id or name, within `span`.
    pub focus: Span,
}

pub fn outline(document: &Document) -> Vec<Symbol> {
    let label = |field: &Field<'_, &str>| {
        field.read().filter(|text| !is_blank(text.value)).map(|text| (printable(text.value), text.span()))
    };
    let symbol = |piece| {
        document.visit(piece, |subject| {
            let (card, origin) = (subject.card.as_ref()?, document.start_of(piece));
            let span = card.base.node.span;
            let mut labels = [&card.id, &card.base.name].into_iter().filter_map(label);
            let (name, focus) = labels.next().unwrap_or(("(no id)".into(), Span::empty(span.start)));
            let no_upgrade = card.upgrade.is_absent().then(|| "no upgrade".into());
            let details: Vec<String> = labels.map(|(name, _)| name).chain(no_upgrade).collect();
            Some(Symbol { name, detail: details.join(", "), span: span.shifted(origin), focus: focus.shifted(origin) })
        })
    };
    document.pieces().filter_map(symbol).collect()
}
