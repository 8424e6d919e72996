//! `cards-lsp setup`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::cards_file::Access;
use super::files::{from_working_folder, name_of};
use super::selection::OneFile;
use super::terminal::{counted, note, status};
use crate::git::{
    DriverFile, HOOK_LINE, HOOK_NAMES, Hook, HookState, Repository, record_program, set_up_driver, set_up_hook,
};
use crate::model::list;
use crate::process::Cancellation;

pub fn run(file: &OneFile) -> Result<ExitCode> {
    let file = file.open(Access::Read)?;
    let cards = file.path_in_git()?;
    let repository = Repository::of(cards, &Cancellation::default())?;
    let program = std::env::current_exe().context("cannot tell where this program is")?;

    record_program(&repository, &program)?;
    let hooks = HOOK_NAMES.iter().map(|name| set_up_hook(&repository, name)).collect::<Result<Vec<Hook>>>()?;
    let lists = file.facts.list_files().map(|list| list.path.as_path());
    let driver_files = set_up_driver(&repository, [cards].into_iter().chain(lists))?;
    let own = driver_files.iter().filter(|file| file.other_driver.is_none()).count();
    note(&format!("Git merges the cards and their lists by id, in {}.", counted(own, "file")));
    for DriverFile { name, other_driver } in &driver_files {
        if let Some(other) = other_driver {
            note(&format!("Left {name} alone, since its `merge` attribute is already {other}."));
        }
    }
    report_hooks(&hooks);
    let runs = |hook: &Hook| matches!(hook.state, HookState::Works | HookState::ChecksWorkingFiles);
    Ok(status(!hooks.iter().all(runs) || own < driver_files.len()))
}

fn report_hooks(hooks: &[Hook]) {
    let mut lacking = Vec::new();
    for (hook, name) in hooks.iter().zip(HOOK_NAMES) {
        let path = name_of(&from_working_folder(&hook.path));
        match hook.state {
            HookState::Works => note(&format!("The {name} hook checks the cards.")),
            HookState::ChecksWorkingFiles => note(&format!(
                "{path} checks the working files, and not the commit. To mend that, add `--staged --quiet` after `check` there."
            )),
            HookState::NotExecutable => {
                note(&format!("Git does not run the {name} hook, since it is not executable. See {path}."));
            }
            HookState::LacksOurLine => lacking.push(path),
        }
    }
    // Last, so that nothing seems to belong to the line that it ends with.
    if !lacking.is_empty() {
        let (paths, each) = (list(&lacking, "and"), if lacking.len() == 1 { "it" } else { "each" });
        note(&format!(
            "Left {paths} alone, since {each} is another hook or a shared one. To check the cards, add this line near its top: {HOOK_LINE}"
        ));
    }
}
