//! Text that the game reads although it is not JSON.

use super::syntax::end_comment;
use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule, Severity};
use crate::cards::syntax::{Edit, Piece, Problem, ProblemKind, escape, excerpt, quote, strip_foreign_quotes};

pub static LOOSE_JSON: Rule = Rule {
    code: "loose-json",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "The game reads this, but it is not JSON.",
    reason: "The game forgives a comma missing at a line end, a leading comma, text without quotes and \
        a raw tab or line break in a string. Other tools do not, and a small edit nearby can change \
        what the game reads. Single and curly quotes become part of the text, and a `//` comment runs past a lone CR.",
    example: Example::Card { bad: r#""type": ATTACK,"#, good: r#""type": "ATTACK","# },
};

pub fn check(piece: &Piece, checker: &mut Checker) {
    let has_errors = piece.has_errors();
    for &Problem { span, kind } in &piece.problems {
        let written = &piece.text[span.range()];
        let (message, id, title, edit) = match kind {
            ProblemKind::CommaMissingAtLineEnd => (
                "Missing comma; the game forgives this only at the end of a line".into(),
                "add-comma",
                "Add the comma",
                Edit::insert(span.end, ","),
            ),
            ProblemKind::LeadingComma => {
                ("Nothing comes before this comma".into(), "remove-comma", "Remove the comma", Edit::delete(span))
            }
            ProblemKind::RawControlCharacter => (
                "This text holds a raw tab, line break or control character; JSON wants an escape such as `\\n`".into(),
                "escape-controls",
                "Write it as an escape",
                Edit::replace(span, escape_controls(written)),
            ),
            ProblemKind::Unquoted => {
                let inner = strip_foreign_quotes(written).filter(|inner| !inner.ends_with('\\'));
                let message = match inner {
                    Some(_) => {
                        format!("The game keeps these quotes as part of the text {}; use `\"`", excerpt(written))
                    }
                    None => format!("{} should be in double quotes", excerpt(written)),
                };
                let content = inner.unwrap_or(written);
                let quoted =
                    if content.contains('"') { quote(content) } else { format!("\"{}\"", escape_controls(content)) };
                (message, "use-double-quotes", "Use double quotes", Edit::replace(span, quoted))
            }
            ProblemKind::CommentHidesLines => {
                let message =
                    "This line ends in CR alone, so the game takes what follows, up to an LF, for the comment";
                checker.report(&LOOSE_JSON, span, message).fix(|| end_comment(span));
                continue;
            }
            _ => continue,
        };
        let is_certain = kind != ProblemKind::Unquoted || !(has_errors || written.contains('"'));
        checker.report(&LOOSE_JSON, span, message).fix(|| Fix::new(id, title, [edit]).safe_if(is_certain));
    }
}

fn escape_controls(source: &str) -> String {
    source.chars().map(|c| if c < ' ' { escape(&c.to_string()) } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_clean, check_fix};

    #[test]
    fn what_the_game_forgives() {
        check("\"cost\": 1,", "\"cost\": «1»", "loose-json: Missing comma");
        check("0 },", "0 «}» // first", "loose-json");
        check("\"cost\"", "«cost»", "loose-json: `cost` should be in double quotes");
        check("\"Thorn Whip\"", "«Thorn Whip» /* bare */", "loose-json");
        check("\"cost\": 1,", "\"cost\": 1, \"lore\": «#1: a/b {c»,", "loose-json");
        check("\"cost\": 1,", "\"cost\": 1, \"lore\": «'Old.'»,", "loose-json: The game keeps these quotes");
        check("\"cost\": 1,", "\"cost\": 1, \"lore\": «\"two\nlines\"»,", "loose-json");
        check("\"cost\": 1,", "\"cost\": 1, \"lore\": «A 5\" nail»,", "loose-json");
        check("\"cards\": [", "\"cards\": [«,»", "loose-json");
    }

    #[test]
    fn comments_and_trailing_commas_are_fine() {
        check_clean("\"cost\": 1,", "/* a */ \"cost\" /* b */ : // c\n 1 /* d */, // \"e");
        check_clean("\"duration\": 2 }", "\"duration\": 2, },");
    }

    #[test]
    fn fixes_keep_what_the_game_reads() {
        check_fix("\"cost\": 1,", "\"cost\": 1 // cheap", "\"cost\": 1, // cheap");
        check_fix("\"cost\": 1,", "\"cost\": 1, \"lore\": a\tb,", "\"cost\": 1, \"lore\": \"a\\tb\",");
    }
}
