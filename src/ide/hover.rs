//! What the key, value or card under the cursor means.

use std::path::PathBuf;

use itertools::Itertools;

use super::balance::balance;
use super::cursor::{Cursor, at_cursor};
use super::docs::{cost_text, effect_text, field_doc, term_doc};
use super::markdown::{escape, table};
use super::navigation::{FileSpans, uses};
use crate::cards::document::Document;
use crate::cards::facts::{Facts, FieldAssertion, TestFact};
use crate::cards::model::{Card, Version};
use crate::cards::rules::describe_assertion;
use crate::cards::syntax::Span;

/// Hovers are small.
const MAX_EFFECT_ROWS: usize = 12;

pub struct Hover {
    pub span: Span,
    pub markdown: String,
    /// The card's artwork.
    pub picture: Option<PathBuf>,
}

pub fn hover(document: &Document, offset: usize) -> Option<Hover> {
    at_cursor(document, offset, |cursor| {
        let is_about_card = !cursor.is_on_key && matches!(cursor.field.name.as_str(), "id" | "name" | "texturePath");
        let artwork = if is_about_card { document.facts().artwork.as_ref() } else { None };
        let picture = artwork.and_then(|artwork| artwork.file(cursor.card.texture_path.get()?));
        let about = match cursor.term() {
            Some((category, term)) => Some(term_doc(cursor.vocabulary, category, term)),
            None if is_about_card => Some(side_by_side(cursor.card)),
            None if cursor.is_on_key => Some(field_doc(cursor.vocabulary, cursor.field)),
            None => balance(document, cursor),
        };
        let (facts, id) = (document.facts(), cursor.card.id.get());
        let asserted = id.and_then(|id| asserted_by(facts, cursor, id));
        let named =
            if is_about_card && cursor.field.name == "id" { id.and_then(|id| named_in(facts, id)) } else { None };
        let parts = if is_about_card { [about, asserted, named] } else { [asserted, about, named] };
        let markdown = parts.into_iter().flatten().join("\n\n");
        (!markdown.is_empty()).then_some(Hover { span: cursor.span, markdown, picture })
    })
}

fn asserted_by(facts: &Facts, cursor: &Cursor, id: &str) -> Option<String> {
    let assertions = facts.expectations.assertions(id).filter(|in_test| in_test.fact.path == cursor.path);
    let line = |in_test: TestFact<FieldAssertion>| {
        let expectation = describe_assertion(cursor.card, in_test.fact).replace('`', "\"");
        format!("**In the tests:** {}", escape(&format!("{} expects {expectation}.", in_test.file.class())))
    };
    let lines = assertions.map(line).dedup().join("\n\n");
    (!lines.is_empty()).then_some(lines)
}

fn named_in(facts: &Facts, id: &str) -> Option<String> {
    let line = |FileSpans { file, spans }: FileSpans| {
        let times = if spans.len() > 1 { format!(" ({} times)", spans.len()) } else { String::new() };
        format!("- {}{times}\n", escape(&file.name()))
    };
    let lines: String = uses(facts, id).into_iter().map(line).collect();
    (!lines.is_empty()).then(|| format!("Named in:\n\n{lines}"))
}

fn side_by_side(card: &Card) -> String {
    let row = |cell: &dyn Fn(&Version) -> Option<String>| -> Vec<String> {
        card.versions().map(|version| cell(version).unwrap_or_default()).collect()
    };
    let effect_rows = card.versions().map(|version| version.effects().len()).max().unwrap_or(0).min(MAX_EFFECT_ROWS);
    let names = row(&|version| version.name.get().map(escape));
    let mut rows = vec![row(&|version| Some(cost_text(version)))];
    rows.extend((0..effect_rows).map(|index| row(&|version| version.effects().get(index).map(effect_text))));
    for row in &mut rows {
        if let [base, upgrade] = &mut row[..]
            && base != upgrade
            && !upgrade.is_empty()
        {
            *upgrade = format!("**{upgrade}**");
        }
    }
    rows.push(row(&|version| version.description.get().map(escape)));
    let note = if card.upgrade.is_absent() { "\nNo upgrade yet, so the campfire will skip this card." } else { "" };
    let terms = [&card.card_type, &card.base.rarity, &card.target].into_iter().filter_map(|field| field.get());
    format!("{}\n\n{}{note}", terms.map(|term| escape(&term.name)).join(" · "), table(&names, rows))
}

#[cfg(test)]
mod tests {
    use super::hover;
    use crate::testing::{cursor, document, sample_with};

    fn hovered(old: &str, marked: &str) -> Option<String> {
        let (text, offset) = cursor(&sample_with(old, marked));
        hover(&document(&text), offset).map(|hover| hover.markdown)
    }

    #[test]
    fn a_card_shows_base_and_upgrade_side_by_side() {
        let expected = "\
ATTACK · COMMON · SINGLE_ENEMY

| A\\|B | Thorn Whip+ |
|:---|:---|
| Cost 1 | Cost 1 |
| DAMAGE 4 | **DAMAGE 6** |
| VULNERABLE for 2 turns | VULNERABLE for 2 turns |
| Deal 4 damage. Apply Vulnerable for 2 turns. | Deal 6 damage. Apply Vulnerable for 2 turns. |
";
        assert_eq!(hovered("Thorn Whip", "A$0|B").unwrap(), expected);
    }

    #[test]
    fn keys_and_enums_give_their_rules() {
        assert!(
            hovered("VULNERABLE", "VULN$0ERABLE")
                .unwrap()
                .contains("- Value: 1; combat ignores it\n- Duration: 1 turn or more")
        );
        assert!(hovered("\"cost\"", "\"co$0st\"").unwrap().contains("0 or more"));
        assert!(hovered("        \"cost\"", "\"co$0st\"").unwrap().contains("no more than the base"));
        assert_eq!(hovered("Deal 4", "De$0al 4"), None);
        assert_eq!(hovered("ATTACK", "AT$0AK"), None);
    }
}
