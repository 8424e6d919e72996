//! A game's checkout around a generated cards file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::json;
use tempfile::TempDir;

use crate::files::{self, Flaw};
use crate::png;

pub const CONFIG: &str = "cards-lsp.json";
pub const PINNING_TEST: &str = "src/test/com/csse3200/game/cards/Nettle0Test.java";
pub const EFFECTS: &str = "src/main/com/csse3200/game/cards/EffectType.java";
const JAVA_FILES: usize = 1500;
const FILES_THAT_NAME_CARDS: usize = 100;
const JAVA_BYTES: usize = 6000;
/// The cards share these many pictures, so that the number of assets can vary by itself.
const PICTURES: usize = 26;

pub struct Checkout {
    folder: TempDir,
    pub text: String,
}

impl Checkout {
    pub fn generate(cards: usize, assets: usize) -> Self {
        let checkout = Self {
            folder: tempfile::tempdir().unwrap(),
            text: files::generate_with_pictures(cards, PICTURES, Flaw::None),
        };
        let ids: Vec<String> = (0..cards).map(|index| format!("nettle_{index}")).collect();
        checkout.write("assets/configs/cards.json", &checkout.text);
        checkout.write("assets/configs/cardAcquisitionPool.json", json!({ "eligibleCardIds": ids }).to_string());
        checkout.write(CONFIG, "// Ours.\n{ \"rules\": { \"id-style\": \"info\", \"shared-artwork\": \"off\" } }\n");
        checkout.write(EFFECTS, "// Ours.\nenum EffectType { DAMAGE(false), POISON(true) }\n");
        for index in 0..assets {
            let name =
                if index < PICTURES { format!("cards/nettle_{index}") } else { format!("set_{}/{index}", index % 200) };
            checkout.write(&format!("assets/images/{name}.png"), png::header(1024, 768));
        }
        for index in 0..JAVA_FILES {
            if index < FILES_THAT_NAME_CARDS {
                checkout.write(&PINNING_TEST.replace("0Test", &format!("{index}Test")), pinning_test(index))
            } else {
                checkout.write(
                    &format!("src/main/com/csse3200/game/part{}/Part{index}.java", index % 60),
                    other_class(index),
                )
            }
        }
        checkout
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// Dated like files from yesterday's pull. One that has just been written is always read again.
    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        fs::File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(86_400)).unwrap();
    }
}

fn class(name: &str, fields: &str, method: impl Fn(usize) -> String) -> String {
    let mut text = format!("// Ours.\npackage com.csse3200.game;\n\nclass {name} {{\n{fields}");
    for index in 0.. {
        if text.len() >= JAVA_BYTES {
            break;
        }
        text += &method(index);
    }
    text + "}\n"
}

/// Every one of its methods pins a card.
fn pinning_test(file: usize) -> String {
    let fields = "  private final CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());\n";
    class(&format!("Nettle{file}Test"), fields, |method| {
        let card = (file + method) % PICTURES;
        format!(
            r#"
  @Test
  void loads{method}() {{
    CardConfig card = library.getCard("nettle_{card}").orElseThrow();
    assertAll(
        () -> assertEquals("Nettle {card}", card.name),
        () -> assertEquals(1, card.cost),
        () -> assertEquals(EffectType.POISON, card.effects[1].type),
        () -> assertEquals(2, card.effects[1].duration));
  }}
"#
        )
    })
}

fn other_class(file: usize) -> String {
    class(&format!("Part{file}"), "  private int steps;\n", |method| {
        format!(
            r#"
  /** Moves on by some steps, unless that is too far. */
  int advance{method}(int more) {{
    if (steps + more > {method}) {{
      throw new IllegalStateException("too far: " + more);
    }}
    return steps += more;
  }}
"#
        )
    })
}
