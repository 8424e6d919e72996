//! Completion of keys, values, effects and cards.

mod items;
mod site;

use site::{Site, Slot};

use crate::document::Document;
use crate::rules::Subject;
use crate::syntax::{Edit, Role, Snippet, Style};

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    /// Markdown.
    pub documentation: String,
    /// What the text typed so far is matched against: the label, with a quote if one was typed.
    pub filter_text: String,
    pub edit: Edit,
    /// The comma that the previous entry lacks.
    pub comma: Option<Edit>,
    /// Whether the game would accept it here.
    pub fits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Enum,
    Value,
    Snippet,
    File,
}

/// The completions at `offset`, best first.
pub fn complete(document: &Document, offset: usize) -> Vec<Completion> {
    let Some(piece) = document.piece_at(offset.saturating_sub(1)) else { return Vec::new() };
    let origin = document.start_of(piece);
    let (indent, line_end) = (document.indent_at(offset), document.line_end());
    let completions = document.visit(piece, |subject| {
        let end = origin + subject.piece.text.len();
        let next_is_card =
            document.piece_at(end).is_some_and(|next| next != piece && document.role_of(next) == Role::Card);
        let site = site::locate(subject.piece, offset - origin, next_is_card)?;
        let comma = match site.slot {
            Slot::Card if site.token.start == 0 => missing_comma_before(document, origin),
            _ => site.comma_before.map(|at| origin + at),
        };
        let card_indent = matches!(site.slot, Slot::Card).then(|| card_indent(document, origin, end)).flatten();
        let mut items = items::items(subject, &site, card_indent.as_deref());
        items.sort_by_key(|item| !item.fits);
        let completions = items.into_iter().map(|item| Completion {
            filter_text: filter_text(subject, &site, &item.label),
            edit: Edit::replace(site.token, new_text(subject, &site, &item, &indent, line_end)).shifted(origin),
            comma: comma.map(|at| Edit::insert(at, ",")),
            label: item.label,
            kind: item.kind,
            detail: item.detail,
            documentation: item.documentation,
            fits: item.fits,
        });
        Some(completions.collect())
    });
    completions.unwrap_or_default()
}

fn new_text(subject: &Subject<'_>, site: &Site<'_>, item: &items::Item<'_>, indent: &str, line_end: &str) -> Snippet {
    let text = subject.piece.text;
    let style = site.container.map_or(Style::LINES, |container| Style::of(container, text));
    let follows_colon = site.token.is_empty() && text[..site.token.start].ends_with(':');
    let mut new = Snippet::from(if follows_colon && style.colon.ends_with(' ') { " " } else { "" });
    new.append(&item.value.render_entry(item.key, style, indent, line_end));
    let renames_key = matches!(site.slot, Slot::Key { .. }) && item.key.is_none();
    if site.needs_comma_after && !renames_key {
        new.push(",");
    }
    new
}

fn filter_text(subject: &Subject<'_>, site: &Site<'_>, label: &str) -> String {
    let token = &subject.piece.text[site.token.range()];
    if token.starts_with('"') { format!("\"{label}\"") } else { label.into() }
}

fn missing_comma_before(document: &Document, origin: usize) -> Option<usize> {
    let previous = document.piece_at(origin.checked_sub(1)?)?;
    document.visit(previous, |subject| {
        let lacks_comma = subject.piece.role == Role::Card && subject.piece.comma.is_none();
        subject.piece.node.as_ref().filter(|_| lacks_comma).map(|card| document.start_of(previous) + card.span.end)
    })
}

/// How far a neighbouring card indents its keys.
fn card_indent(document: &Document, origin: usize, end: usize) -> Option<String> {
    let neighbours = [origin, origin.saturating_sub(1), end].into_iter().filter_map(|offset| document.piece_at(offset));
    let mut steps = neighbours.filter_map(|piece| {
        document.visit(piece, |subject| {
            Style::of(subject.card.as_ref()?.base.node, subject.piece.text).indent.map(String::from)
        })
    });
    steps.next()
}

#[cfg(test)]
mod tests;
