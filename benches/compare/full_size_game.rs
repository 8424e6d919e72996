//! The test game, with as many other tests as a finished game has.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::png;

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game");
pub const CARDS: &str = "core/assets/configs/cards.json";
const TESTS_IN_A_CLASS: usize = 8;

/// Returns the cards.
pub fn copy_game(root: &Path) -> String {
    for file in ignore::WalkBuilder::new(GAME).build().flatten().filter(|entry| entry.path().is_file()) {
        let copy = root.join(file.path().strip_prefix(GAME).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file.path(), copy).unwrap();
    }
    // Gradle is timed with its own settings.
    fs::remove_file(root.join("gradle.properties")).unwrap();
    let cards = fs::read_to_string(root.join(CARDS)).unwrap();
    fs::create_dir_all(root.join("core/assets/images/cards")).unwrap();
    for card in serde_json::from_str::<Value>(&cards).unwrap()["cards"].as_array().unwrap() {
        fs::write(root.join("core/assets").join(card["texturePath"].as_str().unwrap()), png::header(1024, 768))
            .unwrap();
    }
    cards
}

/// Adds a class of the game and its tests. Like most real ones, they start libGDX, mock classes of the game and touch
/// the service class that leads to the cards, but read no card.
pub fn add_feature(root: &Path, number: usize) {
    let class = format!(
        "package com.csse3200.game.rooms;

public class Room{number} {{
  public int reward(int gold) {{
    return gold + {number};
  }}
}}
"
    );
    let test = |index: usize| {
        format!(
            "
  @Test
  void pays{index}() {{
    ServiceLocator.registerMerchant(mock(Merchant.class));
    Room{number} room = spy(new Room{number}());
    assertEquals({}, room.reward({index}));
    verify(room).reward({index});
  }}
",
            number + index
        )
    };
    let tests = format!(
        "package com.csse3200.game.rooms;

import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import com.csse3200.game.extensions.GameExtension;
import com.csse3200.game.services.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(GameExtension.class)
class Room{number}Test {{{}}}
",
        (0..TESTS_IN_A_CLASS).map(test).collect::<String>()
    );
    for (sources, ending, text) in [("main", "", class), ("test", "Test", tests)] {
        let folder = root.join(format!("core/src/{sources}/com/csse3200/game/rooms"));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("Room{number}{ending}.java")), text).unwrap();
    }
}
