//! Sets up one clone: the hooks, the merge driver, and where they find our program.

use std::path::Path;

use anyhow::{Context, Result};

use super::commit_hook::{HOOK_LINE, HOOK_NAMES, Hook, HookState, set_up_hook};
use super::merge_driver::{DriverFile, set_up_driver};
use crate::cards::facts::Facts;
use crate::cards::model::{counted, list};
use crate::system::files::read_file;
use crate::system::git::Repository;
use crate::system::process::Cancellation;
use crate::workflow::merge::merged_files;

/// The hooks and the driver look the program up under this key, since an editor's git may lack a terminal's PATH.
const PROGRAM_KEY: &str = "cards-lsp.program";

pub struct CloneSetup {
    hooks: Vec<Hook>,
    driver_files: Vec<DriverFile>,
}

pub fn set_up(cards: &Path, facts: &Facts, program: &Path, cancellation: &Cancellation) -> Result<CloneSetup> {
    let repository = Repository::of(cards, cancellation)?;
    let program = dunce::simplified(program).to_str().context("the program's path is not Unicode")?;
    repository.output(&["config", PROGRAM_KEY, &program.replace(std::path::MAIN_SEPARATOR, "/")])?;
    let hooks = HOOK_NAMES.iter().map(|name| set_up_hook(&repository, name)).collect::<Result<Vec<Hook>>>()?;
    let text = read_file(cards).with_context(|| format!("cannot read {}", cards.display()))?.text;
    let lists = merged_files(&text, facts).map(|list| list.path.as_path());
    Ok(CloneSetup { hooks, driver_files: set_up_driver(&repository, [cards].into_iter().chain(lists))? })
}

pub fn is_set_up(repository: &Repository) -> bool {
    repository.output(&["config", PROGRAM_KEY]).is_ok()
}

impl CloneSetup {
    /// False if someone else's hook or driver is in the way, so that the author has something left to do.
    pub fn is_complete(&self) -> bool {
        self.hooks.iter().all(|hook| hook.state == HookState::Works)
            && self.driver_files.iter().all(|file| file.other_driver.is_none())
    }

    /// What works now and what is left to do. `name_of` says how a hook's path is written.
    pub fn report(&self, name_of: impl Fn(&Path) -> String) -> Vec<String> {
        let own = self.driver_files.iter().filter(|file| file.other_driver.is_none()).count();
        let mut lines = vec![format!("Git merges the cards and their lists by id, in {}.", counted(own, "file"))];
        for DriverFile { name, other_driver } in &self.driver_files {
            if let Some(other) = other_driver {
                lines.push(format!("Left {name} alone, since its `merge` attribute is already {other}."));
            }
        }
        let mut lacking = Vec::new();
        for (hook, name) in self.hooks.iter().zip(HOOK_NAMES) {
            let path = name_of(&hook.path);
            match hook.state {
                HookState::Works => lines.push(format!("The {name} hook checks the cards.")),
                HookState::NotExecutable => {
                    lines.push(format!("Git does not run the {name} hook, since it is not executable. See {path}."));
                }
                HookState::LacksOurLine => lacking.push(path),
            }
        }
        // This message comes last, because it ends with a line to copy.
        if !lacking.is_empty() {
            let (paths, each) = (list(&lacking, "and"), if lacking.len() == 1 { "it" } else { "each" });
            lines.push(format!(
                "Left {paths} alone, since {each} is another hook or a shared one. To check the cards, add this line near its top: {HOOK_LINE}"
            ));
        }
        lines
    }
}
