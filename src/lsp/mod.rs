//! The language server. Only this module knows the protocol and its UTF-16 positions.

mod backend;
mod capabilities;
mod cards_file;
mod jobs;
mod last_commit;
mod methods;
mod note_list;
mod notes;
mod outbox;
mod registration;
mod related_files;
mod state;
mod status;
mod support;
mod test_runs;
mod view;

pub use transport::connection::serve;

/// Messages in and out of the process.
mod transport {
    pub mod connection;
    pub mod frames;
    pub mod parent;
}

/// One file for each kind of request.
mod handlers {
    pub mod accept_results;
    pub mod apply_edit;
    pub mod card_commands;
    pub mod code_actions;
    pub mod code_lenses;
    pub mod commands;
    pub mod completion;
    pub mod display;
    pub mod merge;
    pub mod navigation;
    pub mod project_commands;
    pub mod rename;
    pub mod review;
    pub mod run_tests;
    pub mod test_controls;
    pub mod undo_accept;
}

/// Our own types to the protocol's, and back.
mod convert {
    pub mod code_action;
    pub mod commands;
    pub mod diagnostics;
    pub mod positions;
    pub mod uri;
    pub mod workspace_edit;
}
