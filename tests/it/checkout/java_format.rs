//! Our edits to Java, judged by google-java-format itself.

use proptest::prelude::*;
use proptest::strategy::ValueTree;

use crate::support::checkout::{CARDS, TEST, checkout};
use crate::support::editor::{Editor, Habit};
use crate::support::java::{assert_formatted, format};
use crate::support::property::seeded_runner;
use crate::support::{Folder, card, file};

/// What may stand around an id in the list. Most have nothing.
const COMMENTS: [(&str, &str); 4] =
    [("\n// Next week.\n", ""), ("\n\n// Another team.\n", ""), ("", " // soon\n"), ("/* old */ ", "")];

fn source(ids: &[(String, usize)], wrapper: usize) -> String {
    let entry = |(index, (id, comment)): (usize, &(String, usize))| {
        let (before, after) = COMMENTS.get(*comment).copied().unwrap_or_default();
        format!("{before}{id:?}{}{after}", if index + 1 < ids.len() { "," } else { "" })
    };
    let arguments: String = ids.iter().enumerate().map(entry).collect();
    let value = ["Set.of(%)", "Set.of(%)", "java.util.Set.of(%)", "new HashSet<>(Arrays.asList(%))"][wrapper]
        .replace('%', &arguments);
    format!(
        "class CardUpgradeStandardTest {{ /** Cards without an upgrade. */ private static final Set<String> PENDING_UPGRADES = {value}; }}"
    )
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn the_pending_list_stays_formatted_as_it_shrinks_and_grows() {
    let ids = |pattern: &'static str, comments: usize| prop::collection::btree_map(pattern, 0..comments, 1..18);
    let plan = (prop_oneof![ids("[a-z]{2,7}", 200), ids("[a-z]{4,18}", 200), ids("[a-z]{4,18}", 12)], 0..4_usize);
    let mut runner = seeded_runner(5);
    let plans: Vec<_> = (0..40).map(|_| plan.new_tree(&mut runner).unwrap().current()).collect();
    let mut plans: Vec<(Vec<(String, usize)>, usize)> =
        plans.into_iter().map(|(ids, wrapper)| (ids.into_iter().collect(), wrapper)).collect();
    // The last id has a comment before it, which is left on a line of its own when that id is removed.
    plans.push((["a", "b", "c", "d", "e"].map(|id| (id.repeat(18), if id == "e" { 3 } else { 99 })).into(), 0));
    let sources = format(&plans.iter().map(|(ids, wrapper)| source(ids, *wrapper)).collect::<Vec<_>>());

    let mut results = Vec::new();
    for ((ids, _), source) in plans.iter().zip(sources) {
        let game: Folder = checkout();
        let new = ["a_new_card_with_a_long_name", "ab_1", "another_new_card_with_a_long_name"];
        let all = ids.iter().map(|(id, _)| id.as_str()).chain(new);
        game.write(CARDS, file(&all.map(card).collect::<Vec<_>>()));
        game.write(TEST, &source);
        let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
        let (odd, even) = (ids.iter().skip(1).step_by(2), ids.iter().step_by(2).rev());
        let removals = odd.chain(even).map(|(id, _)| (id.as_str(), "Add upgrade"));
        for (id, title) in removals.chain(new.map(|id| (id, "Add the card to PENDING"))) {
            editor.take(id, title);
            results.push(editor.text(TEST));
        }
        assert_eq!(editor.text(TEST).matches('/').count(), source.matches('/').count(), "a comment is lost");
    }
    assert_formatted(&results);
}
