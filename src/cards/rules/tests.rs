//! Runs each rule's example: the bad text has its finding, and the good text has none.

use std::fs;
use std::sync::Arc;

use tempfile::TempDir;

use super::{RULES, rule_codes};
use crate::cards::diagnostics::{Example, Fixes, SAMPLE};
use crate::cards::document::Document;
use crate::cards::facts::Facts;
use crate::checkout::assets::write_placeholder;
use crate::checkout::project::Project;
use crate::testing::{check_fixes, codes, png, sample_with_ids};

fn flatten(text: &str) -> String {
    text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n")
}

/// The bad or the good example as a cards file, with the facts of a small checkout around it.
fn example_checkout(example: &Example, is_bad: bool) -> (String, Arc<Facts>, TempDir) {
    let sample = flatten(SAMPLE);
    let pick = |bad, good| if is_bad { bad } else { good };
    let replace = |from: usize, bad, good| {
        assert!(sample[from..].contains(&flatten(good)), "the sample has no {good:?}");
        sample[..from].to_owned() + &sample[from..].replacen(&flatten(good), pick(bad, good), 1)
    };
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &[u8]| {
        fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        fs::write(root.path().join(name), content).unwrap();
    };
    write("assets/images/cards/thorn_whip.png", &png::header(1024, 768));
    write("assets/images/cards/bramble_whip.png", &png::header(1024, 768));
    write_placeholder(&root.path().join("assets/images/cards/new_card.png"), (1024, 768)).unwrap();
    write("assets/images/icons/coin.png", &png::header(32, 32));
    write(
        "assets/flat-earth/skin/fonts/pixel_18.fnt",
        (32..127).map(|id| format!("char id={id}\n")).collect::<String>().as_bytes(),
    );
    let text = match *example {
        Example::Card { bad, good } => replace(0, bad, good),
        Example::Upgrade { bad, good } => replace(sample.find("\"upgrade\"").unwrap(), bad, good),
        Example::SecondCard { bad, good } => {
            let both = sample_with_ids(&["\"thorn_whip\"", "\"bramble_whip\""]);
            let both = both.replace("Thorn Whip 2", "Bramble Whip").replace("thorn_whip_2", "bramble_whip");
            both.replace(good, pick(bad, good))
        }
        Example::InPlaceOf { part, beside, bad, good, .. } => {
            beside.inspect(|(file, text)| write(file, text.as_bytes()));
            sample.replacen(part, pick(bad, good), 1)
        }
        Example::Run { .. } => unreachable!("no example of a run is staged"),
        Example::Beside { file, bad, good } => {
            write(file, pick(bad, good).as_bytes());
            sample
        }
    };
    let facts = Project::read_whole(root.path().join("assets/configs/cards.json"), rule_codes(), &Default::default());
    (text, Arc::new(facts), root)
}

fn finding_codes((text, facts, _): &(String, Arc<Facts>, TempDir)) -> Vec<&'static str> {
    let document = Document::new(text, Arc::clone(facts));
    let other_file =
        document.findings_in_other_files(Fixes::Skip).into_iter().flat_map(|other_file| other_file.findings);
    codes(&document.findings(Fixes::Skip).shown.into_iter().chain(other_file).collect::<Vec<_>>())
}

#[test]
fn examples_show_their_rules() {
    for rule in RULES.iter().filter(|rule| !matches!(rule.example, Example::Run { .. })) {
        let bad = example_checkout(&rule.example, true);
        assert!(
            finding_codes(&bad).contains(&rule.code),
            "{}: the bad example has {:?}",
            rule.code,
            finding_codes(&bad)
        );
        let mut in_good = finding_codes(&example_checkout(&rule.example, false));
        // The rest of the sample, such as its description, has not been changed to match.
        in_good.retain(|&code| code == rule.code || !matches!(rule.example, Example::InPlaceOf { .. }));
        assert_eq!(in_good, [""; 0], "{}", rule.code);
        check_fixes(&bad.1, &bad.0);
    }
}
