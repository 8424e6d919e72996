//! Limits on the input, which bound time and memory.

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The deepest nesting that is read, counting the root.
pub const MAX_DEPTH: usize = 64;
/// The most values in one card. It bounds the memory that one piece can take.
pub const MAX_VALUES: usize = 200_000;
/// The most values in a file that is read as one tree: some 60,000 cards.
pub const MAX_TREE_VALUES: usize = 2_000_000;
