//! Reads the game's Java into plain facts, and edits it as google-java-format would lay it out.
//!
//! Everything starts from a [`JavaFile`], which is parsed at most once. Two of its methods say where a test's expected
//! value is written: `test_facts` by evaluating the source, and `expected_literals` from the stack of a failed run.

mod card_sources;
mod csv_source;
mod eval;
mod exhaustive_switch;
mod expected;
mod file;
mod id_calls;
mod imports;
mod junit;
mod layout;
mod members;
mod node;
mod scan;
mod switches;
mod test_methods;
mod validator;

#[cfg(test)]
mod tests;

pub use card_sources::IdMeaning;
pub use csv_source::cells_holding;
pub use expected::{CallSite, ExpectedLiteral, expected_literals};
pub use file::JavaFile;
pub use id_calls::{IdCall, may_list_ids};
pub use imports::{lost_imports, unused_imports};
pub use junit::DECK_FACTORY;
pub use layout::GoogleJavaFormat;
pub use members::{Declaration, Member, PENDING_SET};
pub use scan::{literal_at, literals, literals_of};
pub use switches::{Case, Switch};
pub use test_methods::TestMethod;
pub use validator::TargetRule;
