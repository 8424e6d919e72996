//! Edits to a config file, through jsonc-parser's concrete syntax tree.

use jsonc_parser::cst::{CstInputValue, CstRootNode};

use super::parse::JSON_WITH_COMMENTS;
use crate::cards::syntax::{Edit, Snippet, TabStop, edit_between};

const REASON_TO_WRITE: &str = "TODO: say why, and who agreed";

/// Adds a waiver for each card and rule. Its reason is a tab stop.
pub fn with_waivers(text: &str, waivers: &[(&str, &str)]) -> Option<Edit> {
    let root = CstRootNode::parse(text, &JSON_WITH_COMMENTS).ok()?;
    let list = root.object_value_or_set().array_value_or_set("waivers");
    for &(card, rule) in waivers {
        let members = [("card", card), ("rule", rule), ("reason", REASON_TO_WRITE)];
        list.append(CstInputValue::Object(members.map(|(key, text)| (key.into(), text.into())).into()));
    }
    let edit = edit_between(text, &root.to_string());
    let Some((before, after)) = edit.new.text.rsplit_once(REASON_TO_WRITE) else { return Some(edit) };
    let mut new = Snippet::from(before);
    new.push_part(Some(TabStop::field("reason")), REASON_TO_WRITE);
    new.push(after);
    Some(Edit::replace(edit.span, new))
}

pub fn without_waiver(text: &str, index: usize) -> Option<Edit> {
    let root = CstRootNode::parse(text, &JSON_WITH_COMMENTS).ok()?;
    root.object_value()?.array_value("waivers")?.elements().into_iter().nth(index)?.remove();
    Some(edit_between(text, &root.to_string()))
}
