//! The labelled cases in `tests/cases`, whose README explains their fields.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::{Folder, codes};

/// In these kinds of wording a stale number must be found. In the others, silence is allowed.
const MUST_CATCH: [&str; 5] = ["plain", "lasting", "condition", "flavour", "hits"];

#[derive(Deserialize)]
struct FileCase {
    name: String,
    text: String,
    want: String,
    #[serde(default)]
    codes: Vec<String>,
    #[serde(default)]
    absent: Vec<String>,
}

#[derive(Deserialize)]
struct DescriptionCase {
    name: String,
    target: String,
    description: String,
    effects: Value,
    stale: Vec<StatedNumber>,
    upgraded: Option<String>,
}

#[derive(Deserialize)]
struct StatedNumber {
    effect: usize,
    field: String,
}

fn load<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let lines = std::fs::read_to_string(format!("{}/tests/cases/{name}.jsonl", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert!(!lines.is_empty());
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The findings of each text, from one run of `check`.
fn check(texts: impl Iterator<Item = String>) -> Vec<Vec<Value>> {
    let (folder, mut names) = (Folder::new(), Vec::new());
    for (index, text) in texts.enumerate() {
        folder.write(names.push_mut(format!("{index}.json")), text);
    }
    let arguments: Vec<&str> =
        ["check", "--format", "json"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let run = folder.run(&arguments);
    assert!(run.status < 2, "{}", run.stderr);
    let findings: Vec<Value> = serde_json::from_str(&run.stdout).unwrap();
    names.iter().map(|name| findings.iter().filter(|finding| finding["file"] == *name).cloned().collect()).collect()
}

impl FileCase {
    fn is_met_by(&self, findings: &[Value]) -> bool {
        let has = |severity: &str| findings.iter().any(|finding| finding["severity"] == severity);
        let (has_error, is_flagged) = (has("error"), has("error") || has("warning"));
        let is_reported =
            |code: &String| if code == "*" { is_flagged } else { codes(findings).contains(&code.as_str()) };
        let has_verdict = match self.want.as_str() {
            "error" => has_error,
            "no error" => !has_error,
            "flagged" => is_flagged,
            other => panic!("{}: unknown verdict {other}", self.name),
        };
        has_verdict && self.codes.iter().all(is_reported) && !self.absent.iter().any(is_reported)
    }
}

impl DescriptionCase {
    fn file(&self, effects: &Value) -> String {
        let card = json!({
            "id": "probe", "name": "Probe", "description": self.description, "cost": 1, "type": "SKILL",
            "rarity": "COMMON", "target": self.target, "effects": effects, "texturePath": "probe.png",
        });
        format!("{:#}", json!({ "cards": [card] }))
    }

    fn files_with_a_stale_number(&self) -> impl Iterator<Item = String> {
        self.stale.iter().map(|StatedNumber { effect, field }| {
            let mut effects = self.effects.clone();
            effects[effect][field] = json!(effects[effect][field].as_i64().unwrap() + 1);
            self.file(&effects)
        })
    }
}

/// In lower case and without a last `s`, so that "turn" may become "turns".
fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase);
    words.map(|word| word.strip_suffix('s').unwrap_or(&word).to_owned()).collect()
}

/// Whether the text has one word of each pair, in their order.
fn has_in_order<'w>(text: &str, mut pairs: impl Iterator<Item = (&'w String, &'w String)>) -> bool {
    let mut rest = words(text).into_iter();
    pairs.all(|(one, other)| rest.any(|word| word == *one || word == *other))
}

#[test]
fn each_file_gets_the_games_verdict_and_its_codes() {
    let cases: Vec<FileCase> = ["core", "separators", "advice"].into_iter().flat_map(load).collect();
    let found = check(cases.iter().map(|case| case.text.clone()));
    let wrong = cases.iter().zip(&found).filter(|(case, findings)| !case.is_met_by(findings));
    let wrong: Vec<String> = wrong.map(|(case, findings)| format!("{}: {:?}", case.name, codes(findings))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_true_description_is_left_alone_and_a_stale_one_is_flagged() {
    let cases: Vec<DescriptionCase> = load("descriptions");
    let mut files: Vec<(&str, String, bool)> = Vec::new();
    for case in &cases {
        files.push((&case.name, case.file(&case.effects), false));
        if MUST_CATCH.contains(&case.name.rsplit_once('-').unwrap().0) {
            files.extend(case.files_with_a_stale_number().map(|file| (case.name.as_str(), file, true)));
        }
    }
    for ((name, file, is_stale), findings) in files.iter().zip(check(files.iter().map(|(_, file, _)| file.clone()))) {
        assert_eq!(codes(&findings).contains(&"description-mismatch"), *is_stale, "{name}: {file}");
    }
}

#[test]
fn a_scaffold_keeps_every_word_and_says_when_it_is_unsure() {
    let folder = Folder::new();
    for case in load::<DescriptionCase>("descriptions") {
        let run = folder.run_with_input(&["scaffold", "-"], &case.file(&case.effects));
        let scaffolded: Value = serde_json::from_str(&run.stdout).unwrap();
        let (text, name) = (scaffolded["cards"][0]["upgrade"]["description"].as_str().unwrap(), &case.name);
        if Some(text) == case.upgraded.as_deref() {
            continue;
        }
        let old = words(&case.description);
        let not_numbers = old.iter().filter(|word| word.parse::<u32>().is_err());
        assert!(has_in_order(text, not_numbers.map(|word| (word, word))), "{name} loses a word: {text}");
        if let Some(wanted) = &case.upgraded {
            assert!(has_in_order(text, old.iter().zip(&words(wanted))), "{name} changes another number: {text}");
            assert!(run.stderr.contains("probe"), "{name} is unsure without saying so: {text}");
        }
    }
}
