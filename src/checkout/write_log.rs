//! The log of the values that we have written into derived places. The editor and the command line share its file.
//!
//! A lost entry makes a place look like the author's, so the place is left alone. Each line has a checksum, so a
//! damaged entry counts as a lost one.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::cards::change::{LogEntry, LogPlace};
use crate::system::files::{Stamp, append_to_file, write_atomically};

/// After this long, the same value in the same place is more likely the author's choice than ours.
const MAX_AGE: Duration = Duration::from_secs(14 * 24 * 60 * 60);

#[derive(Default)]
pub struct WriteLog {
    /// By card, the oldest first.
    entries: HashMap<String, Vec<LogEntry>>,
    /// `None` without git. The entries then last as long as the process.
    pub path: Option<PathBuf>,
    stamp: Option<Stamp>,
    unsaved: Vec<LogEntry>,
}

/// One card's entries, and those that an update of it would add.
pub struct CardLog<'l> {
    card: &'l str,
    known: &'l [LogEntry],
    pub added: Vec<LogEntry>,
}

impl WriteLog {
    pub fn add(&mut self, entries: &[LogEntry]) {
        entries.iter().for_each(|entry| self.insert(entry.clone()));
        self.unsaved.extend_from_slice(entries);
    }

    /// Appends the new entries to the file, and reads what other processes have appended.
    pub fn sync(&mut self) -> io::Result<()> {
        let Some(path) = self.path.clone() else { return Ok(()) };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let is_recent = |(time, _): &(u64, LogEntry)| now.saturating_sub(*time) < MAX_AGE.as_secs();
        if !self.unsaved.is_empty() {
            let lines: String = self.unsaved.iter().map(|entry| encode(now, entry)).collect();
            append_to_file(&path, &lines)?;
            self.unsaved.clear();
        }
        if self.stamp.as_ref().is_none_or(|stamp| stamp.is_outdated(&path)) {
            self.stamp = Some(Stamp::of(&path));
            let bytes = fs::read(&path).unwrap_or_default();
            let lines = String::from_utf8_lossy(&bytes);
            let (recent, expired): (Vec<(u64, LogEntry)>, _) = lines.lines().filter_map(decode).partition(is_recent);
            let kept: Option<String> =
                (!expired.is_empty()).then(|| recent.iter().map(|(time, entry)| encode(*time, entry)).collect());
            self.entries.clear();
            recent.into_iter().for_each(|(_, entry)| self.insert(entry));
            if let Some(lines) = kept {
                write_atomically(&path, lines.as_bytes())?;
            }
        }
        Ok(())
    }

    pub fn of_card<'l>(&'l self, card: &'l str) -> CardLog<'l> {
        CardLog { card, known: self.entries.get(card).map_or(&[], Vec::as_slice), added: Vec::new() }
    }

    pub fn cards(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    fn insert(&mut self, entry: LogEntry) {
        self.entries.entry(entry.card.clone()).or_default().push(entry);
    }
}

impl CardLog<'_> {
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// Whether a place that holds `present` may be overwritten: it must be the committed value, or one that we wrote.
    pub fn may_overwrite<T>(&self, place: LogPlace, committed: Option<&T>, present: &T) -> bool
    where
        T: PartialEq + Serialize + DeserializeOwned,
    {
        committed == Some(present) || self.written::<T>(place, committed).contains(present)
    }

    /// What we have written into a place while it had this committed value, the newest first.
    pub fn written<T: DeserializeOwned>(&self, place: LogPlace, committed: impl Serialize) -> Vec<T> {
        let committed = json!(committed);
        let entries = self.known.iter().rev().filter(|entry| entry.place == place && entry.committed == committed);
        entries.filter_map(|entry| T::deserialize(&entry.written).ok()).collect()
    }

    pub fn record(&mut self, place: LogPlace, committed: impl Serialize, written: impl Serialize) {
        let entry = LogEntry { card: self.card.into(), place, committed: json!(committed), written: json!(written) };
        if entry.written != entry.committed {
            self.added.push(entry);
        }
    }
}

/// The line end comes first, so that a line which was cut short cannot spoil the next one.
fn encode(time: u64, entry: &LogEntry) -> String {
    let line = serde_json::to_string(&(time, entry)).unwrap_or_default();
    format!("\n{} {line}", crc32fast::hash(line.as_bytes()))
}

fn decode(line: &str) -> Option<(u64, LogEntry)> {
    let (checksum, line) = line.split_once(' ')?;
    if checksum.parse() == Ok(crc32fast::hash(line.as_bytes())) { serde_json::from_str(line).ok() } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::change::{LogEntry, LogPlace};

    #[test]
    fn a_damaged_or_expired_line_is_dropped_and_the_others_count() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut log) = (folder.path().join("log"), WriteLog::default());
        let entry = |name: &str| LogEntry {
            card: "jab".into(),
            place: LogPlace::UpgradeName,
            committed: json!("Jab+"),
            written: json!(name),
        };
        let [expired, flipped, cut, whole] =
            [(0, "Old+"), (u64::MAX, "Flip+"), (u64::MAX, "Cut+"), (u64::MAX, "Poke+")]
                .map(|(time, name)| encode(time, &entry(name)));
        fs::write(&path, expired + &flipped.replace("Flip", "Flop") + &whole + &cut[..cut.len() - 3]).unwrap();
        log.path = Some(path.clone());
        log.add(&[entry("Prod+")]);
        log.sync().unwrap();
        assert_eq!(log.of_card("jab").written::<String>(LogPlace::UpgradeName, "Jab+"), ["Prod+", "Poke+"]);
        assert_eq!(log.of_card("jab").written::<String>(LogPlace::UpgradeName, "Other+"), [""; 0]);
        assert_eq!(fs::read_to_string(path).unwrap().matches('\n').count(), 2);
    }
}
