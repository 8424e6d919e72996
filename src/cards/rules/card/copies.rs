//! Names and pictures that a copied card still shares with its original. The assist "Make this a new card" fixes both.

use crate::cards::change::EditIntent;
use crate::cards::config::Level;
use crate::cards::diagnostics::{
    CardIndex, DuplicateValue, EnforcedBy, Example, Fix, ProjectChecker, Rule, Severity, UniqueField,
};
use crate::cards::drafts::picture_path;
use crate::cards::facts::Facts;
use crate::cards::syntax::{excerpt, quote};

pub static DUPLICATE_NAME: Rule = Rule {
    code: "duplicate-name",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "Two cards have the same name.",
    reason: "Players could not tell them apart. Letter case and the white space around a name do not count.",
    example: Example::SecondCard { bad: r#""name": "Thorn Whip","#, good: r#""name": "Bramble Whip","# },
};

pub static SHARED_ARTWORK: Rule = Rule {
    code: "shared-artwork",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "Two cards have the same picture.",
    reason: "This is usually left over from copying a card. Waive it where the two are meant to look alike.",
    example: Example::SecondCard {
        bad: r#""texturePath": "images/cards/thorn_whip.png","#,
        good: r#""texturePath": "images/cards/bramble_whip.png","#,
    },
};

pub fn check_project(project: &mut ProjectChecker) {
    let (facts, cards) = (project.facts, project.cards);
    // A game may have thousands of cards with one picture, and turn the rule off. It then costs nothing.
    let repeats = |rule: &Rule, field: UniqueField| match facts.settings.rules.get(rule.code) {
        Some(Level::Off) => Vec::new(),
        _ => cards.repeats(field),
    };
    for holders in repeats(&DUPLICATE_NAME, UniqueField::Name) {
        for (first, copy) in copies(&holders, 0) {
            let message = format!("The card {} has this name too; each card needs its own", excerpt(first.id));
            project
                .in_cards(Some(copy.id))
                .report(&DUPLICATE_NAME, copy.span, message)
                .related(first.span, "Also used here");
        }
    }
    for holders in repeats(&SHARED_ARTWORK, UniqueField::Picture) {
        // The picture belongs to the card that it is named after, wherever in the file that is.
        let owner = holders.iter().position(|holder| holder.value == picture_path(holder.id));
        for (first, copy) in copies(&holders, owner.unwrap_or(0)) {
            let message = format!("The card {} has this picture too", excerpt(first.id));
            let report = project.in_cards(Some(copy.id)).report(&SHARED_ARTWORK, copy.span, message);
            report.related(first.span, "Also used here").fix(|| own_picture(facts, cards, copy));
        }
    }
}

/// Pairs the original with each other card. A card that repeats an id or is a separate upgrade has its own finding.
fn copies<'h>(
    holders: &'h [DuplicateValue<'h>],
    original: usize,
) -> impl Iterator<Item = (&'h DuplicateValue<'h>, &'h DuplicateValue<'h>)> {
    let first = &holders[original];
    let family = |holder: &DuplicateValue<'h>| holder.id.trim_end_matches("_upgraded");
    let copies = holders.iter().filter(move |other| family(other) != family(first) && !other.repeats_an_id);
    copies.map(move |copy| (first, copy))
}

fn own_picture(facts: &Facts, cards: &dyn CardIndex, card: &DuplicateValue) -> Option<Fix> {
    let path = picture_path(card.id);
    if cards.count_with(UniqueField::Picture, &path) > 0 {
        return None;
    }
    let needs_file = facts.artwork.as_ref().is_some_and(|artwork| artwork.place_for(&path).is_some());
    let title = format!("Change to {}{}", excerpt(&path), if needs_file { ", and make a placeholder" } else { "" });
    let mut fix = Fix::replace("use-picture", title, card.span, quote(&path));
    if needs_file {
        fix.change.intents.push(EditIntent::Placeholder(path));
    }
    Some(fix)
}

#[cfg(test)]
mod tests {
    use crate::testing::{check_file, sample_with_ids};

    #[test]
    fn a_name_repeats_in_any_letter_case() {
        let text = sample_with_ids(&["\"a\"", "\"b\""]).replace("Thorn Whip 2+", "THORN whip+");
        let expected = "duplicate-name: The card `a` has this name too";
        check_file(&text.replace("\"Thorn Whip 2\"", "«\"THORN whip\"»"), &[expected]);
    }

    #[test]
    fn a_picture_belongs_to_the_card_that_it_is_named_after() {
        let text = sample_with_ids(&["\"copy\"", "\"thorn_whip\""]).replace("thorn_whip_2.png", "thorn_whip.png");
        let path = "\"images/cards/thorn_whip.png\"";
        check_file(&text.replacen(path, &format!("«{path}»"), 1), &["shared-artwork: The card `thorn_whip` has"]);
    }

    #[test]
    fn a_plain_copy_has_one_finding() {
        let text = sample_with_ids(&["\"a\"", "«\"a\"»"]).replace("_2.png", ".png").replace("Whip 2", "Whip");
        check_file(&text, &["duplicate-id"]);
    }
}
