//! Experiments: runs on cards or Java that are not the author's. They never give a verdict.
//!
//! The experiments of one request share a JVM, which is several times quicker than one for each. The game and its
//! libraries are loaded anew for each run.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::RunContext;
use super::events::RunRecord;
use super::jvm::{Jvm, RunRequest, Spare};
use super::launch::Launch;
use super::mirror::Mirror;
use super::watch::RanOn;
use crate::game_tests::build::javac::compile;
use crate::process::Scratch;

/// What is kept from one request to the next. The JVM comes first, so that it is gone before its folder is given up.
#[derive(Default)]
pub struct LabEquipment {
    spare: Spare,
    mirror: Option<Mirror>,
}

/// It does nothing until its first run.
pub struct Lab<'l> {
    pub context: RunContext<'l>,
    equipment: &'l mut LabEquipment,
    jvm: Option<Jvm>,
    strict_tests: Vec<String>,
}

/// Classes that were compiled from other text than the author's.
pub struct TrialClasses(Scratch);

impl LabEquipment {
    fn mirror(&mut self, context: RunContext<'_>) -> Result<&Mirror> {
        let mirror = match self.mirror.take() {
            Some(mirror) => mirror,
            None => Mirror::claim(context).context("cannot make a folder for experiments")?,
        };
        Ok(self.mirror.insert(mirror))
    }
}

impl<'l> Lab<'l> {
    pub fn new(equipment: &'l mut LabEquipment, context: RunContext<'l>) -> Self {
        Self { context, equipment, jvm: None, strict_tests: Vec::new() }
    }

    /// Starts a JVM for the next experiments, in place of the one that has been used.
    pub fn prepare(&mut self) {
        self.jvm = None;
        let launch =
            self.equipment.mirror(self.context).and_then(|mirror| Launch::for_experiments(self.context, mirror));
        // If that has failed, the experiment that needs it will say why.
        if let Ok(launch) = launch {
            self.equipment.spare.prepare(self.context, launch);
        }
    }

    /// Runs the test classes as if the cards file had this text.
    pub fn run(&mut self, cards: &str, classes: &[String], trials: &[&TrialClasses]) -> Result<RunRecord> {
        loop {
            let error = match self.run_once(cards, classes, trials) {
                Ok(record) => return Ok(record),
                Err(error) => error,
            };
            let Some(RanOn(test)) = error.downcast_ref() else { return Err(error) };
            let name = format!("{}.{}", test.class, test.method);
            if self.strict_tests.contains(&name) {
                return Err(error);
            }
            self.strict_tests.push(name);
        }
    }

    fn run_once(&mut self, cards: &str, classes: &[String], trials: &[&TrialClasses]) -> Result<RunRecord> {
        let context = self.context;
        let mut jvm = match self.jvm.take() {
            Some(jvm) => jvm,
            None => {
                let mirror = self.equipment.mirror(context)?;
                mirror.refresh(context.build).context("cannot copy the game's files for experiments")?;
                let launch = Launch::for_experiments(context, mirror)?;
                self.equipment.spare.take(context, launch)?
            }
        };
        let mirror = self.equipment.mirror(context)?;
        mirror.set_cards(cards)?;
        let mut overrides: Vec<PathBuf> = trials.iter().map(|trial| trial.0.path().to_owned()).collect();
        overrides.extend(mirror.resource_folder(context.build));
        let title = "Trying other cards";
        let request = RunRequest { classes, overrides: &overrides, strict_tests: &self.strict_tests, title };
        let record = jvm.run(context, request)?;
        self.jvm = Some(jvm);
        Ok(record)
    }

    /// Each source comes with its file's name. `None` if they do not compile.
    pub fn compile(&self, sources: &[(String, String)]) -> Result<Option<TrialClasses>> {
        let (build, control, folder) = (self.context.build, self.context.control, Scratch::new()?);
        control.progress.say("Compiling a trial copy");
        // JUnit's annotations are missing from the class path of a run, which gives warnings.
        let options: Vec<String> =
            build.compiler_arguments.iter().filter(|option| *option != "-Werror").cloned().collect();
        let sources: Vec<(&str, &str)> = sources.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        let compiled = compile(build, &sources, &build.class_path, &options, folder.path(), &control.cancellation)?;
        let compiled = compiled.inspect_err(|error| tracing::info!("a trial copy does not compile: {error}"));
        Ok(compiled.ok().map(|()| TrialClasses(folder)))
    }
}
