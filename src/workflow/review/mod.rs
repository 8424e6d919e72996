//! Output for a team's review: the report, the changes, the list and the catalogue.

mod balance_change;
mod catalogue;
mod changes;
mod changes_text;
mod listing;
mod report;
mod table;

pub use catalogue::{Catalogue, empty_page};
pub use changes::{Comparison, changed_ids};
pub use listing::{CardFilter, listed_cards};
pub use report::report;
pub use table::{list_as_csv, list_as_markdown};
