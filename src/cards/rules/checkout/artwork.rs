//! A card's picture.

use crate::cards::change::EditIntent;
use crate::cards::config::ArtworkSize;
use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule, Severity};
use crate::cards::drafts::picture_path;
use crate::cards::facts::{Artwork, ArtworkLookup, stem, why_unportable};
use crate::cards::model::{Card, is_blank, nearest};
use crate::cards::syntax::{excerpt, quote};

pub static ARTWORK_MISSING: Rule = Rule {
    code: "artwork-missing",
    enforced_by: EnforcedBy::Tests,
    summary: "A texturePath names no file in the assets folder.",
    reason: "Letter case counts, on every system: the wrong case works on Windows and macOS and then fails in \
        CI on Linux. A path that leaves the assets folder is not opened.",
    example: Example::Card {
        bad: r#""texturePath": "images/cards/Thorn_Whip.png","#,
        good: r#""texturePath": "images/cards/thorn_whip.png","#,
    },
};

pub static ARTWORK_SIZE: Rule = Rule {
    code: "artwork-size",
    enforced_by: EnforcedBy::SomeTests(Severity::Warning),
    summary: "A card's picture is not a PNG of 1024 × 768.",
    reason: "All card artwork has one size, which `artworkSize` in cards-lsp.json can set. It is an error if \
        CommonCardWidgetTest asserts that size.",
    example: Example::Card {
        bad: r#""texturePath": "images/icons/coin.png","#,
        good: r#""texturePath": "images/cards/thorn_whip.png","#,
    },
};

pub static PLACEHOLDER_ARTWORK: Rule = Rule {
    code: "placeholder-artwork",
    enforced_by: EnforcedBy::Nothing(Severity::Info),
    summary: "A card's picture is still the placeholder that we made for it.",
    reason: "The game's tests pass with it, so nothing else would remind you. Save the real artwork over that file.",
    example: Example::Card {
        bad: r#""texturePath": "images/cards/new_card.png","#,
        good: r#""texturePath": "images/cards/thorn_whip.png","#,
    },
};

pub static UNPORTABLE_PATH: Rule = Rule {
    code: "unportable-path",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A texturePath has a name that Windows cannot hold.",
    reason: "Windows keeps names such as `aux` and `con` for devices, whatever their ending, and forbids signs such as `?`. \
        Once such a picture is committed, Git for Windows cannot check out that commit. Rename the picture and the path.",
    example: Example::Card {
        bad: r#""texturePath": "images/cards/aux.png","#,
        good: r#""texturePath": "images/cards/thorn_whip.png","#,
    },
};

/// A mistyped name is compared with this many pictures on each side of it in alphabetical order.
const NEIGHBOURS: usize = 150;

pub fn check(card: &Card, checker: &mut Checker) {
    let Some(path) = card.texture_path.read().filter(|path| !is_blank(path.value)) else { return };
    // The colon of a drive has a finding of its own.
    if let Some(reason) = why_unportable(path.value)
        && path.value.get(1..2) != Some(":")
    {
        checker.report(&UNPORTABLE_PATH, path.span(), format!("{reason}, so git cannot check this picture out there"));
    }
    let Some(artwork) = &checker.facts.artwork else { return };
    let ArtworkSize { width, height } = checker.facts.settings.artwork_size;
    let test = checker.facts.game.enforcing_tests.artwork_size.as_ref();
    let change_to = |actual: &str| {
        Fix::replace("use-picture", format!("Change to {}", excerpt(actual)), path.span(), quote(actual))
    };
    match artwork.look_up(path.value) {
        ArtworkLookup::Found { size, is_placeholder, .. } if size == Some((width, height)) => {
            if is_placeholder {
                checker.report(&PLACEHOLDER_ARTWORK, path.span(), "The picture is still a placeholder");
            }
        }
        ArtworkLookup::Found { size, .. } => {
            let actual = size.map_or("not a PNG".into(), |(width, height)| format!("{width} × {height}"));
            let message = format!("The picture is {actual}, but should be a PNG of {width} × {height}");
            checker.report(&ARTWORK_SIZE, path.span(), message).enforced_by(test);
        }
        ArtworkLookup::Misspelt(actual) => {
            let message =
                format!("The file is spelled {}; on Linux, letter case and slashes must match", excerpt(&actual));
            checker.report(&ARTWORK_MISSING, path.span(), message).fix(|| change_to(&actual).safe());
        }
        ArtworkLookup::Outside => {
            let message = "The path must be relative to the assets folder and stay inside it";
            checker.report(&ARTWORK_MISSING, path.span(), message);
        }
        ArtworkLookup::Missing => {
            let message = format!("There is no {} in the assets folder", excerpt(path.value));
            let use_likely = || likely_picture(&**artwork, card, path.value).map(|likely| change_to(&likely));
            let make_placeholder = || {
                let title = format!("Make a placeholder picture of {width} × {height}");
                artwork.place_for(path.value)?;
                Some(Fix::of("make-placeholder", title, EditIntent::Placeholder(path.value.into())))
            };
            checker.report(&ARTWORK_MISSING, path.span(), message).fix(use_likely).fix(make_placeholder);
        }
    }
}

/// The picture named after the card, or one whose file name is close to the written one.
fn likely_picture(artwork: &dyn Artwork, card: &Card, written: &str) -> Option<String> {
    if let Some(usual) = card.id.get().map(picture_path)
        && matches!(artwork.look_up(&usual), ArtworkLookup::Found { .. })
    {
        return Some(usual);
    }
    let pictures = artwork.pictures();
    let place = pictures.partition_point(|path| stem(path).to_lowercase() < stem(written).to_lowercase());
    let near = &pictures[place.saturating_sub(NEIGHBOURS)..pictures.len().min(place + NEIGHBOURS)];
    let meant = nearest(stem(written), near.iter().map(|path| stem(path)))?;
    near.iter().find(|path| stem(path) == meant).cloned()
}
