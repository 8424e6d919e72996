//! Edits as the protocol has them: plain, or in snippet syntax.

use tower_lsp::lsp_types::TextEdit;

use super::positions::Positions;
use crate::document::Document;
use crate::syntax::Edit;

pub fn text_edit(positions: Positions<'_>, edit: &Edit) -> TextEdit {
    TextEdit::new(positions.range(edit.span), edit.new.text.clone())
}

/// The edit's text in snippet syntax, if it has tab stops and comes out the same as a snippet.
///
/// Editors indent a snippet's later lines like the line where it starts, so that much is taken off.
pub fn snippet_text(document: &Document, edit: &Edit) -> Option<String> {
    if !edit.new.has_stops() {
        return None;
    }
    let mut stops: Vec<usize> = Vec::new();
    let mut snippet = String::new();
    for (stop, text) in edit.new.parts() {
        let escaped = text.replace('\\', "\\\\").replace('$', "\\$");
        let Some(stop) = stop else {
            snippet.push_str(&escaped);
            continue;
        };
        if !stops.contains(&stop) {
            stops.push(stop);
        }
        let number = stops.iter().take_while(|&&earlier| earlier != stop).count() + 1;
        snippet.push_str(&format!("${{{number}:{}}}", escaped.replace('}', "\\}")));
    }

    let (indent, line_end) = (document.indent_at(edit.span.start), document.line_end());
    let mut lines = snippet.split(line_end);
    let mut relative = lines.next()?.to_owned();
    for line in lines {
        relative.push('\n');
        relative.push_str(line.strip_prefix(&indent)?);
    }
    Some(relative)
}
