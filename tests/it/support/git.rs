//! Real git, in a temporary folder.

use std::process::Command;

use super::{Folder, Run};

impl Folder {
    pub fn try_git(&self, arguments: &[&str]) -> Run {
        let settings =
            ["user.name=test", "user.email=test@example.invalid", "core.editor=true", "maintenance.auto=false"];
        self.run_command(
            Command::new("git").args(settings.iter().flat_map(|setting| ["-c", setting])).args(arguments),
            "",
        )
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let run = self.try_git(arguments);
        assert_eq!(run.status, 0, "git {arguments:?}: {}{}", run.stdout, run.stderr);
        run.stdout
    }

    /// Makes it a repository, whose branch `main` has the files.
    pub fn committed(self) -> Self {
        self.git(&["init", "--quiet", "--initial-branch=main", "--template="]);
        self.commit();
        self
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Change"]);
    }

    /// Commits one change on a new branch `theirs`, and then one on `main`.
    pub fn diverge(&self, ours: impl FnOnce(&Self), theirs: impl FnOnce(&Self)) {
        self.git(&["checkout", "--quiet", "-b", "theirs"]);
        theirs(self);
        self.commit();
        self.git(&["checkout", "--quiet", "main"]);
        ours(self);
        self.commit();
    }
}
