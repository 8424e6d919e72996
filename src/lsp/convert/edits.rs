//! Edits as the protocol has them: plain, or in snippet syntax.

use std::collections::HashMap;

use tower_lsp::lsp_types::TextEdit;

use super::positions::Positions;
use crate::cards::syntax::{Edit, TabStop, escape};
use crate::lsp::view::View;

pub fn text_edit(positions: Positions<'_>, edit: &Edit) -> TextEdit {
    TextEdit::new(positions.range(edit.span), edit.new.text.clone())
}

/// The edit's text in snippet syntax, if it has tab stops and comes out the same as a snippet.
///
/// Editors indent a snippet's later lines like the line where it starts, so that much is taken off.
pub fn snippet_text(view: View<'_>, edit: &Edit) -> Option<String> {
    if edit.new.stops().is_empty() {
        return None;
    }
    let mut order: Vec<&TabStop> = Vec::new();
    for (stop, _) in edit.new.stops() {
        if !order.contains(&stop) {
            order.push(stop);
        }
    }
    order.sort_by_key(|stop| matches!(stop, TabStop::Optional(_)));
    let mut snippet = String::new();
    let mut first_with_text: HashMap<&str, &TabStop> = HashMap::new();
    for (stop, text) in edit.new.parts() {
        let number = order.iter().take_while(|&&earlier| Some(earlier) != stop).count() + 1;
        snippet.push_str(&match stop {
            None => escaped(text, "\\$"),
            Some(TabStop::Choice { names, .. }) if view.support().snippet_choices => {
                let names: Vec<String> = names.iter().map(|name| escaped(&escape(name), "\\,|")).collect();
                format!("${{{number}|{}|}}", names.join(","))
            }
            Some(_) if text.is_empty() => format!("${{{number}}}"),
            // LSP4IJ would link it to the other stop with this text. It never links a choice.
            Some(stop) if view.support().is_lsp4ij && *first_with_text.entry(text).or_insert(stop) != stop => {
                format!("${{{number}|{}|}}", escaped(text, "\\,|"))
            }
            Some(_) => format!("${{{number}:{}}}", escaped(text, "\\$}")),
        });
    }

    let (indent, line_end) = (view.document.indent_at(edit.span.start), view.document.line_end());
    let mut lines = snippet.split(line_end);
    let mut relative = lines.next()?.to_owned();
    for line in lines {
        relative.push('\n');
        relative.push_str(line.strip_prefix(&indent)?);
    }
    Some(relative)
}

fn escaped(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
