//! The settings in `cards-lsp.json`. The doc comments on these types are the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cards::model::{DurationRule, UpgradeBy};

pub const CONFIG_FILE: &str = "cards-lsp.json";
pub const FORMAT_VERSION: u32 = 1;

/// Settings of cards-lsp for the card files in and below this folder.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object of settings")]
#[schemars(title = "cards-lsp.json")]
pub struct Settings {
    /// For editors; cards-lsp ignores it.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// The version of this format.
    #[schemars(range(min = 1, max = FORMAT_VERSION))]
    pub version: u32,
    /// Another severity for a rule, by its code.
    pub rules: BTreeMap<String, Level>,
    /// Rules that single cards break on purpose. A waived finding becomes a hint.
    pub waivers: Vec<Waiver>,
    /// Names to add to the game's, or to use instead of them.
    pub vocabulary: VocabularySettings,
    /// Where the game's files are, relative to this file.
    pub paths: Paths,
    /// The size that every card's picture must have, in pixels.
    pub artwork_size: ArtworkSize,
    /// What the scaffold multiplies values by.
    #[schemars(range(min = 1))]
    pub scaffold_factor: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Info,
    Off,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a waiver with card, rule and reason")]
pub struct Waiver {
    /// The card's id.
    pub card: String,
    /// The rule's code. What the game's loader refuses cannot be waived.
    pub rule: String,
    /// Why the card breaks the rule. The hint quotes it.
    pub reason: String,
    /// Who agreed to it.
    pub approved_by: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object of lists")]
pub struct VocabularySettings {
    /// The lists below that stand alone. The others add to the game's.
    pub replace: Vec<ListName>,
    pub card_types: Vec<String>,
    pub rarities: Vec<String>,
    pub targets: Vec<String>,
    /// Effect types by name. For one that is known already, only the given keys change.
    pub effects: BTreeMap<String, EffectSettings>,
}

// In the order of `EnumKind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, strum::EnumIter)]
#[serde(rename_all = "camelCase")]
pub enum ListName {
    CardTypes,
    Rarities,
    Targets,
    Effects,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object that describes an effect")]
pub struct EffectSettings {
    /// What it does, for completion and hover.
    pub description: Option<String>,
    /// Whether it lasts for some turns.
    pub duration: Option<DurationRule>,
    /// The only targets that it suits.
    pub targets: Option<Vec<String>>,
    /// What the scaffold improves.
    pub upgrade: Option<UpgradeBy>,
    /// Words or phrases that name it in card text, in any letter case.
    pub words: Option<Vec<String>>,
    /// A sentence of card text for it, with {value}, {turns} and {targets} to fill in.
    pub text: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object of paths")]
pub struct Paths {
    /// The folder that each texturePath is relative to.
    pub assets: Option<PathBuf>,
    /// The folder with the four enums, and the three classes in its configs folder.
    pub java: Option<PathBuf>,
    /// The folder with all the Java: the tests, and the starter decks.
    pub sources: Option<PathBuf>,
    /// The Java file with PENDING_UPGRADES.
    pub upgrade_test: Option<PathBuf>,
    /// The JSON file with eligibleCardIds.
    pub pool: Option<PathBuf>,
    /// The JSON file whose encounters give cards as rewards.
    pub encounters: Option<PathBuf>,
    /// The JSON file whose items sell cards.
    pub shop: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with width and height")]
pub struct ArtworkSize {
    pub width: usize,
    pub height: usize,
}

/// The JSON Schema of the config file.
pub fn config_schema(rule_codes: &[&str]) -> Value {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Settings>().to_value();
    schema["allowComments"] = true.into();
    schema["allowTrailingCommas"] = true.into();
    schema["properties"]["rules"]["propertyNames"] = json!({ "enum": rule_codes });
    schema["definitions"]["Waiver"]["properties"]["rule"]["enum"] = json!(rule_codes);
    schema
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            schema: None,
            version: FORMAT_VERSION,
            rules: BTreeMap::new(),
            waivers: Vec::new(),
            vocabulary: VocabularySettings::default(),
            paths: Paths::default(),
            artwork_size: ArtworkSize { width: 1024, height: 768 },
            scaffold_factor: 1.5,
        }
    }
}

impl Settings {
    pub fn has_vocabulary(&self) -> bool {
        self.vocabulary != VocabularySettings::default()
    }
}

impl Paths {
    /// The paths that are given, each with its key.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let paths = [
            ("assets", &self.assets),
            ("java", &self.java),
            ("sources", &self.sources),
            ("upgradeTest", &self.upgrade_test),
            ("pool", &self.pool),
            ("encounters", &self.encounters),
            ("shop", &self.shop),
        ];
        paths.into_iter().filter_map(|(key, path)| Some((key, path.as_ref()?)))
    }
}

impl VocabularySettings {
    pub fn names(&self, list: ListName) -> Vec<&String> {
        match list {
            ListName::CardTypes => self.card_types.iter().collect(),
            ListName::Rarities => self.rarities.iter().collect(),
            ListName::Targets => self.targets.iter().collect(),
            ListName::Effects => self.effects.keys().collect(),
        }
    }
}
