//! The catalogue: a web page, and the data that its script draws.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use super::listing::{CardRecord, VersionRecord};
use crate::cards::diagnostics::{Finding, Fixes, MAX_FINDINGS, Severity};
use crate::cards::diff::DiffKind;
use crate::cards::document::{Document, PieceId};
use crate::cards::model::{EnumKind, counted};
use crate::cards::syntax::line_and_column;
use crate::checkout::assets::thumbnails;

const PAGE: &str = include_str!("page/catalogue.html");
const STYLE: &str = include_str!("page/catalogue.css");
/// Each comes after those that it imports.
const SCRIPTS: [&str; 4] = [
    include_str!("page/elements.js"),
    include_str!("page/selection.js"),
    include_str!("page/drawing.js"),
    include_str!("page/catalogue.js"),
];
const MAX_FINDINGS_IN_A_LIST: usize = 5;
/// Each takes some 40 kB in the page.
const MAX_PICTURES: usize = 500;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Catalogue {
    pub cards: Vec<MarkedCard>,
    /// An address for each texturePath that has a picture.
    pub pictures: BTreeMap<String, String>,
    /// From the most common to the rarest.
    rarities: Vec<String>,
    /// The findings that are not on a card.
    faults: Vec<ShownFinding>,
    /// Notes on what the page leaves out.
    pub notices: Vec<String>,
    /// The filters that have left cards out of the page, such as "Type: ATTACK".
    pub selection: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MarkedCard {
    #[serde(flatten)]
    pub card: CardRecord,
    /// In rounds. It is known only in a checkout of the game.
    cooldown: Option<i64>,
    upgrade_cooldown: Option<i64>,
    /// If this is false and `upgrade` is null, the upgrade cannot be read.
    lacks_upgrade: bool,
    findings: Vec<ShownFinding>,
    change: Option<DiffKind>,
}

#[derive(Serialize)]
struct ShownFinding {
    severity: Severity,
    message: String,
}

impl Catalogue {
    pub fn of(document: &Document, cards: Vec<CardRecord>) -> Self {
        let rounds = |version: &VersionRecord| {
            let values = version.effects.iter().map(|effect| effect.value.map(i64::from));
            Some(document.facts().game.cooldown?.rounds_of_total(values.sum::<Option<i64>>()?))
        };
        let marked = |card: CardRecord| MarkedCard {
            cooldown: rounds(&card.base),
            upgrade_cooldown: card.upgrade.as_ref().and_then(rounds),
            lacks_upgrade: card.lacks_upgrade,
            card,
            findings: Vec::new(),
            change: None,
        };
        let cards = cards.into_iter().map(marked).collect();
        let rarities = document.facts().vocabulary.names(EnumKind::Rarity).map(String::from).collect();
        let broken = document.is_broken().then(|| "The file has syntax errors, so some cards may be missing.".into());
        Self { cards, rarities, notices: broken.into_iter().collect(), ..Self::default() }
    }

    /// Each texturePath that names a file, once and in the order of the cards.
    pub fn picture_files(&self, document: &Document) -> Vec<(String, PathBuf)> {
        let Some(artwork) = &document.facts().artwork else { return Vec::new() };
        let paths = self.cards.iter().filter_map(|marked| marked.card.texture_path.as_ref()).unique();
        paths
            .filter_map(|path| Some((path.clone(), artwork.file(path).filter(|file| artwork.really_holds(file))?)))
            .collect()
    }

    /// Embeds thumbnails of [`Self::picture_files`] in the page, so that it can be sent to someone. This is slow.
    pub fn embed_pictures(&mut self, files: Vec<(String, PathBuf)>) {
        if files.len() > MAX_PICTURES {
            self.notices.push(format!("Only the first {MAX_PICTURES} pictures are in this page."));
        }
        let paths: Vec<PathBuf> = files.iter().take(MAX_PICTURES).map(|(_, path)| path.clone()).collect();
        let small: HashMap<PathBuf, String> = thumbnails(&paths).into_iter().collect();
        self.pictures = files.into_iter().filter_map(|(name, path)| Some((name, small.get(&path)?.clone()))).collect();
    }

    /// Adds the findings that are at least this severe.
    pub fn mark_findings(&mut self, document: &Document, least: Severity) {
        let mut findings = document.findings(Fixes::Skip);
        let is_cut =
            findings.overflow().is_some() && findings.shown.iter().all(|located| located.finding.severity <= least);
        if is_cut {
            self.notices.push(format!("Only the first {MAX_FINDINGS} findings are marked."));
        }
        findings.shown.retain(|located| located.finding.severity <= least);
        findings.shown.sort_by_key(|located| located.finding.severity);

        let mut cards: HashMap<PieceId, &mut Vec<ShownFinding>> =
            self.cards.iter_mut().map(|marked| (marked.card.piece, &mut marked.findings)).collect();
        for located in findings.shown {
            let (start, Finding { severity, message, .. }) = (located.span().start, &*located.finding);
            let is_card = |piece: &PieceId| document.visit(*piece, |context| context.card.as_ref().map(drop)).is_some();
            let (list, message) = match document.piece_at(start).filter(is_card) {
                Some(piece) if let Some(list) = cards.get_mut(&piece) => (&mut **list, message.clone()),
                // A filter has left its card out.
                Some(_) => continue,
                None => (&mut self.faults, format!("Line {}: {message}", line_and_column(document.text(), start).0)),
            };
            list.push(ShownFinding { severity: *severity, message });
        }
        for list in cards.into_values().chain([&mut self.faults]).filter(|list| list.len() > MAX_FINDINGS_IN_A_LIST) {
            let rest = list.split_off(MAX_FINDINGS_IN_A_LIST);
            for same in rest.chunk_by(|one, other| one.severity == other.severity) {
                let (severity, count) = (same[0].severity, same.len());
                let message = format!("And {}.", counted(count, &format!("more {severity}")));
                list.push(ShownFinding { severity, message });
            }
        }
    }

    pub fn mark_changes(&mut self, changes: &HashMap<String, DiffKind>) {
        for MarkedCard { card, change, .. } in &mut self.cards {
            *change = card.id.as_ref().and_then(|id| changes.get(id)).copied();
        }
    }

    pub fn to_page(&self) -> serde_json::Result<String> {
        // Escaping `<` keeps a card's text from ending the script element.
        Ok(page(&serde_json::to_string(self)?.replace('<', "\\u003c")))
    }
}

/// The page without data, for an editor that sends the data in messages.
pub fn empty_page() -> String {
    page("null")
}

fn page(data: &str) -> String {
    // The page is one file, so its modules become one, which needs no imports.
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    PAGE.replacen("{style}", STYLE, 1).replacen("{script}", &script, 1).replacen("{data}", data, 1)
}
