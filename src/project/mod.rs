//! Where a checkout's files are, and the facts that are drawn from them.

mod enums;
mod expectations;
mod facts;
mod game_rules;
mod id_lists;
mod list_reader;
mod loader;
mod locations;
mod project_files;
mod source_index;
mod sources;
mod test_classes;
mod vocabulary;

pub use expectations::{Expectations, InFile};
#[cfg(test)]
pub use facts::GameRules;
pub use facts::{Definition, Facts, TARGET_METHOD};
pub use id_lists::{IdList, JavaFormatter, ListKind, POOL_KEY, as_json_array};
pub use loader::Project;
pub use locations::{CARDS_FILE, POOL_FILE, is_the_games_place, usual_file_names};
pub use source_index::{SavedSources, index_file};
pub use sources::IndexedFile;
pub use test_classes::TestClasses;
