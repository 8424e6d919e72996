//! "Add the BLOCK effect": adds the effect of a sentence that the author has added to the description.

use super::deriver::UpdateOptions;
use super::one_card::UpdateTarget;
use crate::cards::change::Change;
use crate::cards::description::{EffectCoverage, TextEffects};
use crate::cards::diagnostics::{CardContext, Fix, Priority};
use crate::cards::diff::{PlainCard, StartingCard};
use crate::cards::drafts::effect_like;
use crate::cards::model::{EffectStats, Version, Vocabulary, list};
use crate::cards::syntax::{Edit, append_entries, apply_edits, edit_between, insert_entry_before};
use crate::ide::{Action, ActionKind, Assist, AssistContext, Menu};

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: false, offer };

/// The effects that a description promises and the card lacks.
struct MissingEffects {
    names: Vec<String>,
    /// The edit that adds them, or why the card cannot have them.
    edit: Result<Edit, String>,
}

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let (document, piece) = (at.document, at.piece()?);
    let MissingEffects { names, edit } = document.visit(piece, |context| {
        at.touches_key(piece, context.card.as_ref()?.base.node, &["description"]).then(|| missing_effects(context))?
    })?;
    let title = format!("Add the {} {}", list(&names, "and"), if names.len() == 1 { "effect" } else { "effects" });
    let edit = match edit {
        Ok(edit) => edit,
        Err(reason) => return menu.add_disabled("add-effect", &title, reason),
    };
    let mut target = UpdateTarget::new(at.copy, piece)?;
    let present = PlainCard::read(&document.card_text(piece)?, &document.facts().vocabulary);
    let is_first = at.copy.is_changed(piece) && is_just_added(at, &target.origin, present.as_ref(), &names);
    // The author asks for the effect in this very upgrade, so a card with no earlier form starts from itself.
    target.origin.upgraded = target.origin.upgraded.or(present);
    let alone = || Change::from_iter([edit.clone().shifted(document.start_of(piece))]);
    let change = target.update_after(Some(&edit), UpdateOptions::default()).map_or_else(alone, |it| it.fix.change);
    let fix = Fix::of("add-effect", title, change);
    if is_first {
        menu.put_first(vec![fix], at.findings().first());
    } else {
        menu.add(Action::new(fix.with_priority(Priority::Low)));
    }
    Some(())
}

/// Whether the author has just added the sentence. It may instead be committed, or left behind by a removed effect.
fn is_just_added(at: &AssistContext, origin: &StartingCard, present: Option<&PlainCard>, names: &[String]) -> bool {
    let has_one = |kinds: Vec<&str>| names.iter().any(|name| kinds.contains(&name.as_str()));
    let upgrade = present.and_then(|card| card.upgrade.as_ref());
    let had_the_effect =
        upgrade.or(origin.card.as_ref().map(|card| &card.base)).is_some_and(|it| has_one(it.numbers.kinds()));
    let vocabulary = &at.document.facts().vocabulary;
    !had_the_effect && !origin.card.as_ref().is_some_and(|card| has_one(effects_only_in_text(card, vocabulary)))
}

fn effects_only_in_text<'v>(card: &PlainCard, vocabulary: &'v Vocabulary) -> Vec<&'v str> {
    let promised = TextEffects::of(&card.base.description.value, vocabulary).effects;
    let names = promised.iter().map(|stats| stats.kind.name.as_str());
    names.filter(|name| !card.base.numbers.kinds().contains(name)).collect()
}

fn missing_effects(context: &CardContext) -> Option<MissingEffects> {
    let (card, vocabulary) =
        (context.card.as_ref().filter(|_| !context.piece.has_errors())?, &context.facts.vocabulary);
    let (description, effects, target) =
        (card.base.description.get()?, EffectStats::of(&card.base)?, card.target_name()?);
    let coverage = EffectCoverage::new(description, &effects, Some(target), vocabulary);
    let (mut names, mut edits) = (Vec::new(), Vec::new());
    for statement in coverage.inventions() {
        let Some(stats) = coverage.reading.effect_of(statement) else { continue };
        let name = stats.kind.name.clone();
        if !stats.kind.suits(target) {
            let edit = Err(format!("A card whose target is {target} cannot have {name}"));
            return Some(MissingEffects { edit, names: vec![name] });
        }
        // Effects resolve in order, so it goes before those of the later sentences.
        let later = coverage.statements.iter().filter(|other| other.span.start > statement.span.start);
        names.push(name);
        let before = later.flat_map(|other| other.effects.first().copied()).min();
        edits.extend(std::iter::repeat_n((before, stats), statement.hits.map_or(1, |(count, _)| count)));
    }
    let edit = insertion(context.piece.text, &card.base, &edits).filter(|_| !names.is_empty())?;
    Some(MissingEffects { names, edit: Ok(edit) })
}

/// Each new effect comes with the index of the one that it goes before, if it is not to be the last.
fn insertion(text: &str, base: &Version, new: &[(Option<usize>, EffectStats)]) -> Option<Edit> {
    let (list, model) = (base.effects.read()?.node, base.effects().first()?);
    let (mut edits, mut last) = (Vec::new(), Vec::new());
    for &(before, stats) in new {
        let draft = effect_like(text, model, 0, stats);
        match before {
            Some(index) => edits.push(insert_entry_before(text, list, &list.entries()[index], None, draft)),
            None => last.push((None, draft)),
        }
    }
    if !last.is_empty() {
        edits.push(append_entries(text, list, &last));
    }
    Some(edit_between(text, &apply_edits(text, &edits).text))
}
