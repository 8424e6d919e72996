//! `cards-lsp merge`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use super::files::{display_path, display_relative, write};
use super::input_file::{Access, InputFile, SaveEncoding};
use super::selection::FileArgument;
use super::terminal::{note, status};
use crate::cards::change::Change;
use crate::cards::model::counted;
use crate::cards::syntax::{Decoded, Edit, Span};
use crate::system::files::{Replacement, read_file};
use crate::system::git::Repository;
use crate::system::process::Cancellation;
use crate::workflow::merge::{HandEdits, Markers, MergePlan, Versions, markers_in, merge_any};

#[derive(clap::Args)]
pub struct MergeArguments {
    #[command(flatten)]
    file: FileArgument,
    /// Serve as a git merge driver, given %O %A %B: write the merge of these files to OURS
    #[arg(long, num_args = 3, value_names = ["BASE", "OURS", "THEIRS"], conflicts_with = "path", action = clap::ArgAction::Set)]
    driver: Vec<PathBuf>,
    /// For the driver, git's %L: how many signs a conflict marker has
    #[arg(long, value_name = "SIZE", requires = "driver", value_parser = clap::value_parser!(u16).range(1..))]
    marker_size: Option<u16>,
    /// For the driver, git's %S %X %Y: what the markers call the three versions
    #[arg(long, num_args = 3, value_names = ["BASE", "OURS", "THEIRS"], requires = "driver", allow_hyphen_values = true, action = clap::ArgAction::Set)]
    labels: Vec<String>,
}

pub fn run(arguments: &MergeArguments) -> Result<ExitCode> {
    match &arguments.driver[..] {
        [base, ours, theirs] => run_driver(Versions { base, ours, theirs }, arguments),
        _ => merge(&arguments.file.open(Access::Merge)?),
    }
}

fn merge(file: &InputFile) -> Result<ExitCode> {
    let plan = MergePlan::of(file.path_in_git()?, &file.text, &file.facts, HandEdits::Keep, &Cancellation::default())?;
    if plan.files.is_empty() {
        note("Nothing to merge: git has no conflict in the cards, the pool, or the tests' sets of ids and cases");
        if plan.other_conflicts > 0 {
            let files = counted(plan.other_conflicts, "other file");
            note(&format!("Git has conflicts in {files}; keep the lines that you want there, and delete the markers"));
        }
        return Ok(ExitCode::SUCCESS);
    }
    file.ensure_not_utf16()?;
    let conflicts = plan.conflicts();
    let edits = plan.cards.map(|merged| Edit::replace(Span::new(0, file.text.len()), merged)).into_iter().collect();
    let text = file.apply(file.prepare_write(&Change { edits, intents: plan.intents }, SaveEncoding::Unchanged)?)?.text;
    for merged in &plan.files {
        let name = display_relative(&merged.path);
        note(&match merged.conflicts {
            None => format!("Left {name} alone: one side has deleted it"),
            Some(0) => format!("Merged {name}"),
            Some(count) => format!("Merged {name}, except for {}", counted(count, "conflict")),
        });
    }
    plan.advice.into_iter().for_each(note);
    if plan.other_conflicts > 0 {
        note(&format!("Git has conflicts in {} too", counted(plan.other_conflicts, "other file")));
    }
    if conflicts == 0 {
        // Two changes that are each right can be wrong together, as when both sides add one to the count of cards.
        let errors = file.with_text(text).count_errors();
        note(&match counted(errors, "error") {
            _ if errors == 0 => "Nothing is staged; look over the result, then `git add` it".into(),
            errors => format!("Nothing is staged. The result has {errors}; run `cards-lsp check` before `git add`"),
        });
    }
    Ok(status(conflicts > 0))
}

fn run_driver(paths: Versions<&PathBuf>, arguments: &MergeArguments) -> Result<ExitCode> {
    let files = paths.try_map(|path, version| {
        read_version(path).with_context(|| format!("cannot read {version}, {}", display_path(path)))
    })?;
    let texts = files.as_ref().map(|file| file.text.as_str());
    let mut merged = merge_any(texts, &Markers::default()).context("cannot merge")?;
    // Asking git about its markers takes longer than most merges, so that is done only for a conflict.
    if merged.conflicts > 0 {
        merged = merge_any(texts, &markers(arguments)).context("cannot merge")?;
    }
    let mark = files.as_ref().map(|file| file.encoding.byte_order_mark()).latest();
    let old = format!("{}{}", files.ours.encoding.byte_order_mark(), files.ours.text);
    write(&[Replacement { path: paths.ours.clone(), old, new: format!("{mark}{}", merged.text) }], &[])?;
    merged.advice.into_iter().for_each(note);
    Ok(status(merged.conflicts > 0))
}

/// Git runs a driver at the top of the repository. Before version 2.44 it leaves `%S %X %Y` as they are.
fn markers(arguments: &MergeArguments) -> Markers {
    let repository = Repository::of(Path::new("."), &Cancellation::default());
    let mut markers = repository.and_then(|repository| markers_in(&repository, None)).unwrap_or_default();
    markers.size = arguments.marker_size.map_or(markers.size, usize::from);
    if let [base, ours, theirs] = &arguments.labels[..]
        && ours != "%X"
    {
        markers.labels = Versions { base, ours, theirs }.map(String::from);
    }
    markers
}

fn read_version(path: &Path) -> Result<Decoded> {
    let file = read_file(path)?;
    if !file.encoding.is_utf8() {
        bail!("it is not saved as UTF-8");
    }
    Ok(file)
}
