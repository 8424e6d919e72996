//! `cards-lsp setup`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::files::display_relative;
use super::input_file::Access;
use super::selection::FileArgument;
use super::terminal::{note, status};
use crate::system::process::Cancellation;
use crate::workflow::hooks::set_up;

pub fn run(file: &FileArgument) -> Result<ExitCode> {
    let file = file.open(Access::Read)?;
    let program = std::env::current_exe().context("cannot tell where this program is")?;
    let setup = set_up(file.path_in_git()?, &file.facts, &program, &Cancellation::default())?;
    for line in setup.report(display_relative) {
        note(&line);
    }
    Ok(status(!setup.is_complete()))
}
