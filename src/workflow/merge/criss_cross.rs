//! Handles a base version that has conflict markers of its own.
//!
//! When two branches have merged each other, they have two common ancestors. Git merges those first, and uses the
//! result as the base, with any conflict markers still in it. Neither side of such a conflict is "the old value".

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::markers::{Merged, Resolutions};
use super::versions::{Texts, Versions};
use crate::cards::syntax::read_tree;

/// No branch has this value, so each counts as having changed it.
const UNKNOWN: &str = "(the common ancestors disagree)";

/// Merges JSON so that the result does not depend on either side of a conflict in the base.
pub fn with_either_base<E>(texts: Texts, merge: impl Fn(Texts) -> Result<Merged, E>) -> Result<Merged, E> {
    let Some(bases) = possible_bases(texts) else { return merge(texts) };
    let [one, other] = bases.each_ref().map(|base| merge(Versions { base, ..texts }));
    let (one, other) = (one?, other?);
    if one.text == other.text {
        return Ok(one);
    }
    let [one, other] = bases.map(|base| read_tree(&base).node.map(|root| root.to_json()).unwrap_or_default());
    merge(Versions { base: &format!("{:#}", common_parts(&one, &other)), ..texts })
}

/// The base with every conflict resolved to one ancestor, and to the other. `None` if it has no conflict.
pub fn possible_bases(texts: Texts) -> Option<[String; 2]> {
    let Resolutions { ours, theirs } = texts.base.contains("<<<<<<<").then(|| Resolutions::of(texts.base))?;
    (ours != theirs).then(|| [ours, theirs].map(|base| base.replace('\n', texts.line_end())))
}

/// What the two have in common, with [`UNKNOWN`] wherever they differ.
fn common_parts(one: &Value, other: &Value) -> Value {
    match (one, other) {
        _ if one == other => one.clone(),
        (Value::Object(own), Value::Object(others)) => {
            let keys = own.keys().chain(others.keys());
            keys.map(|key| (key.clone(), common_parts(&one[key], &other[key]))).collect::<Map<String, Value>>().into()
        }
        (Value::Array(own), Value::Array(others)) if own.iter().chain(others).all(|item| name_of(item).is_some()) => {
            let [in_own, in_others] = [own, others].map(|items| -> HashMap<Option<&str>, &Value> {
                items.iter().map(|item| (name_of(item), item)).collect()
            });
            let all = own.iter().chain(others.iter().filter(|item| !in_own.contains_key(&name_of(item))));
            let common = |item: &Value| match (in_own.get(&name_of(item)), in_others.get(&name_of(item))) {
                (Some(own), Some(others)) => common_parts(own, others),
                _ => with_unknown_part(item.clone()),
            };
            all.map(common).collect()
        }
        _ => UNKNOWN.into(),
    }
}

/// Marks a card that only one ancestor has, so that a branch without it gives a conflict and not a removal.
fn with_unknown_part(mut item: Value) -> Value {
    if let Value::Object(members) = &mut item {
        members.insert(UNKNOWN.into(), true.into());
    }
    item
}

/// The id of a card, or an id in a list.
fn name_of(item: &Value) -> Option<&str> {
    item.as_str().or_else(|| item.get("id")?.as_str())
}
