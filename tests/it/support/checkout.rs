//! A small game checkout without findings: `reed_shield` has an upgrade and `moss_wall` is pending.

use super::{Folder, card, file, png, upgraded_card};

pub const CARDS: &str = "core/assets/configs/cards.json";
pub const POOL: &str = "core/assets/configs/cardAcquisitionPool.json";
pub const SHOP: &str = "core/assets/configs/shopItems.json";
pub const ENCOUNTERS: &str = "core/assets/configs/chanceEncounters.json";
pub const EFFECTS: &str = "core/src/main/com/csse3200/game/cards/EffectType.java";
pub const RARITIES: &str = "core/src/main/com/csse3200/game/cards/Rarity.java";
pub const EFFECT_CONFIG: &str = "core/src/main/com/csse3200/game/cards/configs/EffectConfig.java";
pub const TEST: &str = "core/src/test/com/csse3200/game/cards/CardUpgradeStandardTest.java";
pub const CONFIG: &str = "core/cards-lsp.json";

pub fn effects(more: &str) -> String {
    format!(
        "package game;\n\npublic enum EffectType {{\n  /** Stops é hits. */\n  BLOCK(false),\n  {more}\n  DAMAGE(false);\n\n  \
         EffectType(boolean lasts) {{}}\n}}\n"
    )
}

pub fn pending(ids: &[&str]) -> String {
    let ids: Vec<String> = ids.iter().map(|id| format!("{id:?}")).collect();
    format!(
        "class CardUpgradeStandardTest {{\n  static final Set<String> PENDING_UPGRADES = Set.of({});\n}}\n",
        ids.join(", ")
    )
}

pub fn cards() -> String {
    file(&[upgraded_card("reed_shield"), card("moss_wall")])
}

pub fn checkout() -> Folder {
    let folder = Folder::new();
    folder.write(CARDS, cards());
    folder.write(EFFECTS, effects(""));
    folder.write("core/src/main/com/csse3200/game/cards/effects/EffectType.java", "enum EffectType { UNRELATED }");
    folder.write(RARITIES, "public enum Rarity { COMMON, MYTHIC }");
    folder.write(TEST, pending(&["moss_wall"]));
    folder.write(POOL, "{\n  \"eligibleCardIds\": [\n    \"reed_shield\",\n    \"moss_wall\"\n  ]\n}\n");
    folder.write(SHOP, r#"{ "items": [{ "cardId": "moss_wall" }, { "cardId": null }] }"#);
    folder.write(ENCOUNTERS, r#"{ "encounters": [{ "choices": [{ "outcome": { "cardRewardId": "moss_wall" } }] }] }"#);
    for id in ["reed_shield", "moss_wall"] {
        folder.write(&format!("core/assets/images/cards/{id}.png"), png::header(1024, 768));
    }
    folder
}

impl Folder {
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no {old:?}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// Each error and warning of `check`, as `file name: code: message`.
    pub fn flagged(&self) -> Vec<String> {
        let run = self.run(&["check", "--format", "json"]);
        let findings: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).unwrap();
        let line = |finding: &serde_json::Value| {
            let [file, code, message] = ["file", "code", "message"].map(|key| finding[key].as_str().unwrap());
            format!("{}: {code}: {message}", file.rsplit('/').next().unwrap())
        };
        findings
            .iter()
            .filter(|finding| finding["severity"] == "error" || finding["severity"] == "warning")
            .map(line)
            .collect()
    }

    /// Asserts that only these cards have a finding, which is that they lack their `case`.
    #[track_caller]
    pub fn assert_only_lack_cases(&self, ids: &[&str]) {
        let start = "cards.json: missing-case: EveryCardTest plays every card, and has no `case` for";
        let lines: Vec<String> = ids.iter().map(|id| format!("{start} `{id}`")).collect();
        self.assert_flagged(&lines.iter().map(String::as_str).collect::<Vec<&str>>());
    }

    /// Asserts how each line of [`Self::flagged`] starts.
    #[track_caller]
    pub fn assert_flagged(&self, expected: &[&str]) {
        let found = self.flagged();
        let matches =
            found.len() == expected.len() && found.iter().zip(expected).all(|(line, start)| line.starts_with(start));
        assert!(matches, "expected {expected:#?}\nfound {found:#?}");
    }
}
