//! The command line in a game checkout.

use crate::support::checkout::*;
use crate::support::client::Client;
use crate::support::{Folder, card, codes, file, png, upgraded_card};

#[test]
fn a_sound_checkout_and_a_lone_copy_have_no_checkout_findings() {
    assert_eq!(codes(&checkout().findings()), ["missing-upgrade"]);
    let lone = Folder::new();
    lone.write(CARDS, cards());
    assert_eq!(codes(&lone.findings()), ["missing-upgrade"]);
}

#[test]
fn the_enums_are_the_vocabulary() {
    let game = checkout();
    game.write(CARDS, cards().replace("COMMON", "MYTHIC"));
    game.assert_flagged(&[]);
    game.write(CARDS, cards().replacen("BLOCK", "HEAL", 1));
    game.assert_flagged(&["cards.json: unknown-value: Unknown effect type `HEAL`; use BLOCK or DAMAGE (the effect types come from EffectType.java)"]);
}

#[test]
fn a_new_effect_takes_its_duration_from_its_constructor_and_suits_any_target() {
    let game = checkout();
    game.write(EFFECTS, effects("BURN(true),"));
    let burning = |duration: &str| {
        card("moss_wall")
            .replace("BLOCK", "BURN")
            .replace("Gain 5 Block", "Apply 5 Burn")
            .replace("\"duration\": 0", duration)
    };
    game.write(CARDS, file(&[upgraded_card("reed_shield"), burning("\"duration\": 0")]));
    game.assert_flagged(&["cards.json: effect-duration: BURN needs a duration"]);
    game.write(CARDS, file(&[upgraded_card("reed_shield"), burning("\"duration\": 2")]));
    game.run(&["scaffold"]);
    assert!(game.read(CARDS).contains("Apply 8 Burn."));
    game.assert_flagged(&[]);
}

#[test]
fn the_config_classes_are_the_keys() {
    let game = checkout();
    game.write(EFFECT_CONFIG, "public class EffectConfig { public EffectType type; public int value, hits; }");
    game.write(CARDS, cards().replace("\"duration\": 0", "\"hits\": 2"));
    game.assert_flagged(&[]);
    game.edit(CARDS, "\"hits\": 2", "\"hits\": \"x\", \"duration\": 0");
    game.assert_flagged(&["cards.json: wrong-type", "cards.json: unknown-field"]);
}

#[test]
fn a_broken_java_file_falls_back_on_its_own() {
    let game = checkout();
    game.write(EFFECTS, effects("BURN(true"));
    game.write(CARDS, cards().replace("COMMON", "MYTHIC").replace("BLOCK", "FORTIFY").replace("Block.", "Armour."));
    game.assert_flagged(&[]);
    assert!(game.run(&["check"]).stderr.contains("EffectType.java cannot be parsed; using the built-in list"));
}

#[test]
fn the_pending_list_in_three_directions() {
    let game = checkout();
    game.write(TEST, pending(&["reed_shield", "gone"]));
    game.assert_flagged(&[
        "cards.json: pending-upgrades: `reed_shield` has an upgrade, but is still in",
        "cards.json: pending-upgrades: `moss_wall` has no upgrade and is not in",
        "CardUpgradeStandardTest.java: pending-upgrades: No card has the id `gone`",
    ]);
    // The id must be fixed before it can be found in the list.
    game.edit(CARDS, "\"reed_shield\"", "\"reed_shield \"");
    game.run(&["check", "--fix"]);
    assert_eq!(game.read(TEST), pending(&["gone"]));

    game.write(TEST, "class CardUpgradeStandardTest {}");
    game.assert_flagged(&[]);
}

#[test]
fn the_scaffold_empties_the_pending_list() {
    let game = checkout();
    game.write(CARDS, file(&[card("reed_shield"), card("moss_wall")]));
    game.write(TEST, pending(&["moss_wall", "reed_shield"]).replace('\n', "\r\n"));
    assert!(game.run(&["scaffold", "--diff"]).stdout.contains(&format!("+++ {TEST}")));
    assert_eq!(game.run(&["scaffold"]).status, 0);
    assert_eq!(game.read(TEST), pending(&[]).replace('\n', "\r\n"));
    assert_eq!(codes(&game.findings()), [""; 0]);
}

#[test]
fn if_the_java_cannot_be_written_neither_are_the_cards() {
    let game = checkout();
    let mut permissions = game.path(TEST).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(game.path(TEST), permissions).unwrap();
    let run = game.run(&["scaffold"]);
    assert!(run.status == 2 && run.stderr.contains("read-only"), "{}", run.stderr);
    assert_eq!(game.read(CARDS), cards());
}

#[test]
fn artwork() {
    let game = checkout();
    game.write("core/assets/images/small.png", png::header(64, 48));
    game.write("core/outside.png", png::header(1, 1));
    let with_path = |path: &str| game.write(CARDS, cards().replace("images/cards/moss_wall.png", path));
    for (path, expected) in [
        ("images/small.png", "artwork-size: The picture is 64 × 48, but should be a PNG of 1024 × 768"),
        ("configs/cards.json", "artwork-size: The picture is not a PNG"),
        ("images/cards", "artwork-missing: There is no"),
        ("../outside.png", "artwork-missing: The path must be relative to the assets folder"),
        ("C:/outside.png", "artwork-missing: The path must be relative"),
        ("images\\\\cards\\\\moss_wall.png", "artwork-missing: The file is spelled `images/cards/moss_wall.png`"),
        ("Images/cards/Moss_Wall.PNG", "artwork-missing: The file is spelled `images/cards/moss_wall.png`"),
    ] {
        with_path(path);
        game.assert_flagged(&[&format!("cards.json: {expected}")]);
    }
    game.run(&["check", "--fix"]);
    assert_eq!(game.read(CARDS), cards());

    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(game.path("core/outside.png"), game.path("core/assets/link.png")).unwrap();
        with_path("link.png");
        game.assert_flagged(&["cards.json: artwork-size"]);
    }
}

#[test]
#[cfg(unix)]
fn a_picture_behind_a_linked_folder_is_there_but_is_not_copied_into_a_page() {
    let game = checkout();
    std::fs::rename(game.path("core/assets/images"), game.path("art")).unwrap();
    std::os::unix::fs::symlink(game.path("art"), game.path("core/assets/images")).unwrap();
    std::os::unix::fs::symlink(game.path("art"), game.path("art/loop")).unwrap();
    game.assert_flagged(&[]);
    assert!(!game.run(&["list", "--format", "html"]).stdout.contains("base64,"));
    game.edit(CARDS, "moss_wall.png", "mos_wall.png");
    game.assert_flagged(&["cards.json: artwork-missing"]);
}

#[test]
fn the_games_energy_and_cooldowns_are_read_from_the_checkout() {
    let (game, player) = (checkout(), "core/assets/configs/player.json");
    let cooldown = "core/src/main/com/csse3200/game/cards/CardCooldown.java";
    let slower = || game.findings().into_iter().find(|finding| finding["code"] == "upgrade-slower");
    game.edit(CARDS, "\"cost\": 1", "\"cost\": 4");
    game.assert_flagged(&[]);
    assert_eq!(slower(), None);

    game.write(player, "{\r\n\t\"maxEnergy\": 3, // é\r\n}");
    game.assert_flagged(&["cards.json: cost-above-energy: The cost is 4, but a player starts with at most 3 energy"]);
    game.write(player, r#"{ "maxEnergy": 4 }"#);
    game.assert_flagged(&[]);
    game.write(cooldown, "class CardCooldown { static final int LOW_VALUE_MAX = 4, MID_VALUE_MAX = 8; }");
    assert_eq!(slower(), None);
    game.edit(cooldown, "= 8", "= 7");
    let finding = slower().unwrap();
    assert_eq!(finding["severity"], "info");
    assert!(finding["message"].as_str().unwrap().contains("after 3 rounds, and the base card after 2"));

    let (mut client, uri) = (Client::start(), game.uri(CARDS));
    client.open(&uri, &game.read(CARDS));
    let shown: Vec<_> =
        client.pull(&uri).iter().map(|found| (found["code"].clone(), found["severity"].clone())).collect();
    assert_eq!(shown, [("upgrade-slower".into(), 4.into()), ("missing-upgrade".into(), 4.into())]);
    client.action(&uri, "\"moss_wall\"", "Add upgrade (BLOCK 5 → 8; cooldown 2 → 3 rounds)");
    let expected = "\
**Cooldown:** 2 rounds, as the values add up to 5; above 7 it is longer.

**Beaten in every number** by Moss Wall.

The nearest cards with the target SELF:

| Card | Effects | Cost | Total | Per energy |
|:---|:---|:---|:---|:---|
| **Reed Shield** | **BLOCK 5** | **4** | **5** | **1.3** |
| Moss Wall | BLOCK 5 | 1 | 5 | 5 |
";
    for needle in ["\"value\": 5", "\"cost\": 4"] {
        assert_eq!(client.ask("hover", &uri, needle)["contents"]["value"], expected);
    }

    game.write(player, "{");
    game.edit(cooldown, "= 7", "= LOW_VALUE_MAX * 2");
    let warnings = game.run(&["check"]).stderr;
    assert!(warnings.contains("costs are not checked") && warnings.contains("cooldowns are not checked"), "{warnings}");
}

#[test]
fn a_renamed_card_is_reported_in_each_file_that_names_it() {
    let game = checkout();
    game.edit(CARDS, "\"moss_wall\"", "\"fern_wall\"");
    game.assert_flagged(&[
        "cards.json: pending-upgrades",
        "cards.json: not-in-pool",
        "CardUpgradeStandardTest.java: pending-upgrades",
        "cardAcquisitionPool.json: unknown-card: No card has the id `moss_wall`",
        "chanceEncounters.json: unknown-card",
        "shopItems.json: unknown-card",
    ]);
    let in_pool = game.findings().into_iter().find(|finding| finding["file"] == POOL).unwrap();
    assert_eq!((&in_pool["line"], &in_pool["column"]), (&4.into(), &5.into()));

    // An id that cannot be read says nothing about other files.
    game.edit(CARDS, "\"fern_wall\"", "\"fern_wall");
    game.assert_flagged(&["cards.json: syntax"]);
}
