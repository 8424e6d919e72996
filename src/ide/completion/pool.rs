//! Card ids, in the acquisition pool.

use std::collections::HashSet;

use super::items::CompletionKind;
use super::result::{Completion, filter_text};
use super::site::locate_in_list;
use crate::cards::diagnostics::CardIndex;
use crate::cards::document::Document;
use crate::cards::facts::POOL_KEY;
use crate::cards::syntax::{Edit, quote, read_json};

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
