//! Reads the game's enums, config classes and validator into the vocabulary.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::locations::{CLASSES, EFFECT_ENUM, ENUMS, VALIDATOR};
use super::project_files::ProjectFiles;
use super::vocabulary::{apply_class, apply_enum, effect_mut};
use crate::cards::facts::{EnumDefinition, Facts, TARGET_METHOD};
use crate::cards::model::{DurationRule, EffectKind, EnumKind, Targets};
use crate::cards::syntax::SourceFile;
use crate::checkout::java::{Declaration, JavaFile, Member, TargetRule};
use crate::system::files::{Memo, ReadError, ReadResult, join};

const MAX_ANCESTORS: usize = 8;

#[derive(Default)]
pub struct JavaTypeReader {
    parsed: Memo<Option<Arc<Declaration>>>,
    /// The last version of each file that could be parsed. It is used while the file is broken, so that typing in an
    /// enum does not flag every card. It is dropped when the file is deleted.
    last_good: HashMap<PathBuf, (Arc<SourceFile>, Arc<Declaration>)>,
    validator: Option<ValidatorRun>,
}

/// The last run of the validator's method, and what it was given.
struct ValidatorRun {
    file: Arc<SourceFile>,
    effects: Vec<(String, bool)>,
    targets: Vec<String>,
    rule: Option<TargetRule>,
}

impl JavaTypeReader {
    pub fn read(&mut self, folder: &Path, files: &mut ProjectFiles, facts: &mut Facts) {
        for (category, name) in ENUMS {
            let path = join(folder, name);
            let fault = self.update(&path, files.text(&path), facts);
            let Some((file, declared)) = self.last_good.get(&path) else {
                let origin = format!("{}, as {name} {}", facts.vocabulary.origin(category), fault.unwrap_or_default());
                facts.vocabulary.set_terms(category, facts.vocabulary.terms(category).to_vec(), origin);
                continue;
            };
            let origin = fault.map_or(name.into(), |fault| format!("the last good {name}, which now {fault}"));
            apply_enum(&mut facts.vocabulary, category, &declared.members, origin);
            let define = |constant: &Member| EnumDefinition {
                category,
                name: constant.name.clone(),
                file: Arc::clone(file),
                span: constant.span,
            };
            facts.definitions.extend(declared.members.iter().map(define));
        }
        self.read_validator(folder, files, facts);
        for (shape, name) in CLASSES {
            if let Some(fields) = self.fields(&join(folder, name), files, facts) {
                apply_class(&mut facts.vocabulary, shape, &fields);
            }
        }
    }

    /// Takes each effect's targets from the validator, if there is one.
    fn read_validator(&mut self, folder: &Path, files: &mut ProjectFiles, facts: &mut Facts) {
        let path = folder.join(VALIDATOR);
        let source = files.text(&path);
        if source == Err(ReadError::Missing) {
            return;
        }
        let vocabulary = &mut facts.vocabulary;
        let effects: Vec<(String, bool)> =
            vocabulary.effects().map(|kind| (kind.name.clone(), self.uses_duration(folder, kind))).collect();
        let targets: Vec<String> = vocabulary.names(EnumKind::Target).map(String::from).collect();
        let is_current =
            |run: &ValidatorRun| Ok(&run.file) == source.as_ref() && run.effects == effects && run.targets == targets;
        if !self.validator.as_ref().is_some_and(is_current) {
            let run = |file: Arc<SourceFile>| (JavaFile::new(&file.text).target_rule(&effects, &targets), file);
            self.validator = source.ok().map(run).map(|(rule, file)| ValidatorRun { file, effects, targets, rule });
        }
        let Some(ValidatorRun { file, effects, rule: Some(rule), .. }) = &self.validator else {
            let warning = format!("{TARGET_METHOD} in {} cannot be read; using the built-in targets", path.display());
            return facts.warnings.push(warning);
        };
        for ((effect, _), refused) in effects.iter().zip(&rule.refused_targets) {
            effect_mut(vocabulary, effect).targets = Targets::AllBut(refused.clone());
        }
        facts.target_method = Some((Arc::clone(file), rule.span));
    }

    /// Whether the enum says that the effect lasts, as the `true` in `POISON(true)` does.
    fn uses_duration(&self, folder: &Path, kind: &EffectKind) -> bool {
        let mut constants =
            self.last_good.get(&folder.join(EFFECT_ENUM)).into_iter().flat_map(|(_, declared)| &declared.members);
        let constant = constants.find(|constant| constant.name == kind.name);
        constant.and_then(|constant| constant.detail.parse().ok()).unwrap_or(kind.duration == DurationRule::Required)
    }

    /// A class's fields, after those that it inherits. The parent must be in the same folder or the one above.
    fn fields(&mut self, class: &Path, files: &mut ProjectFiles, facts: &mut Facts) -> Option<Vec<Member>> {
        let (mut path, mut fields) = (class.to_owned(), Vec::new());
        for _ in 0..=MAX_ANCESTORS {
            self.update(&path, files.text(&path), facts);
            let (_, declared) = self.last_good.get(&path)?;
            let inherited =
                declared.members.iter().filter(|field| fields.iter().all(|own: &Member| own.name != field.name));
            fields = inherited.chain(&fields).cloned().collect();
            let Some(parent) = declared.parent.as_ref().filter(|parent| *parent != "Object") else {
                return Some(fields);
            };
            let mut places = class.ancestors().skip(1).take(2).map(|folder| folder.join(format!("{parent}.java")));
            let Some(found) = places.find(|place| files.text(place) != Err(ReadError::Missing)) else { break };
            path = found;
        }
        facts
            .warnings
            .push(format!("{} extends a class that is not beside it; using the built-in keys", class.display()));
        None
    }

    /// Brings the last good reading of a file up to date, or says what is wrong with the file.
    fn update(&mut self, path: &Path, source: ReadResult, facts: &mut Facts) -> Option<&'static str> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let fault = match source {
            Err(ReadError::Missing) => {
                self.last_good.remove(path);
                return Some("is missing");
            }
            Err(ReadError::Failed(_)) => "cannot be read",
            Ok(file) => match self.parsed.get(&file, || JavaFile::new(&file.text).declaration(&name).map(Arc::new)) {
                Some(declared) => {
                    self.last_good.insert(path.to_owned(), (file, declared));
                    return None;
                }
                None => "cannot be parsed",
            },
        };
        let fallback = if self.last_good.contains_key(path) { "its last good" } else { "the built-in" };
        facts.warnings.push(format!("{} {fault}; using {fallback} list", path.display()));
        Some(fault)
    }
}
