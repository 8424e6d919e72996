//! Edits to the files around the cards.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Facts, IdList, SourceFile};
use crate::syntax::{Draft, Edit, Style, append_entries, line_end_of, read_json};

const REASON_TO_WRITE: &str = "TODO: say why, and who agreed";

/// What a fix wants done in another file. Several are turned into edits together, since two
/// changes to one list would get in each other's way.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    AddPending(String),
    RemovePending(String),
    AddToPool(String),
    Waive { card: String, rule: &'static str },
}

#[derive(Debug)]
pub struct FileEdit {
    pub path: PathBuf,
    /// The text that the edits apply to, or none for a new file.
    pub file: Option<Arc<SourceFile>>,
    pub edits: Vec<Edit>,
}

impl Facts {
    pub fn file_edits(&self, changes: &[Change]) -> Vec<FileEdit> {
        let (mut listed, mut unlisted, mut pooled, mut edits) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for change in changes {
            match change {
                Change::AddPending(id) => listed.push(id.as_str()),
                Change::RemovePending(id) => unlisted.push(id.as_str()),
                Change::AddToPool(id) => pooled.push(id.as_str()),
                Change::Waive { card, rule } => edits.extend(self.waiver_edit(card, rule)),
            }
        }
        edits.extend(list_edit(self.pending.as_ref(), &unlisted, &listed));
        edits.extend(list_edit(self.pool.as_ref(), &[], &pooled));
        edits
    }

    fn waiver_edit(&self, card: &str, rule: &str) -> Option<FileEdit> {
        let path = self.config_path.clone().filter(|_| self.config_error.is_none())?;
        let members = [("card", card), ("rule", rule), ("reason", REASON_TO_WRITE)];
        let waiver =
            Draft::Object(Style::ONE_LINE_OBJECT, members.map(|(key, text)| (key, Draft::string(text))).into());
        let list = Draft::Array(Style::LINES, vec![waiver.clone()]);
        let file = self.settings.file.clone();
        let text = file.as_ref().map_or("", |file| &file.text);
        let whole = || Draft::Object(Style::LINES, vec![("waivers", list.clone())]).render("", line_end_of(text)).text;
        let edit = match &read_json(text).node {
            None if text.is_empty() || text.ends_with('\n') => Edit::insert(text.len(), whole() + line_end_of(text)),
            None => Edit::insert(text.len(), line_end_of(text).to_owned() + &whole()),
            Some(root) if root.entries().is_empty() && !text[root.span.range()].contains('/') => {
                Edit::replace(root.span, whole())
            }
            Some(root) => match root.member("waivers") {
                Some(waivers) => append_entries(text, &waivers.node, &[(None, waiver)]),
                None => append_entries(text, root, &[(Some("waivers"), list)]),
            },
        };
        Some(FileEdit { path, file, edits: vec![edit] })
    }
}

fn list_edit(list: Option<&IdList>, remove: &[&str], add: &[&str]) -> Option<FileEdit> {
    let list = list.filter(|_| !remove.is_empty() || !add.is_empty())?;
    let edits = list.edits(remove, add);
    (!edits.is_empty()).then(|| FileEdit { path: list.file.path.clone(), file: Some(Arc::clone(&list.file)), edits })
}
