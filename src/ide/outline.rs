//! The file's structure: its cards with their parts, and what encloses a place.

use itertools::Itertools;

use super::docs::effect_words;
use crate::cards::diagnostics::CardIndex;
use crate::cards::document::{Document, PieceId};
use crate::cards::model::{Field, Version, is_blank};
use crate::cards::syntax::{Node, Span, printable, source_span};

/// The most results of a symbol search. No one scrolls through more.
const MAX_MATCHES: usize = 200;

pub struct OutlineEntry {
    pub name: String,
    pub detail: String,
    pub is_list: bool,
    pub span: Span,
    /// The id, name or key, within `span`.
    pub focus: Span,
    pub children: Vec<Self>,
}

pub fn outline(document: &Document) -> Vec<OutlineEntry> {
    document.pieces().filter_map(|piece| card_symbol(document, piece)).collect()
}

/// The cards whose id or name has the query's letters in their order. Each is named by both.
pub fn search(document: &Document, query: &str) -> Vec<OutlineEntry> {
    let query = query.to_lowercase();
    let is_match = |symbol: &OutlineEntry| {
        let mut letters = symbol.name.chars().flat_map(char::to_lowercase);
        query.chars().filter(|c| !c.is_whitespace()).all(|wanted| letters.any(|letter| letter == wanted))
    };
    let named = |piece: PieceId| {
        let symbol = card_symbol(document, piece)?;
        let name = document.with_card(piece, |card| card.base.name.get().map(printable));
        let name = name.map_or(symbol.name.clone(), |name| format!("{} ({name})", symbol.name));
        Some(OutlineEntry { name, ..symbol })
    };
    document.pieces().filter_map(named).filter(is_match).take(MAX_MATCHES).collect()
}

/// What encloses `offset`, from the innermost to the whole file.
pub fn enclosing(document: &Document, offset: usize) -> Vec<Span> {
    let mut spans = vec![Span::new(0, document.text().len_bytes())];
    let Some(piece) = document.piece_at(offset) else { return spans };
    let origin = document.start_of(piece);
    if document.id_of(piece).is_some() {
        spans.extend(list_span(document));
    }
    let in_card = document.visit(piece, |context| {
        Some(nested_spans(context.piece.text, context.card.as_ref()?.base.node, offset - origin))
    });
    spans.extend(in_card.into_iter().flatten().map(|span| span.shifted(origin)));
    spans.retain(|span| span.touches(offset));
    spans.dedup();
    spans.reverse();
    spans
}

/// `node`, and each part of it on the way to `offset`.
fn nested_spans(text: &str, node: &Node, offset: usize) -> Vec<Span> {
    let mut spans = vec![node.span];
    spans.extend(node.text().map(|content| source_span(text, node.span, Span::new(0, content.len()))));
    if let Some(entry) = node.entries().iter().find(|entry| entry.span().touches(offset)) {
        spans.push(entry.span());
        if entry.node.span.touches(offset) {
            spans.extend(nested_spans(text, &entry.node, offset));
        } else {
            spans.push(entry.head());
        }
    }
    spans
}

/// The `cards` entry, from its key to its last card.
fn list_span(document: &Document) -> Option<Span> {
    let tail = document.piece_at(document.text().len_bytes())?;
    if document.is_broken() || document.id_of(tail).is_some() {
        return None;
    }
    let closing = document.visit(tail, |context| context.piece.text.starts_with(']').then_some(1)).unwrap_or(0);
    Some(Span::new(document.list_key().start, document.start_of(tail) + closing))
}

fn card_symbol(document: &Document, piece: PieceId) -> Option<OutlineEntry> {
    let label = |field: &Field<&str>| {
        field.read().filter(|text| !is_blank(text.value)).map(|text| (printable(text.value), text.span()))
    };
    document.visit(piece, |context| {
        let (card, origin) = (context.card.as_ref()?, document.start_of(piece));
        let span = card.base.node.span;
        let mut labels = [&card.id, &card.base.name].into_iter().filter_map(label);
        let (name, focus) = labels.next().unwrap_or(("(no id)".into(), Span::empty(span.start)));
        let no_upgrade = card.upgrade.is_absent().then(|| "no upgrade".into());
        let detail = labels.map(|(name, _)| name).chain(no_upgrade).join(", ");
        let upgrade = card.upgrade.read().map(|upgrade| OutlineEntry {
            detail: label(&upgrade.value.name).map(|(name, _)| name).unwrap_or_default(),
            children: effects_symbol(&upgrade.value, origin).into_iter().collect(),
            ..OutlineEntry::part("upgrade".into(), upgrade.key, upgrade.span(), origin)
        });
        let children = effects_symbol(&card.base, origin).into_iter().chain(upgrade).collect();
        Some(OutlineEntry {
            detail,
            focus: focus.shifted(origin),
            children,
            ..OutlineEntry::part(name, span, span, origin)
        })
    })
}

fn effects_symbol(version: &Version, origin: usize) -> Option<OutlineEntry> {
    let effects = version.effects.read()?;
    let children = effects.value.iter().map(|effect| {
        let name = effect_words(effect);
        let name = if is_blank(&name) { "(effect)".into() } else { name };
        OutlineEntry::part(name, effect.node.head(), effect.node.span, origin)
    });
    let list = OutlineEntry::part("effects".into(), effects.key, effects.span(), origin);
    Some(OutlineEntry { is_list: true, children: children.collect(), ..list })
}

impl OutlineEntry {
    /// From the start of `head` to the end of `value`.
    fn part(name: String, head: Span, value: Span, origin: usize) -> Self {
        let span = Span::new(head.start, value.end.max(head.end)).shifted(origin);
        Self { name, detail: String::new(), is_list: false, span, focus: head.shifted(origin), children: Vec::new() }
    }
}
