//! Experiments: runs of the tests on cards or test sources that are not the author's, with soft assertions.

use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::events::{Check, RunRecord};
use super::jvm::{Jvm, RunContext, RunRequest};
use super::mirror::{Mirror, assets_folder};
use crate::game_tests::build::class_files::{has_string, soften_assertions};
use crate::game_tests::build::javac::compile;

/// What is kept from one request to the next. The JVM comes first, so that it is gone before its folder is.
#[derive(Default)]
pub struct LabEquipment {
    jvm: Jvm,
    mirror: Option<Mirror>,
}

pub struct Lab<'l> {
    pub context: RunContext<'l>,
    jvm: &'l mut Jvm,
    mirror: &'l Mirror,
    /// Copies of the game's test classes, with soft assertions.
    soft_classes: TempDir,
}

/// Test classes that were compiled from other text than the author's.
pub struct TrialClasses(TempDir);

impl<'l> Lab<'l> {
    pub fn open(equipment: &'l mut LabEquipment, context: RunContext<'l>) -> Result<Self> {
        if !equipment.mirror.as_ref().is_some_and(Mirror::is_current) {
            *equipment = LabEquipment::default();
        }
        let mirror = match equipment.mirror.take() {
            Some(mirror) => mirror,
            None => Mirror::new(&context.wrapper.root, context.cards).context("cannot mirror the assets")?,
        };
        let soft_classes = tempfile::tempdir().context("cannot make a temporary folder")?;
        for folder in &context.build.test_class_folders {
            soften_assertions(folder, soft_classes.path())?;
        }
        Ok(Self { context, jvm: &mut equipment.jvm, mirror: equipment.mirror.insert(mirror), soft_classes })
    }

    /// Runs the test classes as if the cards file had this text.
    pub fn run(&mut self, cards: &str, classes: &[String], trial: Option<&TrialClasses>) -> Result<RunRecord> {
        let (build, root) = (self.context.build, &self.context.wrapper.root);
        self.mirror.set_cards(cards)?;
        let trial = trial.map(|TrialClasses(folder)| folder.path().to_owned());
        let mut overrides: Vec<PathBuf> = trial.into_iter().chain([self.soft_classes.path().to_owned()]).collect();

        // A game may also find its cards as a resource, or by a path in a flag. Those must lead to the mirror too.
        let assets = assets_folder(root, self.context.cards);
        let (real, mirrored) = (assets.display().to_string(), self.mirror.path_of(assets));
        let as_resource = self.context.cards.strip_prefix(assets)?;
        overrides
            .extend(build.class_path.iter().any(|entry| entry.join(as_resource).exists()).then(|| mirrored.clone()));
        let in_mirror = |flag: &String| flag.replace(&real, &mirrored.display().to_string());
        let jvm_arguments: Vec<String> = build.jvm_arguments.iter().map(in_mirror).collect();

        let working_folder = &self.mirror.path_of(&build.working_folder);
        let request = RunRequest { classes, overrides: &overrides, working_folder, jvm_arguments: &jvm_arguments };
        self.jvm.run(self.context, &request)
    }

    /// Whether a failure's message, or its test class, has this id.
    pub fn names_card(&self, failure: &Check, id: &str) -> bool {
        let class = self.context.build.test_classes.iter().find(|class| class.name == failure.test.class);
        failure.message.as_ref().is_some_and(|message| message.contains(id))
            || class.is_some_and(|class| has_string(&class.file, id))
    }

    /// Each source comes with its file's name. `None` if they do not compile.
    pub fn compile(&self, sources: &[(&str, &str)]) -> Result<Option<TrialClasses>> {
        let (build, folder) = (self.context.build, tempfile::tempdir().context("cannot make a temporary folder")?);
        // JUnit's annotations are missing from the class path of a run, which gives warnings.
        let options: Vec<String> =
            build.compiler_arguments.iter().filter(|option| *option != "-Werror").cloned().collect();
        if let Err(error) =
            compile(build, sources, &build.class_path, &options, folder.path(), self.context.cancellation)?
        {
            tracing::info!("a trial copy of a test does not compile: {error}");
            return Ok(None);
        }
        soften_assertions(folder.path(), folder.path())?;
        Ok(Some(TrialClasses(folder)))
    }
}
