//! Completion of keys, values, effects and cards, and of card ids in the acquisition pool.

mod cards;
mod items;
mod site;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use crate::cards::change::Change;
use crate::cards::diagnostics::CardIndex;
use crate::cards::document::{Document, LocatedFinding, PieceId};
use crate::cards::facts::POOL_KEY;
use crate::cards::rules::SYNTAX;
use crate::cards::syntax::{Draft, Edit, PieceRole, Snippet, Span, Style, quote, read_json};
use crate::ide::scaffold::{intents, is_rejected};
pub use cards::CardContent;
use cards::CardStyle;
pub use items::CompletionKind;
use items::Suggestion;
use site::{CompletionSite, CompletionSlot, locate_in_list};

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    /// Markdown.
    pub documentation: String,
    /// What the text typed so far is matched against: the label, with quotes if the edit replaces one.
    pub filter_text: String,
    /// Its first edit is at the cursor.
    pub change: Change,
    /// Whether the game would accept it here.
    pub fits: bool,
}

pub fn filter_text(text: &str, edit: &Edit, label: &str) -> String {
    if text[edit.span.range()].starts_with('"') { format!("\"{label}\"") } else { label.into() }
}

/// How far back we look for cards whose style a new card copies.
const NEIGHBOURHOOD_BYTES: usize = 8 << 10;

/// The completions at `offset`, best first.
pub fn complete(document: &Document, offset: usize) -> Vec<Completion> {
    let Some(piece) = document.piece_at(offset.saturating_sub(1)) else { return Vec::new() };
    let origin = document.start_of(piece);
    let (indent, line_end) = (document.indent_at(offset), document.line_end());
    let completions = document.visit(piece, |context| {
        let (end, next_is_card) = document.end_of(piece);
        let site = site::locate(context.piece, offset - origin, next_is_card)?;
        let comma = match site.slot {
            CompletionSlot::Card if site.token.start == 0 => missing_comma_before(document, piece),
            _ => site.comma_before.map(|at| origin + at),
        };
        let is_being_typed =
            |located: &LocatedFinding| located.finding.rule == &SYNTAX || located.finding.span.meets(site.token);
        let card_style;
        let mut items = if site.slot.takes_a_card() {
            card_style = style_near(document, origin, end);
            cards::items(&context.facts.vocabulary, site.slot, &card_style)
        } else {
            items::items(context, &site, !is_rejected(document, piece, is_being_typed))
        };
        items.sort_by_key(|item| !item.fits);
        let completions = items.into_iter().map(|item| {
            let new = new_text(context.piece.text, &site, &item, &indent, line_end);
            let edit = site.edit(context.piece.text, new, offset - origin);
            let filter_text = filter_text(context.piece.text, &edit, &item.label);
            let edits: Vec<Edit> =
                [edit.shifted(origin)].into_iter().chain(comma.map(|at| Edit::insert(at, ","))).collect();
            let in_card = edits.iter().map(|edit| edit.clone().unshifted(origin));
            let intents = if item.is_scaffold { intents(context, &Vec::from_iter(in_card)) } else { Vec::new() };
            let Suggestion { label, kind, detail, documentation, fits, .. } = item;
            Completion { label, kind, detail, documentation, filter_text, change: Change { edits, intents }, fits }
        });
        Some(completions.collect())
    });
    completions.unwrap_or_default()
}

/// The text of a plain attack, laid out like the file's last card.
pub fn blank_card(document: &Document, content: &CardContent) -> Option<String> {
    let last = document.cards().last();
    let start = last.map_or(0, |last| document.start_of(last));
    let (style, vocabulary) = (style_near(document, start, start), &document.facts().vocabulary);
    let indent = if last.is_some() { document.indent_at(start) } else { String::new() };
    Some(style.new_card(vocabulary, content)?.value.render(&indent, document.line_end()).text)
}

fn new_text(text: &str, site: &CompletionSite, item: &Suggestion, indent: &str, line_end: &str) -> Snippet {
    let style = site.container.map_or(Style::LINES, |container| Style::of(container, text));
    let follows_colon = site.token.is_empty() && text[..site.token.start].ends_with(':');
    let mut new = Snippet::from(if follows_colon && style.colon.ends_with(' ') { " " } else { "" });
    new.append(&item.value.render_entry(item.key, style, indent, line_end));
    // After a plain value the author types the comma from habit, and ours would double it.
    if site.needs_comma_after && !matches!(item.value, Draft::Source(_)) {
        new.push(",");
    }
    new
}

fn missing_comma_before(document: &Document, piece: PieceId) -> Option<usize> {
    let previous = document.piece_before(piece)?;
    document.visit(previous, |context| {
        let lacks_comma = context.piece.role == PieceRole::Card && context.piece.comma.is_none();
        lacks_comma.then_some(document.start_of(previous) + context.piece.node.as_ref()?.span.end)
    })
}

/// How the cards around a new one are written.
fn style_near(document: &Document, origin: usize, end: usize) -> CardStyle {
    let mut card_style = CardStyle::default();
    let near = Span::new(origin.saturating_sub(NEIGHBOURHOOD_BYTES), end);
    for piece in document.pieces_in(near) {
        document.visit(piece, |context| {
            let card = context.card.as_ref()?;
            card_style.has_lore |= card.lore.read().is_some();
            card_style.indent = Some(Style::of(card.base.node, context.piece.text).indent?.into());
            Some(())
        });
    }
    card_style
}

/// The ids that the pool in `text` lacks, if `offset` is in its list.
pub fn complete_pool(cards: &Document, text: &str, offset: usize) -> Option<Vec<Completion>> {
    let piece = read_json(text);
    let list = &piece.node.as_ref()?.member(POOL_KEY)?.node;
    let site = locate_in_list(&piece, list, offset)?;
    let others =
        list.entries().iter().filter(|entry| entry.node.span.start != site.token.start || site.token.is_empty());
    let mut listed: HashSet<&str> = others.filter_map(|entry| entry.node.text()).collect();
    let completion = |id: &str| {
        let edit = site.edit(text, quote(id).into(), offset);
        Completion {
            label: id.into(),
            kind: CompletionKind::Value,
            detail: "card".into(),
            documentation: String::new(),
            filter_text: filter_text(text, &edit, id),
            change: [edit].into_iter().chain(site.comma_before.map(|at| Edit::insert(at, ","))).collect(),
            fits: true,
        }
    };
    Some(cards.ids().into_iter().filter(|id| listed.insert(id)).map(completion).collect())
}
