//! The language server. Only this module knows the protocol and its UTF-16 positions.

mod actions;
mod backend;
mod capabilities;
mod commands;
mod companions;
mod completion;
mod connection;
mod diagnostics;
mod edits;
mod frames;
mod merging;
mod navigation;
mod offers;
mod outbox;
mod parent;
mod positions;
mod reading;
mod registration;
mod rename;
mod review;
mod state;
mod support;
mod uri;
mod view;
mod workspace_edit;

pub use connection::serve;
