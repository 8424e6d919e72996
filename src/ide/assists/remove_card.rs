//! "Remove the card", on its id: takes it out of the file, and out of every list of cards with its cases.

use itertools::Itertools;

use super::assist::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::cards::change::EditIntent;
use crate::cards::diagnostics::{CardIndex, Fix};
use crate::cards::document::{Document, PieceId};
use crate::cards::facts::{IdList, ListKind};
use crate::cards::model::{list, shorten_names};
use crate::cards::syntax::{Edit, PieceRole, Span, read_json, remove_entry};
use crate::ide::membership::remove_from_game;
use crate::ide::rename::may_be_in_saves;
use crate::ide::working_copy::WorkingCopy;

pub const ASSIST: Assist = Assist { kind: ActionKind::Refactor, is_about_card: false, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let (document, piece) = (at.document, at.card_at_id()?);
    let id = document.id_of(piece)?;
    let mut action = Action { discards_work: true, ..Action::new(Fix::new("remove-card", "Remove the card", [])) };
    match document.count() {
        None => action.disabled = Some("The file has syntax errors; fix them first".into()),
        Some(1) => action.disabled = Some("The game needs at least one card".into()),
        Some(count) => {
            // If another card has the same id, the lists go on meaning that one.
            if document.id_spans(id).len() == 1 {
                action.fix.change.intents = remove_from_game(at.copy, id, count - 1);
                action.fix.title += &consequences(at.copy, id);
            } else {
                action.fix.change.intents.extend(EditIntent::expect_count(count - 1));
            }
            action.fix.change.edits = deletion(document, piece)?;
        }
    }
    menu.add(action);
    Some(())
}

/// The end of the title, as in " (PlayerDeckFactory still needs it; players' saves that hold it will not load)".
fn consequences(copy: &WorkingCopy, id: &str) -> String {
    const MAX_NAMED: usize = 3;
    let facts = copy.document.facts();
    let fixed_sets = facts.lists(ListKind::AllIds).filter(|set| set.contains(id) && set.edit(&[id], &[]).is_none());
    let others = facts.mentions.iter().chain(facts.expectations.required_ids()).filter(|list| list.contains(id));
    let name = |list: &IdList| if list.file.is_java() { list.file.class() } else { list.file.name() };
    let mut users = others.map(|list| name(list)).chain(fixed_sets.map(name)).dedup().collect_vec();
    let verb = if users.len() == 1 { "needs" } else { "need" };
    shorten_names(&mut users, MAX_NAMED);
    let needed = (!users.is_empty()).then(|| format!("{} still {verb} it", list(&users, "and")));
    let saves = may_be_in_saves(copy, id).then(|| "players' saves that hold it will not load".into());
    let parts: Vec<String> = needed.into_iter().chain(saves).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join("; ")) }
}

/// The edits that take the card, and one comma, out of the file.
///
/// `remove_entry` knows how, but needs the tree of the whole list, which is never built. So it is given a short list
/// with the same text around the card, and its edits are moved back to the file:
///
/// ```text
/// the file    [{…}, {…}, /* Rare */ {"id": "a"}, {…}]
/// stand-in           [0, /* Rare */ 00000000000, 0]
/// ```
fn deletion(document: &Document, piece: PieceId) -> Option<Vec<Edit>> {
    let card = document.card_span(piece)?;
    let ((opening, from), (end, has_next)) = (before_card(document, piece)?, document.end_of(piece));
    let (closing, to) = if has_next { ("0]", end) } else { ("", document.text().len_bytes()) };
    let (before, after) = (document.text().byte_slice(from..card.start), document.text().byte_slice(card.end..to));
    // The comments inside the card are about it, and go with it.
    let stand_in = format!("{opening}{before}{}{after}{closing}", "0".repeat(card.range().len()));
    let in_file = |offset: usize| offset + from - opening.len();

    let read = read_json(&stand_in);
    let list = read.node.as_ref()?;
    let entry = list.entries().iter().find(|entry| in_file(entry.span().start) == card.start)?;
    let moved = |edit: Edit| Edit::replace(Span::new(in_file(edit.span.start), in_file(edit.span.end)), edit.new);
    Some(remove_entry(&stand_in, list, entry).into_iter().map(moved).collect())
}

/// The text that replaces the start of the list, and the offset in the file of what follows it.
fn before_card(document: &Document, piece: PieceId) -> Option<(&'static str, usize)> {
    let previous = document.piece_before(piece)?;
    let start = document.start_of(previous);
    document.visit(previous, |context| {
        let node = context.piece.node.as_ref()?;
        Some(match context.piece.role {
            PieceRole::Card => ("[0", start + node.span.end),
            _ => ("[", start + node.entries().last()?.node.span.start + 1),
        })
    })
}

#[cfg(test)]
mod tests {
    use crate::cards::syntax::{Span, apply_edits};
    use crate::ide::assists::assist::{ActionKind, Demand};
    use crate::testing::{actions, document, sample_with_ids};

    #[test]
    fn any_card_of_a_list_goes_with_one_comma() {
        let ids = ["\"a\"", "\"b\"", "\"c\""];
        let layouts: [fn(String) -> String; 3] = [
            |text| text,
            |text| text.replace("\"cost\"", "/* é */ \"cost\"").replace('\n', "\r\n"),
            |text| text.split_whitespace().collect(),
        ];
        for (id, layout) in ids.into_iter().flat_map(|id| layouts.map(|layout| (id, layout))) {
            let copies = |ids: &[&str]| {
                let text = sample_with_ids(ids).replace("Whip 2", "Whip").replace("Whip 3", "Whip");
                layout(text.replace("_2.png", ".png").replace("_3.png", ".png"))
            };
            let text = copies(&ids);
            let (file, at) = (document(&text), text.find(id).unwrap());
            let demand = |kind| if kind == ActionKind::Refactor { Demand::Now } else { Demand::No };
            let action = actions(&file, Span::empty(at), demand).remove(0);
            let others: Vec<&str> = ids.into_iter().filter(|other| *other != id).collect();
            assert_eq!(apply_edits(&text, &action.fix.change.edits).text, copies(&others));
        }
    }

    #[test]
    fn no_trailing_comma_is_left_at_the_start_of_a_line() {
        let text =
            sample_with_ids(&["\"a\"", "\"b\""]).replace("\n    },", "\n    }\n    ,").replace("}\n  ]", "},\n  ]");
        let (file, at) = (document(&text), text.find("\"b\"").unwrap());
        let action = actions(&file, Span::empty(at), |_| Demand::Now).into_iter().find(|it| it.fix.id == "remove-card");
        assert!(!document(&apply_edits(&text, &action.unwrap().fix.change.edits).text).is_broken());
    }
}
