//! Characters that the game cannot draw.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule, Severity};
use crate::cards::model::Card;
use crate::cards::syntax::{Span, escape, excerpt, source_span};

pub static MISSING_GLYPH: Rule = Rule {
    code: "missing-glyph",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A name, description or lore has a character that the game's fonts lack.",
    reason: "The game draws a box for it. Word processors put in curly quotes, long dashes and ellipses unasked; the \
        quick fix writes the plain form.",
    example: Example::Card {
        bad: r#""description": "Deal 4 damage… Apply Vulnerable for 2 turns.","#,
        good: r#""description": "Deal 4 damage. Apply Vulnerable for 2 turns.","#,
    },
};

/// Limits the findings on a text in another script, which would have one on each word.
const MAX_IN_ONE_TEXT: usize = 20;

pub fn check(card: &Card, checker: &mut Checker) {
    let Some(glyphs) = &checker.facts.game.glyphs else { return };
    // The game starts a new line at LF and passes over CR, whatever the font.
    let is_missing = |c: char| !matches!(c, '\n' | '\r') && !glyphs.contains(&c);
    let texts = card.versions().flat_map(|version| [&version.name, &version.description]).chain([&card.lore]);
    for text in texts.filter_map(|field| field.read()) {
        let (mut from, mut count) = (0, 0);
        while count < MAX_IN_ONE_TEXT
            && let Some(start) = text.value[from..].find(is_missing).map(|index| from + index)
        {
            let run = text.value[start..].split(|c| !is_missing(c)).next().unwrap_or_default();
            (from, count) = (start + run.len(), count + 1);
            let span = source_span(checker.text, text.span(), Span::new(start, from));
            let message = format!("The game's fonts have no {}, so a box is drawn instead", excerpt(run));
            checker.report(&MISSING_GLYPH, span, message).fix(|| {
                let plain: String = run.chars().map(plain_form).collect::<Option<_>>()?;
                let title = match plain.as_str() {
                    "" => format!("Remove {}", excerpt(run)),
                    _ => format!("Change to {}", excerpt(&plain)),
                };
                (!plain.contains(is_missing)).then(|| Fix::replace("use-plain-form", title, span, escape(&plain)))
            });
        }
    }
}

fn plain_form(c: char) -> Option<&'static str> {
    Some(match c {
        '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' | '´' => "'",
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' => "\"",
        '\u{2010}'..='\u{2015}' | '−' => "-",
        '…' => "...",
        '×' => "x",
        '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FEFF}' => "",
        _ if c.is_whitespace() => " ",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::cards::document::Document;
    use crate::cards::facts::{Facts, GameRules};
    use crate::testing::{apply_fix, check_with, flagged, sample_with};
    use std::sync::Arc;

    fn ascii_fonts() -> Arc<Facts> {
        Arc::new(Facts {
            game: GameRules { glyphs: Some((' '..='~').collect()), ..GameRules::default() },
            ..Facts::default()
        })
    }

    fn with_lore(lore: &str) -> String {
        sample_with("\"cost\"", &format!("\"lore\": \"{lore}\", \"cost\""))
    }

    #[test]
    fn each_run_of_missing_characters_is_one_finding() {
        let message = "missing-glyph: The game's fonts have no `é`, so a box";
        check_with(&ascii_fonts(), &with_lore(r"Caf«\u00e9»\nof «東京»"), &[message, "missing-glyph"]);
    }

    #[test]
    fn punctuation_has_a_plain_form() {
        for (fancy, plain) in
            [("it’s", "it's"), ("“", "\\\""), ("a—b", "a-b"), ("so…\u{a0}", "so... "), ("a\\tb", "a b")]
        {
            let text = with_lore(fancy);
            assert_eq!(apply_fix(&text, &flagged(&Document::new(&text, ascii_fonts()))[0], 0), with_lore(plain));
        }
    }
}
