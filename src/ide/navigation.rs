//! From a card to the files around it.

use std::path::PathBuf;
use std::sync::Arc;

use super::target::with_target;
use crate::document::Document;
use crate::project::SourceFile;
use crate::syntax::{Span, source_span};

/// Places in another file.
pub struct Uses {
    pub file: Arc<SourceFile>,
    pub spans: Vec<Span>,
}

pub struct References {
    pub declaration: Span,
    pub uses: Vec<Uses>,
}

/// The Java constant of the enum value at `offset`.
pub fn definition(document: &Document, offset: usize) -> Option<Uses> {
    with_target(document, offset, |target| {
        let (category, term) = target.term()?;
        let mut definitions = document.facts().definitions.iter();
        let definition =
            definitions.find(|definition| definition.category == category && definition.name == term.name)?;
        Some(Uses { file: Arc::clone(&definition.file), spans: vec![definition.span] })
    })
}

/// Where other files name the id at `offset`.
pub fn references(document: &Document, offset: usize) -> Option<References> {
    with_target(document, offset, |target| {
        let id = target.card.id.read().filter(|_| target.field.name == "id")?;
        let uses = document.facts().id_lists().filter(|list| list.contains(id.value)).map(|list| Uses {
            file: Arc::clone(&list.file),
            spans: list.ids.iter().filter(|(other, _)| other == id.value).map(|&(_, span)| span).collect(),
        });
        Some(References { declaration: id.span().shifted(target.origin), uses: uses.collect() })
    })
}

/// Each texturePath that names a file, without its quotes, and that file.
pub fn links(document: &Document) -> Vec<(Span, PathBuf)> {
    let Some(artwork) = &document.facts().artwork else { return Vec::new() };
    let link = |piece| {
        document.visit(piece, |subject| {
            let path = subject.card.as_ref()?.texture_path.read()?;
            let span = source_span(subject.piece.text, path.span(), Span::new(0, path.value.len()));
            Some((span.shifted(document.start_of(piece)), artwork.file(path.value)?))
        })
    };
    document.pieces().filter_map(link).collect()
}
