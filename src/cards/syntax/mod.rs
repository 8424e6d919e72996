//! Text to a tolerant tree with byte spans, and small edits that follow the file's layout.
//!
//! A file is read as a row of [`Piece`]s: the text before the first card, one piece for each
//! entry of the `cards` array, and the text after the last. A piece depends only on the text
//! from its own start, so any piece can be read again alone.

mod diff;
mod draft;
mod edit;
mod grammar;
mod keys;
mod landmarks;
mod lexer;
mod limits;
mod parser;
mod piece;
mod problem;
mod recovery;
mod scalar;
mod snippet;
mod source_file;
mod span;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub use diff::{edit_between, edits_between, unified_diff, word_edits_between};
pub use draft::Draft;
pub use edit::{Edit, append_entries, apply_edits, insert_entry_before, remove_entry, replace_keeping_comments};
pub use keys::KeyOwners;
pub use lexer::{comment_spans, next_token};
pub use limits::{MAX_DEPTH, MAX_FILE_BYTES, MAX_TREE_VALUES, MAX_VALUES, nesting};
pub use piece::{Piece, PieceReader, PieceRole, read_json, read_tree};
pub use problem::{Problem, ProblemKind};
pub use scalar::is_literal;
pub use snippet::{Snippet, TabStop};
pub use source_file::{Decoded, Encoding, SourceFile, decode, file_name, is_java};
pub use span::Span;
pub use style::{Style, indent_at, line_and_column, line_end_of, line_start, with_line_end};
pub use text::{
    contrasting_excerpts, escape, excerpt, hash, hash_of_lines, printable, quote, source_span, strip_foreign_quotes,
};
pub use tree::{Bracket, Entry, Key, Node, Value};
