//! Text that the game cannot parse.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, ProjectChecker, Rule};
use crate::cards::syntax::{
    Edit, MAX_DEPTH, MAX_VALUES, Piece, Problem, ProblemKind, Span, excerpt, quote, strip_foreign_quotes,
};

pub static SYNTAX: Rule = Rule {
    code: "syntax",
    enforced_by: EnforcedBy::Loader,
    summary: "The text is not JSON that the game can read.",
    reason: "One lost quote, colon or bracket stops the game from loading any card. Comments and \
        trailing commas are fine. This code also marks a file that is beyond the size or nesting limits.",
    example: Example::Card { bad: r#""name": "Thorn Whip,"#, good: r#""name": "Thorn Whip","# },
};

pub static MERGE_CONFLICT: Rule = Rule {
    code: "merge-conflict",
    enforced_by: EnforcedBy::Loader,
    summary: "Git's conflict markers are still in the file.",
    reason: "Git leaves both versions in the file when two branches change the same lines. \
        `cards-lsp merge`, or \"Merge by card\" in the editor, merges them by card and field. Where both changed one field, keep the \
        lines that you want and delete the markers. The text between them is not checked until then.",
    example: Example::Card {
        bad: "<<<<<<< HEAD\n\"cost\": 1,\n=======\n\"cost\": 2,\n>>>>>>> main",
        good: r#""cost": 1,"#,
    },
};

pub const UNRESOLVED: &str = "Unresolved merge conflict: choose \"Merge by card\" in the editor, or run `cards-lsp merge`. \
    If both sides changed one field, keep the line that you want and delete the markers";

pub fn check(piece: &Piece, checker: &mut Checker) {
    let errors = || piece.problems.iter().filter(|problem| problem.kind.is_error());
    let is_only_error = errors().nth(1).is_none();
    for &problem in errors() {
        let written = &piece.text[problem.span.range()];
        let rule = if problem.kind == ProblemKind::MergeConflict { &MERGE_CONFLICT } else { &SYNTAX };
        if let Some(message) = message(problem.kind, written) {
            checker.report(rule, problem.span, message).fix(|| fix(piece.text, problem, is_only_error));
        }
    }
}

/// The one finding of a file that is beyond a limit.
pub fn check_project(project: &mut ProjectChecker) {
    if let Some(reason) = project.cards.exceeded_limit() {
        project.in_cards(None).report(&SYNTAX, Span::empty(0), format!("This file is not checked: {reason}"));
    }
}

fn message(kind: ProblemKind, written: &str) -> Option<String> {
    use ProblemKind as Kind;
    Some(match kind {
        Kind::UnclosedString => "This text has no closing `\"`".into(),
        Kind::UnopenedString => "This text has no opening `\"`".into(),
        Kind::InnerQuote => "A `\"` inside text ends it early; write `\\\"` instead".into(),
        Kind::ForeignQuotes => "Text needs straight double quotes (`\"`), not single or curly ones".into(),
        Kind::BadEscape => {
            format!("{} is not an escape; write `/` in a path, or `\\\\` for a backslash", excerpt(written))
        }
        Kind::MissingColon { has_value: true } => format!("Expected `:` after the key {}", excerpt(written)),
        Kind::MissingColon { has_value: false } => format!("Expected `:` and a value after {}", excerpt(written)),
        Kind::MissingValue => format!("The key {} has no value", excerpt(written)),
        Kind::MissingComma => format!("Expected `,` after {}", excerpt(written)),
        Kind::ExtraComma => "One comma too many".into(),
        Kind::CommaAfterLastLine => {
            "The game counts the line end before this comma as a comma, so this is one too many".into()
        }
        Kind::CommentHidesRest => {
            "This line ends in CR alone, so the game takes the rest of the file for the comment".into()
        }
        Kind::UnclosedComment => "This comment has no closing `*/`".into(),
        Kind::HashComment => "A comment starts with `//`, not `#`".into(),
        Kind::OddSpace => format!("{} looks like white space, but the game reads it as text", excerpt(written)),
        Kind::Unclosed(bracket) => format!("This `{}` has no closing `{}`", bracket.opener(), bracket.closer()),
        Kind::Unopened(bracket) => format!("Expected `{}` before this", bracket.opener()),
        Kind::Unexpected => format!("Unexpected {}; look for a missing or extra bracket nearby", excerpt(written)),
        Kind::UnexpectedEnd => "The file ends too early: it should close with `]` and `}`".into(),
        Kind::TextBeforeRoot => format!("Unexpected {} before the opening `{{` of the file", excerpt(written)),
        Kind::TextAfterRoot => format!("Unexpected {} after the closing `}}` of the file", excerpt(written)),
        Kind::MergeConflict => UNRESOLVED.into(),
        Kind::TooDeep => format!("Nesting is deeper than the limit of {MAX_DEPTH} levels; the rest is not checked"),
        Kind::TooManyValues => format!("This has more than the limit of {MAX_VALUES} values; the rest is not checked"),
        _ => return None,
    })
}

fn fix(text: &str, Problem { span, kind }: Problem, is_only_error: bool) -> Option<Fix> {
    use ProblemKind as Kind;
    let written = &text[span.range()];
    // We only guess where the string ends. With a second error or a comment nearby, that guess is too weak for a safe
    // fix.
    let with_gap = &text
        [span.start..text.ceil_char_boundary(text.len() - text[span.end..].trim_start_matches([' ', '\t']).len() + 2)];
    let is_plain =
        is_only_error && !written.contains(['\\', '\t']) && !with_gap.contains("//") && !with_gap.contains("/*");
    let insert = |id: &'static str, title: &str, at: usize, new: &str| Fix::new(id, title, [Edit::insert(at, new)]);
    Some(match kind {
        Kind::UnclosedString if !written.ends_with('\\') => {
            insert("add-quote", "Add the closing quote", span.end, "\"").safe_if(is_plain)
        }
        Kind::UnopenedString => insert("add-quote", "Add the opening quote", span.start, "\"").safe_if(is_plain),
        Kind::InnerQuote => {
            let inner = written[..written.len() - 1].match_indices('"').skip(1);
            let bare = inner.filter(|&(index, _)| !written[..index].ends_with('\\'));
            let edits = bare.map(|(index, _)| Edit::insert(span.start + index, "\\"));
            Fix::new("escape-quotes", "Escape the inner quotes", edits)
        }
        Kind::ForeignQuotes => {
            Fix::replace("use-double-quotes", "Use double quotes", span, quote(strip_foreign_quotes(written)?))
                .safe_if(is_plain)
        }
        Kind::BadEscape => bad_escape_fix(text, span),
        Kind::MissingColon { has_value: true } => {
            insert("add-colon", "Add the colon", span.end, ":").safe_if(is_only_error)
        }
        Kind::MissingComma => insert("add-comma", "Add the comma", span.end, ",")
            .safe_if(!text[span.end..].starts_with('"') || is_only_error),
        Kind::ExtraComma | Kind::CommaAfterLastLine => {
            Fix::replace("remove-comma", "Remove the comma", span, "").safe()
        }
        Kind::CommentHidesRest => end_comment(span),
        Kind::UnclosedComment => insert("close-comment", "Close the comment", span.end, " */"),
        Kind::HashComment => Fix::replace("use-slashes", "Start the comment with `//`", Span::byte(span.start), "//")
            .safe_if(is_only_error || !written.contains('"')),
        Kind::OddSpace => {
            let spaces = " ".repeat(written.chars().filter(|c| c.is_whitespace()).count());
            Fix::replace("use-spaces", "Use ordinary spaces", span, spaces).safe()
        }
        Kind::Unopened(bracket) => {
            insert("add-bracket", &format!("Add `{}`", bracket.opener()), span.start, &bracket.opener().to_string())
        }
        _ => return None,
    })
}

/// Turns the lone CR after the first line of a comment into CRLF.
pub(super) fn end_comment(first_line: Span) -> Fix {
    Fix::replace("end-comment-line", "End the comment's line with LF", Span::byte(first_line.end), "\r\n")
}

/// In a Windows path every backslash is wrong, even one that happens to make an escape.
fn bad_escape_fix(text: &str, escape: Span) -> Fix {
    let is_edge = |c: char| c == '"' || c.is_whitespace();
    let start = text[..escape.start].trim_end_matches(|c| !is_edge(c)).len();
    let end = text[escape.start..].find(is_edge).map_or(text.len(), |index| escape.start + index);
    let word = &text[start..end];
    if word.to_lowercase().ends_with(".png") {
        let path = word.replace("\\\\", "/").replace('\\', "/");
        Fix::replace("use-forward-slashes", "Use forward slashes", Span::new(start, end), path)
    } else if &text[escape.range()] == "\\'" {
        Fix::replace("remove-backslash", "Remove the backslash", Span::byte(escape.start), "").safe()
    } else {
        Fix::new("escape-backslash", "Escape the backslash", [Edit::insert(escape.start, "\\")])
    }
}

#[cfg(test)]
mod tests {
    use crate::cards::diagnostics::SAMPLE;
    use crate::testing::{check, check_clean, check_file, sample_with};

    #[test]
    fn a_lost_quote_is_one_finding() {
        check(r#""name": "Thorn Whip","#, r#""name": «"Thorn Whip»,"#, "syntax: This text has no closing `\"`");
        check(r#""name": "Thorn Whip","#, r#""name": «Thorn, Whip"»,"#, "syntax: This text has no opening `\"`");
        check(r#""cost": 1"#, r#"«"cost»: 1"#, "syntax");
        check(r#""cost": 1"#, r#"«cost"»: 1"#, "syntax");
        check(r#""DAMAGE", "value""#, r#"«"DAMAGE», "value""#, "syntax");
        check(r#""Thorn Whip","#, r#"«"The "Thorn" Whip"»,"#, "syntax: A `\"` inside");
        check(r#""Thorn Whip","#, "«'Thorn, Whip'»,", "syntax: Text needs straight double quotes");
    }

    #[test]
    fn punctuation() {
        check(r#""cost": 1"#, r#"«"cost"» 1"#, "syntax: Expected `:` after the key `\"cost\"`");
        check(r#""cost": 1,"#, r#"«"cost"»:"#, "syntax: The key `\"cost\"` has no value");
        check(r#""cost": 1,"#, r#""cost": 1,«,»"#, "syntax: One comma too many");
        check(r#"4, "duration""#, r#"«4» "duration""#, "syntax: Expected `,` after `4`");
        check(r#""cost": 1,"#, r#""cost": 1, «# cheap»"#, "syntax");
        check(r#""cost": 1,"#, r#""cost": 1, «/* cheap»"#, "syntax");
        check(r#""cost": 1,"#, "«\u{a0}»\"cost\": 1,", "syntax: `\\u00A0` looks like white space");
        check("images/cards/", r"images«\c»ards\", "syntax: `\\c` is not an escape");
        check("Thorn Whip\"", r#"Thorn«\'»s""#, "syntax");
    }

    #[test]
    fn a_line_end_before_a_trailing_comma_was_the_comma() {
        check("2 }\n      ]", "2 }\n      «,»]", "syntax: The game counts the line end");
        check("2 }\n      ]", "2 } // last\n /* a */ «,»\n]", "syntax");
        check("0 }", "0\r«,» }", "syntax");
        check("}\n  ]\n}", "}\n«,»]\n}", "syntax");
        check("  ]\n}", "]\n«,»}", "syntax");
        for loads in ["2 },\n]", "2 } /* a\nb */,\n]"] {
            check_clean("2 }\n      ]", loads);
        }
        check_clean("0 },", "0 }\n,");
    }

    #[test]
    fn only_a_line_feed_ends_a_comment() {
        let hides_rest = sample_with("\"cost\": 1,", "\"cost\": 1, «// cheap»").replace('\n', "\r");
        check_file(&hides_rest, &["syntax: This line ends in CR alone"]);
        let hides_type = sample_with("\"cost\": 1,\n", "\"cost\": 1, «// cheap»\r");
        check_file(&hides_type.replace("\"thorn_whip\"", "«\"thorn_whip\"»"), &["missing-field", "loose-json"]);
        check("\"cost\": 1,", "\"cost\": 1, «// cheap»\r\"lore\": [],", "loose-json: This line ends in CR alone");
        check_clean("\"cost\": 1,", "\"cost\": 1, // one\r // two\r\r");
        check_file(&(SAMPLE.replace('\n', "\r") + "// end\r"), &[]);
    }

    #[test]
    fn a_lost_quote_does_not_swallow_a_comment() {
        check(r#""Thorn Whip","#, r#"«"Thorn Whip», // note"#, "syntax: This text has no closing");
        check(r#""Thorn Whip","#, r#"«"Thorn Whip» /* a */, /* b */"#, "syntax: This text has no closing");
    }

    #[test]
    fn a_lost_bracket_is_one_finding() {
        check(
            "{ \"type\": \"DAMAGE\", \"value\": 4, \"duration\": 0 }",
            "«{» \"value\": 4",
            "syntax: This `{` has no closing `}`",
        );
        check("{ \"type\": \"DAMAGE\"", "«\"»type\": \"DAMAGE\"", "syntax: Expected `{` before this");
        check("[\n        {", "\n«{»", "syntax: Expected `[` before this");
        check("\"cost\": 1,", "«{»\"cost\": 1,", "syntax: Unexpected `{`");
        check("\"cost\": 1,", "\"cost\": 1«}»,", "syntax: Unexpected `}`");
        check("  ]\n}", "  ]\n} «x»", "syntax: Unexpected `x` after");
        check("}\n  ]\n}", "«}»", "syntax: The file ends too early");
    }

    #[test]
    fn cards_are_still_read_when_the_root_starts_late_or_ends_early() {
        check("{", "«```json»\n{", "syntax: Unexpected ````json` before the opening `{`");
        check("\"cards\": [", "\"old\": 1 «}»", "syntax: Unexpected `}`");
    }

    #[test]
    fn other_fields_of_a_broken_card_are_still_checked() {
        let text = sample_with("\"Thorn Whip\",\n      \"cost\": 1", "«\"Thorn Whip»,\n\"cost\": «-1»");
        check_file(&text, &["syntax", "negative-cost"]);
    }

    #[test]
    fn a_conflict_is_one_finding() {
        let conflict = "«<<<<<<< HEAD»\n\"id\": \"a\",\n||||||| base\n=======\n\"id\": \"b\",\n>>>>>>> main";
        check("\"id\": \"thorn_whip\",", conflict, "merge-conflict");
        check("    {\n", "«<<<<<<< HEAD»\n{\n=======\n{\n>>>>>>> main\n", "merge-conflict");
        check("\"cost\": 1,", "\"cost\": 1,\n«=======»", "merge-conflict");
    }

    #[test]
    fn nesting_has_a_limit() {
        let nested = |depth: usize| format!("\"x\": {}{}, \"cards\"", "[".repeat(depth), "]".repeat(depth));
        check_file(&sample_with("\"cards\"", &nested(63)), &[]);
        check("\"cards\"", &nested(64).replace("[]", "«[»]"), "syntax: Nesting is deeper than the limit of 64");
    }
}
