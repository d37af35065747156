//! Notices saved files. It watches folders, since editors replace files, and only the folders that reads looked into.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::{Files, Folder, parent};
use crate::{Error, Result};

/// How long a file has to be left alone before it counts as saved.
const QUIET: Duration = Duration::from_millis(30);

pub(super) struct Watch {
    root: Folder,
    watcher: RecommendedWatcher,
    events: Receiver<(Instant, notify::Result<Event>)>,
    /// Each folder of interest and where it is on disk, unless it is missing.
    folders: BTreeMap<String, Option<PathBuf>>,
    /// When each path was last written to.
    unsettled: BTreeMap<String, Instant>,
}

impl Watch {
    pub fn new(root: Folder) -> Result<Self> {
        let (sender, events) = channel();
        let send = move |event: notify::Result<Event>| drop(sender.send((Instant::now(), event)));
        let watcher = RecommendedWatcher::new(send, Config::default().with_event_kinds(EventKindMask::CORE))
            .map_err(|error| Error::new(root.label("."), format!("cannot be watched for changes: {error}")))?;
        Ok(Self { root, watcher, events, folders: BTreeMap::new(), unsettled: BTreeMap::new() })
    }

    /// Watches `folders`, and those above them, which see them come and go. Returns whether any were given.
    pub fn add(&mut self, folders: BTreeSet<String>) -> bool {
        for folder in &folders {
            for folder in iter::successors(Some(&**folder), |folder| (!folder.is_empty()).then(|| parent(folder))) {
                if !self.folders.contains_key(folder) {
                    self.attach(folder);
                }
            }
        }
        !folders.is_empty()
    }

    /// The files and folders that have changed and then been left alone. `""` is everything.
    pub fn saved(&mut self) -> Vec<String> {
        while let Ok((time, event)) = self.events.try_recv() {
            match event {
                Ok(event) if !event.need_rescan() => {
                    for path in &event.paths {
                        let name = path.file_name().unwrap_or_default().to_string_lossy();
                        for (folder, _) in self.folders.iter().filter(|(_, place)| place.as_deref() == path.parent()) {
                            let path = if folder.is_empty() { name.to_string() } else { format!("{folder}/{name}") };
                            self.unsettled.insert(path, time);
                        }
                    }
                }
                _ => drop(self.unsettled.insert(String::new(), time)),
            }
        }
        let settled = self.unsettled.extract_if(.., |_, time| time.elapsed() >= QUIET);
        let saved: Vec<_> = settled.map(|(path, _)| path).collect();
        for path in &saved {
            // A folder that was made or replaced needs a new watch.
            let inside = |folder: &&String| *folder == path || folder.starts_with(&format!("{path}/"));
            let replaced: Vec<_> = self.folders.keys().filter(inside).cloned().collect();
            replaced.iter().for_each(|folder| self.attach(folder));
        }
        saved
    }

    fn attach(&mut self, folder: &str) {
        let place = self.root.locate(folder).join(".").canonicalize().ok();
        let place = place.filter(|place| self.watcher.watch(place, RecursiveMode::NonRecursive).is_ok());
        self.folders.insert(folder.into(), place);
    }
}
