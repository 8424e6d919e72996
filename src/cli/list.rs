//! `cards-lsp list`.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::input_file::Access;
use super::selection::FileArgument;
use super::terminal::note;
use crate::cards::diagnostics::{EnforcedBy, Fixes, Severity};
use crate::cards::document::LocatedFinding;
use crate::cards::model::{EnumKind, Vocabulary};
use crate::cards::syntax::excerpt;
use crate::workflow::review::{CardFilter, Catalogue, list_as_csv, list_as_markdown, listed_cards};

#[derive(clap::Args)]
pub struct ListArguments {
    #[command(flatten)]
    file: FileArgument,
    /// How to print the cards
    #[arg(long, value_enum, default_value_t = ListFormat::Markdown)]
    format: ListFormat,
    /// Only cards of these types, such as attack,skill
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<String>,
    /// Only cards of these rarities
    #[arg(long = "rarity", value_name = "RARITY", value_delimiter = ',')]
    rarities: Vec<String>,
    /// Only cards with these targets
    #[arg(long = "target", value_name = "TARGET", value_delimiter = ',')]
    targets: Vec<String>,
    /// Only cards with these base costs
    #[arg(long = "cost", value_name = "COST", value_delimiter = ',')]
    costs: Vec<i32>,
    /// Only cards with one of these effects
    #[arg(long = "effect", value_name = "EFFECT", value_delimiter = ',')]
    effects: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ListFormat {
    /// A table
    Markdown,
    /// The same for a spreadsheet
    Csv,
    /// One array of cards
    Json,
    /// The catalogue: one page with the artwork inside
    Html,
}

pub fn render(arguments: &ListArguments) -> Result<String> {
    let file = arguments.file.open(Access::Read)?;
    file.ensure_readable()?;
    let is_refusal = |located: &LocatedFinding| located.finding.rule.enforced_by == EnforcedBy::Loader;
    if file.document().findings(Fixes::Skip).shown.iter().any(is_refusal) {
        note("warning: the game would refuse this file, so some values may be blank; `cards-lsp check` says why");
    }
    let filter = arguments.filter(&file.facts.vocabulary)?;
    let mut cards = listed_cards(file.document());
    cards.retain(|card| filter.allows(card));
    Ok(match arguments.format {
        ListFormat::Markdown => list_as_markdown(&cards),
        ListFormat::Csv => list_as_csv(&cards)?,
        ListFormat::Json => serde_json::to_string_pretty(&cards)? + "\n",
        ListFormat::Html => {
            let mut catalogue = Catalogue::of(file.document(), cards);
            catalogue.embed_pictures(catalogue.picture_files(file.document()));
            catalogue.selection = filter.in_words();
            catalogue.mark_findings(file.document(), Severity::Error);
            catalogue.to_page()?
        }
    })
}

impl ListArguments {
    fn filter(&self, vocabulary: &Vocabulary) -> Result<CardFilter> {
        let known = |category: EnumKind, given: &[String]| -> Result<Vec<String>> {
            let name = |given: &String| {
                let spelled = given.trim().replace(['-', ' '], "_");
                let name = vocabulary.names(category).find(|name| name.eq_ignore_ascii_case(&spelled));
                let (plural, names) = (category.plural().to_lowercase(), vocabulary.names(category).join(", "));
                name.map(String::from).with_context(|| format!("{} is none of the {plural}: {names}", excerpt(given)))
            };
            given.iter().map(name).collect()
        };
        Ok(CardFilter {
            types: known(EnumKind::CardType, &self.types)?,
            rarities: known(EnumKind::Rarity, &self.rarities)?,
            targets: known(EnumKind::Target, &self.targets)?,
            costs: self.costs.clone(),
            effects: known(EnumKind::Effect, &self.effects)?,
        })
    }
}
