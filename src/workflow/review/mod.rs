//! Output for a team's review: the report, the changes, the list and the catalogue.

mod catalogue;
mod changes;
mod changes_text;
mod listing;
mod report;

pub use catalogue::{Catalogue, empty_page};
pub use changes::{Comparison, changed_ids};
pub use listing::{CardFilter, list_as_csv, list_as_markdown, listed_cards};
pub use report::report;
