//! How the file is saved.

use crate::cards::diagnostics::{EnforcedBy, Example, Fix, ProjectChecker, Rule, Severity};
use crate::cards::syntax::{Edit, Encoding};

pub static ENCODING: Rule = Rule {
    code: "encoding",
    enforced_by: EnforcedBy::Loader,
    summary: "The file is not saved as plain UTF-8.",
    reason: "The game refuses a byte-order mark and UTF-16, which some Windows tools write. Editors hide \
        both, so the server looks at the file on disk when it is opened or saved. A file in a Windows \
        code page loads with its accents garbled, which is a warning.",
    example: Example::Card { bad: "\u{FEFF}{\n\"cards\": [", good: "{\n\"cards\": [" },
};

const HOW_TO_SAVE: &str = "Save it as UTF-8 without BOM (in VS Code: Change File Encoding, Save with Encoding, UTF-8)";

pub fn check_project(project: &mut ProjectChecker) {
    let (first, span) = project.cards.char_at(0);
    // An editor hides the mark, but other clients leave it in the text.
    let mark = (first == Some('\u{FEFF}')).then_some(span);
    let fault = match project.cards.encoding() {
        Encoding::Utf8 if mark.is_none() => return,
        Encoding::Utf8 | Encoding::Utf8WithMark => "starts with a byte-order mark (BOM)",
        Encoding::Utf16 => "is saved as UTF-16",
        Encoding::Binary => {
            let message = format!("The file starts with zero bytes, which the game cannot read. {HOW_TO_SAVE}");
            project.in_cards(None).report(&ENCODING, span, message);
            return;
        }
        Encoding::Legacy { first_bad_byte } => {
            let (_, span) = project.cards.char_at(first_bad_byte);
            let message =
                format!("The file is not UTF-8, so the game will garble accents, from here on. {HOW_TO_SAVE}");
            project.in_cards(None).report(&ENCODING, span, message).severity(Severity::Warning);
            return;
        }
    };
    let message =
        format!("The file {fault}, which the game cannot read. {HOW_TO_SAVE}, or run `cards-lsp check --fix`");
    let fix = || Fix::new("remove-mark", "Remove the byte-order mark", mark.map(Edit::delete)).safe();
    project.in_cards(None).report(&ENCODING, span, message).fix(fix);
}
