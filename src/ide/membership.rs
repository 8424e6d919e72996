//! Puts a card into the game, or takes it out, in every file that lists the cards.

use super::action::{Action, ActionKind};
use super::scaffold::scaffolds;
use crate::document::{Document, PieceId};
use crate::edit::{Change, EditIntent};
use crate::project::ListKind;
use crate::rules::{Cards, Fix, Fixes, Severity};
use crate::syntax::{Edit, Role, Span, read_json, remove_entry};

/// Each may need a scaffold, and the editor asks whenever the cursor moves.
const MAX_NEW_CARDS: usize = 50;

/// "Add the card to the game", and the same for all new cards if there are several.
pub fn additions(document: &Document, piece: PieceId) -> Vec<Fix> {
    let Some(own) = addition(document, piece) else { return Vec::new() };
    let new: Vec<Change> =
        document.pieces().filter_map(|piece| addition(document, piece)).take(MAX_NEW_CARDS + 1).collect();
    let mut fixes = vec![Fix::of("add-to-game", "Add the card to the game", own)];
    if (2..=MAX_NEW_CARDS).contains(&new.len()) {
        let (title, mut all) = (format!("Add all {} new cards to the game", new.len()), Change::default());
        new.into_iter().for_each(|change| all.absorb(change));
        fixes.push(Fix::of("add-all-to-game", title, all));
    }
    fixes
}

/// Nothing unless the pool or a test's set of ids lacks the card, and should have it.
fn addition(document: &Document, piece: PieceId) -> Option<Change> {
    let (id, facts) = (document.id_of(piece)?, document.facts());
    let lacks = |kind: ListKind| facts.lists(kind).any(|list| !list.contains(id));
    let is_wanted_in_pool = || {
        let findings = document.findings_in(piece, Fixes::Skip);
        findings
            .iter()
            .any(|located| located.finding.rule.code == "not-in-pool" && located.finding.severity != Severity::Hint)
    };
    let lists =
        [(ListKind::Pool, lacks(ListKind::Pool) && is_wanted_in_pool()), (ListKind::AllIds, lacks(ListKind::AllIds))];
    let add = |list: ListKind| EditIntent::Add { list, id: id.into() };
    let intents: Vec<EditIntent> = lists.into_iter().filter(|&(_, is_due)| is_due).map(|(list, _)| add(list)).collect();
    let mut change = (!intents.is_empty()).then_some(Change { edits: Vec::new(), intents })?;
    change.intents.extend(recount(document, 0));
    if document.visit(piece, |context| Some(context.card.as_ref()?.upgrade.is_absent()))? {
        let may_wait = facts.enforcing_tests.upgrades.is_none()
            && facts.pending.as_ref().is_none_or(|pending| pending.is_editable());
        match (!may_wait).then(|| scaffolds(document, piece).ok()).flatten() {
            Some(mut scaffolds) => change.absorb(scaffolds.swap_remove(0).fix.change),
            None => change.intents.push(add(ListKind::Pending)),
        }
    }
    Some(change)
}

/// "Remove the card", on its id.
pub fn removal(document: &Document, piece: PieceId, span: Span) -> Option<Action> {
    let origin = document.start_of(piece);
    document.visit(piece, |context| {
        context.card.as_ref()?.base.node.member("id").filter(|id| id.span().shifted(origin).meets(span)).map(drop)
    })?;
    let id = document.id_of(piece)?;
    let mut fix = Fix::new("remove-card", "Remove the card", []);
    let disabled = match document.count() {
        None => Some("The file has syntax errors; fix them first"),
        Some(1) => Some("The game needs at least one card"),
        Some(_) => {
            let is_last_of_its_id = document.id_spans(id).len() == 1;
            let lists: &[ListKind] =
                if is_last_of_its_id { &[ListKind::Pool, ListKind::Pending, ListKind::AllIds] } else { &[] };
            let intents =
                lists.iter().map(|&list| EditIntent::Remove { list, id: id.into() }).chain(recount(document, 1));
            fix.change = Change { edits: deletion(document, piece)?, intents: intents.collect() };
            None
        }
    };
    Some(Action { kind: ActionKind::Refactor, disabled: disabled.map(Into::into), ..Action::new(fix) })
}

fn recount(document: &Document, removed: usize) -> Option<EditIntent> {
    Some(EditIntent::ExpectCount((document.count()? - removed).try_into().ok()?))
}

/// Takes the card out of a short list that stands for the real one: a `0`, the card, and what follows it.
fn deletion(document: &Document, piece: PieceId) -> Option<Vec<Edit>> {
    let start = document.start_of(piece);
    let previous = document.piece_at(start.checked_sub(1)?)?;
    let (opening, from) = document.visit(previous, |context| {
        let node = context.piece.node.as_ref()?;
        Some(match context.piece.role {
            Role::Card => ("[0", node.span.end),
            _ => ("[", node.entries().last()?.node.span.start + 1),
        })
    })?;
    let from = document.start_of(previous) + from;
    let end = start + document.visit(piece, |context| Some(context.piece.text.len()))?;
    let is_last = document.piece_at(end).is_none_or(|next| next == piece || document.role_of(next) != Role::Card);
    let rest = document.text().byte_slice(from..if is_last { document.text().len_bytes() } else { end });
    let stand_in = format!("{opening}{rest}{}", if is_last { "" } else { "0]" });

    // The comments inside the card are about it, and go with it.
    let card =
        document.visit(piece, |context| Some(context.piece.node.as_ref()?.span))?.shifted(start - from + opening.len());
    let blanked = format!("{}{}{}", &stand_in[..card.start], "0".repeat(card.range().len()), &stand_in[card.end..]);
    let read = read_json(&blanked);
    let list = read.node.as_ref()?;
    let entry = list.entries().iter().find(|entry| entry.span().start == card.start)?;
    let in_file = |edit: Edit| {
        Edit::replace(Span::new(edit.span.start + from - opening.len(), edit.span.end + from - opening.len()), edit.new)
    };
    Some(remove_entry(&blanked, list, entry).into_iter().map(in_file).collect())
}

#[cfg(test)]
mod tests {
    use super::removal;
    use crate::syntax::{Span, apply_edits};
    use crate::testing::{document, sample_with_ids};

    #[test]
    fn any_card_of_a_list_goes_with_one_comma() {
        let ids = ["\"a\"", "\"b\"", "\"c\""];
        let layouts: [fn(String) -> String; 3] = [
            |text| text,
            |text| text.replace("\"cost\"", "/* é */ \"cost\"").replace('\n', "\r\n"),
            |text| text.split_whitespace().collect(),
        ];
        for (id, layout) in ids.into_iter().flat_map(|id| layouts.map(|layout| (id, layout))) {
            let text = layout(sample_with_ids(&ids));
            let (file, at) = (document(&text), text.find(id).unwrap());
            let action = removal(&file, file.piece_at(at).unwrap(), Span::empty(at)).unwrap();
            let others: Vec<&str> = ids.into_iter().filter(|other| *other != id).collect();
            assert_eq!(apply_edits(&text, &action.fix.change.edits).text, layout(sample_with_ids(&others)));
        }
    }
}
