//! Go to Definition, Find References and document links: from a card to the files around it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::cursor::at_cursor;
use crate::cards::document::Document;
use crate::cards::facts::{EnumDefinition, Facts, IdList, IndexedFile};
use crate::cards::model::FieldType;
use crate::cards::syntax::{SourceFile, Span, source_span};
use crate::checkout::java::literals_of;

/// Places in another file.
pub struct FileSpans {
    pub file: Arc<SourceFile>,
    pub spans: Vec<Span>,
}

/// The Java constant of the enum value at `offset`, or the enum's last if it has no such constant.
pub fn definition(document: &Document, offset: usize) -> Option<FileSpans> {
    at_cursor(document, offset, |cursor| {
        let FieldType::Enum(category) = cursor.field.kind else { return None };
        let name = cursor.term().map(|(_, term)| &term.name);
        let is_it = |definition: &&EnumDefinition| {
            definition.category == category && name.is_none_or(|name| definition.name == *name)
        };
        let definition = document.facts().definitions.iter().rfind(is_it)?;
        (!cursor.is_on_key).then(|| FileSpans { file: Arc::clone(&definition.file), spans: vec![definition.span] })
    })
}

/// The id of the card whose `id` is at `offset`.
pub fn id_at(document: &Document, offset: usize) -> Option<String> {
    at_cursor(document, offset, |cursor| (cursor.field.name == "id").then_some(cursor.card.id.get()?.into()))
}

/// Where the checkout's Java and configs name an id: its lists first, then every other file.
pub fn uses(facts: &Facts, id: &str) -> Vec<FileSpans> {
    let lists = || facts.pending.iter().chain(&facts.pool).chain(&facts.mentions);
    let in_list = |list: &Arc<IdList>| {
        let listed = list.ids.iter().filter(|(other, _)| other == id).map(|&(_, span)| span);
        let spans: BTreeSet<Span> = listed.chain(literals_of(&list.file.text, id)).collect();
        FileSpans { file: Arc::clone(&list.file), spans: spans.into_iter().collect() }
    };
    let in_file = |file: &Arc<IndexedFile>| FileSpans {
        file: Arc::clone(&file.source),
        spans: literals_of(&file.source.text, id),
    };
    let elsewhere = facts.sources.files().map(in_file);
    let elsewhere =
        elsewhere.filter(|uses| !uses.spans.is_empty() && lists().all(|list| list.file.path != uses.file.path));
    lists().map(in_list).filter(|uses| !uses.spans.is_empty()).chain(elsewhere).collect()
}

/// Each texturePath that names a file, without its quotes, and that file.
pub fn links(document: &Document) -> Vec<(Span, PathBuf)> {
    let Some(artwork) = &document.facts().artwork else { return Vec::new() };
    let link = |piece| {
        document.visit(piece, |context| {
            let path = context.card.as_ref()?.texture_path.read()?;
            let span = source_span(context.piece.text, path.span(), Span::new(0, path.value.len()));
            Some((span.shifted(document.start_of(piece)), artwork.file(path.value)?))
        })
    };
    document.pieces().filter_map(link).collect()
}
