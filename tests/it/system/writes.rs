//! Writes that meet other writers, other owners and Ctrl-C.

use crate::support::{Folder, card, file, upgraded_card};

#[test]
fn scaffolds_that_run_at_once_all_land() {
    let ids: Vec<String> = (0..12).map(|index| format!("card_{index}")).collect();
    let folder = Folder::with_cards(file(&ids.iter().map(|id| card(id)).collect::<Vec<_>>()));
    std::thread::scope(|scope| {
        for id in &ids {
            scope.spawn(|| assert_eq!(folder.run(&["scaffold", "--card", id]).status, 0));
        }
    });
    assert_eq!(folder.read("cards.json"), file(&ids.iter().map(|id| upgraded_card(id)).collect::<Vec<_>>()));
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    use super::*;
    use crate::support::{BINARY, clean};

    const NOBODY: u32 = 65534;

    /// The program for a user other than root, who owns nothing in the folder if the tests run as root.
    fn unprivileged(folder: &Folder) -> Command {
        fs::set_permissions(folder.path(""), Permissions::from_mode(0o777)).unwrap();
        if !rustix::process::geteuid().is_root() {
            return Command::new(BINARY);
        }
        // Another process copies it: a file that this one has open for writing could not be run.
        assert!(Command::new("cp").arg(BINARY).arg(folder.path("program")).status().unwrap().success());
        let mut command = Command::new(folder.path("program"));
        command.uid(NOBODY).gid(NOBODY);
        command
    }

    fn set_mode(folder: &Folder, name: &str, mode: u32) {
        fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
    }

    #[test]
    fn the_owner_and_other_names_stay() {
        let folder = Folder::with_cards(file(&[card("reed_shield")]));
        let owner = || fs::metadata(folder.path("cards.json")).map(|file| (file.uid(), file.gid())).unwrap();
        if rustix::process::geteuid().is_root() {
            chown(folder.path("cards.json"), Some(4321), Some(4321)).unwrap();
        }
        let before = owner();
        folder.run(&["scaffold"]);
        assert_eq!((folder.read("cards.json"), owner()), (clean(), before));

        folder.write("cards.json", file(&[card("reed_shield")]));
        set_mode(&folder, "cards.json", 0o666);
        fs::hard_link(folder.path("cards.json"), folder.path("twin.json")).unwrap();
        assert_eq!(folder.run_command(unprivileged(&folder).arg("scaffold"), "").status, 0);
        assert_eq!((folder.read("twin.json"), owner()), (clean(), before));
    }

    #[test]
    fn a_file_that_only_others_may_write_is_left_alone() {
        let folder = Folder::with_cards(file(&[card("a")]));
        set_mode(&folder, "cards.json", 0o464);
        let run = folder.run_command(unprivileged(&folder).arg("scaffold"), "");
        assert!(run.status == 2 && run.stderr.contains("Permission denied"), "{}", run.stderr);
        assert_eq!(folder.read("cards.json"), file(&[card("a")]));
    }

    #[test]
    fn the_search_goes_on_past_an_unreadable_folder() {
        let folder = Folder::new();
        folder.write("a/cards.json", clean());
        folder.write("b/cards.json", "{}");
        set_mode(&folder, "a", 0);
        let run = folder.run_command(unprivileged(&folder).arg("check"), "");
        set_mode(&folder, "a", 0o755);
        assert!(
            run.status == 1 && run.stdout.contains("b/cards.json") && run.stderr.contains("not searched"),
            "{}",
            run.stderr
        );
    }

    #[test]
    fn an_interrupted_write_leaves_no_draft() {
        let padded = |text: String| text + &" ".repeat(20 << 20);
        let folder = Folder::with_cards(padded(file(&[card("reed_shield")])));
        let mut child =
            Command::new(BINARY).arg("scaffold").current_dir(folder.path("")).stderr(Stdio::null()).spawn().unwrap();
        let files = || fs::read_dir(folder.path("")).unwrap().count();
        while child.try_wait().unwrap().is_none() {
            if files() > 1 {
                rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::INT)
                    .unwrap();
            }
        }
        assert!(files() == 1 && folder.read("cards.json") == padded(clean()));
    }
}
