//! The game's Java as plain facts, and edits that leave it as google-java-format would.

mod claims;
mod eval;
mod faults;
mod id_calls;
mod junit;
mod layout;
mod members;
mod provenance;
mod scan;
mod tree;
mod validator;

pub use claims::{Claims, Constant, Fault, FieldPath, Literal, Pin};
pub use id_calls::{IdCall, as_json_array, id_calls};
pub use layout::{lay_out_statement, replace_expressions};
pub use members::{Declaration, Member, PENDING_SET, declaration, pending_arguments};
use memchr::memmem;
pub use provenance::{Provenance, provenances};
pub use scan::{literal_at, literals, literals_of};
pub use validator::{TARGET_METHOD, TargetRule, target_rule};

use eval::Machine;
use id_calls::looks_like_an_id;

const DECK_FACTORY: &str = "PlayerDeckFactory.java";
/// A file without one of these says nothing about the real cards, so it is not parsed.
const SIGNS: [&str; 2] = ["loadCards", PENDING_SET];

/// What the file with this name says about the real cards, if it can say anything.
pub fn claims(name: &str, text: &str) -> Option<Claims> {
    let is_deck_factory = name == DECK_FACTORY;
    if !name.ends_with(".java")
        || !(is_deck_factory || SIGNS.iter().any(|sign| memmem::find(text.as_bytes(), sign.as_bytes()).is_some()))
    {
        return None;
    }
    let tree = tree::parse(text);
    let root = tree.as_ref().map(tree_sitter::Tree::root_node);
    let faults = faults::faults(text, root);
    let mut claims = match root {
        // Both sides of a conflict would be read as one.
        _ if faults.iter().any(|(fault, _)| *fault == Fault::Conflict) => Claims::default(),
        Some(root) if is_deck_factory => deck_claims(text, root),
        Some(root) => junit::test_claims(text, root),
        None => Claims { is_partial: true, ..Claims::default() },
    };
    // The pending list has a rule of its own.
    if let Some(pending) = text.contains(PENDING_SET).then(|| pending_arguments(text)).flatten() {
        claims.needs.retain(|&(_, span)| !pending.meets(span));
        claims.pins.retain(|pin| !pending.meets(pin.card_span));
    }
    Some(Claims { faults, ..claims })
}

/// Whether JUnit runs the tests of this file, which it does unless its class is disabled.
pub fn is_enabled_test(text: &str) -> bool {
    !text.contains("abled") || tree::parse(text).is_none_or(|tree| junit::is_enabled(text, tree.root_node()))
}

/// Each list of ids in the factory is a starter deck.
fn deck_claims(text: &str, root: tree_sitter::Node<'_>) -> Claims {
    let mut machine = Machine::new(text, root);
    for class in tree::parts(root).filter(|class| class.kind() == "class_declaration") {
        machine.load_class(
            class,
            false,
            &tree::members(class).filter(|member| member.kind() == "method_declaration").collect::<Vec<_>>(),
        );
    }
    let decks = machine.lists_of_text().filter(|ids| ids.iter().all(|id| id.text().is_some_and(looks_like_an_id)));
    let mut needs: Vec<_> = decks.flatten().filter_map(|id| Some((id.text()?.to_owned(), id.span()))).collect();
    needs.sort_by_key(|&(_, span)| span);
    needs.dedup();
    Claims { needs, ..Claims::default() }
}

#[cfg(test)]
mod tests;
