//! Everything that a card is checked against, as plain data. `checkout` reads it from the game's files.

mod all;
mod artwork;
mod expectations;
mod id_list;
mod java_text;
mod java_value;
mod sources;
mod test_facts;

pub use all::{EnforcingTests, EnumDefinition, Facts, GameRules, MaxEnergy, TARGET_METHOD};
pub use artwork::{Artwork, ArtworkLookup, stem, why_unportable};
pub use expectations::{Expectations, TestFact};
pub use id_list::{IdList, JavaFormatter, ListKind, POOL_KEY, as_json_array};
pub use java_text::{TEXT_BLOCK_QUOTES, simple_name, unquote};
pub use java_value::{ENUMS, JavaValue};
pub use sources::{IndexedFile, IndexedFiles, SavedFiles, SourceIndex};
pub use test_facts::{
    EffectRead, ExhaustiveSwitch, FieldAssertion, FieldPath, FileFaults, IdSet, ListFault, Literal, TestFacts,
};
