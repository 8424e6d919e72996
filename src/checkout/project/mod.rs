//! Where a checkout's files are, and the facts that are drawn from them.

mod enums;
mod game_rules;
mod list_reader;
mod loader;
mod locations;
mod project_files;
mod source_index;
mod test_classes;
mod vocabulary;

pub use loader::Project;
pub use locations::{CARDS_FILE, POOL_FILE, is_game_cards_path, usual_file_names};
pub use source_index::{SavedSources, index_file};
pub use test_classes::TestClasses;
