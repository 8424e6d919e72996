//! The catalogue: one page, and the data that its script draws.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use serde::Serialize;

use super::changes::DiffKind;
use super::listing::ListedCard;
use crate::document::Document;
use crate::model::Category;
use crate::rules::{Fixes, Severity};

const PAGE: &str = include_str!("page/catalogue.html");
const STYLE: &str = include_str!("page/catalogue.css");
const SCRIPT: &str = include_str!("page/catalogue.js");
const MAX_FINDINGS_ON_A_CARD: usize = 5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Catalogue {
    pub cards: Vec<MarkedCard>,
    /// An address for each texturePath that has a picture.
    pub pictures: BTreeMap<String, String>,
    /// From the most common on.
    rarities: Vec<String>,
    /// What the reader should know is missing.
    pub notices: Vec<String>,
}

#[derive(Serialize)]
pub struct MarkedCard {
    #[serde(flatten)]
    pub card: ListedCard,
    findings: Vec<Mark>,
    change: Option<DiffKind>,
}

#[derive(Serialize)]
struct Mark {
    severity: &'static str,
    message: String,
}

impl Catalogue {
    pub fn of(document: &Document, cards: Vec<ListedCard>) -> Self {
        let cards = cards.into_iter().map(|card| MarkedCard { card, findings: Vec::new(), change: None }).collect();
        let rarities = document.facts().vocabulary.names(Category::Rarity).map(String::from).collect();
        let broken = document.is_broken().then(|| "The file has syntax errors, so some cards may be missing.".into());
        Self { cards, pictures: BTreeMap::new(), rarities, notices: broken.into_iter().collect() }
    }

    /// Each texturePath that names a file, once and in the order of the cards.
    pub fn picture_files(&self, document: &Document) -> Vec<(String, PathBuf)> {
        let (Some(artwork), mut seen) = (&document.facts().artwork, HashSet::new()) else { return Vec::new() };
        let paths =
            self.cards.iter().filter_map(|marked| marked.card.texture_path.as_ref()).filter(|path| seen.insert(*path));
        paths
            .filter_map(|path| Some((path.clone(), artwork.file(path).filter(|file| artwork.really_holds(file))?)))
            .collect()
    }

    pub fn mark_findings(&mut self, document: &Document) {
        for MarkedCard { card, findings, .. } in &mut self.cards {
            let mut all = document.findings_in(card.piece, Fixes::Skip);
            all.retain(|located| located.finding.severity <= Severity::Warning);
            all.sort_by_key(|located| located.finding.severity);
            let shown = all.iter().take(MAX_FINDINGS_ON_A_CARD).map(|located| &located.finding);
            findings.extend(
                shown.map(|finding| Mark { severity: finding.severity.name(), message: finding.message.clone() }),
            );
        }
    }

    pub fn mark_changes(&mut self, changes: &HashMap<String, DiffKind>) {
        for MarkedCard { card, change, .. } in &mut self.cards {
            *change = card.id.as_ref().and_then(|id| changes.get(id)).copied();
        }
    }

    pub fn to_page(&self) -> serde_json::Result<String> {
        // Nothing in a card's text can then end the element that holds it.
        Ok(page(&serde_json::to_string(self)?.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026")))
    }
}

/// The page for a host that sends the data in messages.
pub fn empty_page() -> String {
    page("null")
}

fn page(data: &str) -> String {
    PAGE.replacen("{style}", STYLE, 1).replacen("{script}", SCRIPT, 1).replacen("{data}", data, 1)
}
