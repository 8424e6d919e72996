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
mod test_classes;
mod vocabulary;

pub use expectations::{Expectations, InFile};
pub use facts::Facts;
#[cfg(test)]
pub use game_rules::GameRules;
pub use id_lists::{FileFaults, IdList, ListFault, ListKind, POOL_KEY};
pub use loader::Project;
pub use locations::{CARDS_FILE, POOL_FILE, is_the_games_place, usual_file_names};
pub use source_index::SavedSources;
pub use test_classes::TestClasses;
pub use vocabulary::Definition;
