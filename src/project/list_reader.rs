//! Reads the four files that list cards by id: the pending upgrades, the pool, the encounters and the shop.

use std::path::PathBuf;
use std::sync::Arc;

use super::facts::Facts;
use super::id_lists::{ENCOUNTER_IDS, FileFaults, IdList, SHOP_IDS, pool_faults};
use super::project_files::ProjectFiles;
use crate::config::Paths;
use crate::files::{Memo, ReadError, SourceFile};
use crate::java::PENDING_SET;

/// Gives `None` if the file cannot be parsed.
type ListParser = fn(&Arc<SourceFile>) -> Option<IdList>;

#[derive(Default)]
pub struct ListReader {
    lists: Memo<Option<Arc<IdList>>>,
    pool_faults: Memo<Arc<FileFaults>>,
}

impl ListReader {
    pub fn read(&mut self, paths: &Paths, files: &mut ProjectFiles<'_>, facts: &mut Facts) {
        // A file that lacks the text `marker` holds no list, and that is no fault: the team may delete the pending set.
        let mut list = |path: &Option<PathBuf>, marker: &str, parse: ListParser| {
            let path = path.as_ref()?;
            let fault = match files.text(path) {
                Err(ReadError::Missing) => return None,
                Err(ReadError::Failed(cause)) => format!("cannot be read ({cause})"),
                Ok(file) if !file.text.contains(marker) => return None,
                Ok(file) => match self.lists.get(&file, || parse(&file).map(Arc::new)) {
                    Some(list) => return Some(list),
                    None => "cannot be parsed".into(),
                },
            };
            facts.warnings.push(format!("{} {fault}; its ids are not checked", path.display()));
            None
        };
        let pending = list(&paths.upgrade_test, PENDING_SET, IdList::pending);
        let pool = list(&paths.pool, "", IdList::pool);
        let encounters = list(&paths.encounters, "", |file| IdList::at_path(file, ENCOUNTER_IDS));
        let shop = list(&paths.shop, "", |file| IdList::at_path(file, SHOP_IDS));
        (facts.pending, facts.pool) = (pending, pool);
        facts.mentions = encounters.into_iter().chain(shop).collect();

        if let Some(Ok(file)) = paths.pool.as_ref().map(|pool| files.text(pool)) {
            let find = || Arc::new(FileFaults { faults: pool_faults(&file), file: Arc::clone(&file) });
            facts.faults.push(self.pool_faults.get(&file, find));
        }
    }
}
