//! `cards-lsp setup`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::cards_file::Access;
use super::files::{from_working_folder, name_of};
use super::selection::OneFile;
use super::terminal::{counted, note, status};
use crate::git::{DriverFile, HOOK_LINE, Hook, Repository, set_up_driver, set_up_hook};
use crate::process::Cancellation;

pub fn run(file: &OneFile) -> Result<ExitCode> {
    let file = file.open(Access::Read)?;
    let cards = file.path_in_git()?;
    let repository = Repository::of(cards, &Cancellation::default())?;
    let program = std::env::current_exe().context("cannot tell where this program is")?;

    let hook = set_up_hook(&repository, &program)?;
    let lists = file.facts.list_files().map(|list| list.path.as_path());
    let driver_files = set_up_driver(&repository, [cards].into_iter().chain(lists))?;
    let own = driver_files.iter().filter(|file| file.other_driver.is_none()).count();
    note(&format!("Git merges the cards and their lists by id, in {}.", counted(own, "file")));
    for DriverFile { name, other_driver } in &driver_files {
        if let Some(other) = other_driver {
            note(&format!("Left {name} alone, since its `merge` attribute is already {other}."));
        }
    }
    // Last, so that nothing seems to belong to the line that it may end with.
    note(&match &hook {
        Hook::Ours => "The pre-commit hook checks the cards.".into(),
        Hook::LeftAlone(path) => format!(
            "Left {} alone, since it is another hook or a shared one. To check the cards, add this line near its top: {HOOK_LINE}",
            name_of(&from_working_folder(path))
        ),
    });
    Ok(status(matches!(hook, Hook::LeftAlone(_)) || own < driver_files.len()))
}
