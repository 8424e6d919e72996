//! "Scaffold the upgrade again", on the `upgrade` key: writes over its numbers and its description.

use super::assist::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::cards::description::{Rewrite, RewriteScope, SentenceSync};
use crate::cards::diagnostics::{CardContext, Fix};
use crate::cards::diff::{CardEdits, JsonText, PlainCard, PlainNumbers};
use crate::cards::rules::flag_if_breaks_test;
use crate::ide::docs::title_details;

pub const ASSIST: Assist = Assist { kind: ActionKind::Rewrite, is_about_card: false, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let piece = at.piece()?;
    let fix = at.document.visit(piece, |context| {
        context.card.as_ref()?.upgrade.read().filter(|upgrade| at.touches(piece, upgrade.key))?;
        Some(scaffold_again(context)?.shifted(at.document.start_of(piece)))
    })?;
    let disabled = fix.change.is_empty().then_some("The upgrade is what the scaffold would write".into());
    menu.add_unless_offered(Action { disabled, discards_work: true, ..Action::new(fix) });
    Some(())
}

fn scaffold_again(context: &CardContext) -> Option<Fix> {
    let (facts, text) = (context.facts, &context.piece.text[..context.piece.valid_node()?.span.end]);
    let present = PlainCard::read(text, &facts.vocabulary)?;
    let (mut card, base) = (present.clone(), present.base.numbers.typed(&facts.vocabulary));
    let fresh = Some(base.scaffolded(facts.settings.scaffold_factor)).filter(|fresh| *fresh != base)?;
    let sync = SentenceSync::of(&card.base.description.value, Some(&card.target), &facts.vocabulary, &base);
    let description = Rewrite::new(&sync.run(RewriteScope::WhatIsFalse).text.text, Some(&card.target), &base, &fresh)
        .run_for_upgrade();

    let upgrade = card.upgrade.as_mut()?;
    upgrade.name = JsonText::new(format!("{}+", card.base.name.value));
    upgrade.rarity.clone_from(&card.base.rarity);
    upgrade.description = JsonText::new(description.text.text);
    upgrade.numbers = PlainNumbers::of(&fresh);
    let CardEdits { edits, mut changes, .. } = CardEdits::between(text, (&present, &card), None, &facts.vocabulary)?;
    changes.extend(facts.game.cooldown.and_then(|steps| steps.slowdown(&base.effects, &fresh.effects)));
    let title = format!("Scaffold the upgrade again{}", title_details(&changes, !description.is_sure));
    let mut fix = Fix::new("scaffold-again", title, edits);
    flag_if_breaks_test(context, &mut fix);
    Some(fix)
}
