//! Lists each folder once in a read. A map tries dozens of spellings for each texture, and every miss needs a listing.

use std::io;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::files::Files;
use crate::sync::lock;

/// A folder's names by their lower case.
type Listing = FxHashMap<String, Vec<String>>;

/// The folders that [`Files::find_with`] has listed. It sees no later change to them, so it is kept for one read.
#[derive(Default)]
pub struct Listings(Mutex<FxHashMap<String, Listing>>);

impl Listings {
    /// The names in `folder` that are `name` in some letter case. `list` gives all its names, if they are not known.
    pub(crate) fn alike(&self, folder: &str, name: &str, list: impl FnOnce() -> Vec<String>) -> Vec<String> {
        let mut folders = lock(&self.0);
        let listing = folders.entry(folder.to_owned()).or_insert_with(|| {
            let mut listing = Listing::default();
            for name in list().iter().map(|name| name.trim_end_matches('/')) {
                listing.entry(name.to_lowercase()).or_default().push(name.to_owned());
            }
            listing
        });
        listing.get(&name.to_lowercase()).cloned().unwrap_or_default()
    }
}

/// Files whose searches all share their [`Listings`]. Each search still reaches the files inside, which may record it.
pub(crate) struct Listed<'a> {
    files: &'a dyn Files,
    listings: Listings,
}

impl<'a> Listed<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, listings: Listings::default() }
    }
}

impl Files for Listed<'_> {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.files.bytes(path)
    }

    fn names(&self, path: &str) -> Vec<String> {
        self.files.names(path)
    }

    fn exists(&self, path: &str) -> bool {
        self.files.exists(path)
    }

    fn find_with(&self, _: &Listings, from: &str, reference: &str) -> Result<String> {
        self.files.find_with(&self.listings, from, reference)
    }

    fn label(&self, path: &str) -> String {
        self.files.label(path)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::cache::Cache;
    use crate::files::Memory;
    use crate::import::{ImportOptions, import};
    use crate::load::{LoadModel, Loader};
    use crate::map::tests::{cuboid, entity};
    use crate::testing::png;

    /// Counts the listings of `textures`.
    struct Counted(Memory, AtomicUsize);

    impl Files for Counted {
        fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
            self.0.bytes(path)
        }

        fn names(&self, path: &str) -> Vec<String> {
            self.1.fetch_add(usize::from(path == "textures"), Ordering::Relaxed);
            self.0.names(path)
        }

        fn exists(&self, path: &str) -> bool {
            self.0.exists(path)
        }
    }

    #[test]
    fn a_map_lists_its_textures_once_to_import_and_once_to_check_the_result() {
        let brushes: String = (0..9).map(|n| cuboid([n * 16, 0, 0], [n * 16 + 8, 8, 8], &format!("WALL{n}"))).collect();
        let mut files: Memory = (0..9).map(|n| (format!("textures/wall{n}.png"), png(1, 1, [255; 4]))).collect();
        files.0.insert("a.map".into(), entity("worldspawn", "", &brushes).into());
        let files = Arc::new(Counted(files, AtomicUsize::new(0)));
        let listed = || files.1.swap(0, Ordering::Relaxed);
        let options = ImportOptions { bake: false, ..ImportOptions::default() };
        assert_eq!((import(&*files, "a.map", &options, &|_, _, _| {}).unwrap().images.len(), listed()), (9, 1));

        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path());
        let mut loader = Loader::new(files.clone(), cache.clone());
        let map = loader.load(LoadModel { path: "a.map".into(), options: options.clone() });
        assert_eq!((map.wait().unwrap().images.len(), listed()), (9, 1));
        assert_eq!((loader.refresh(), listed()), (false, 1));
        cache.import(&*files, "a.map", &options, &|_, _, _| panic!("it was imported again")).unwrap();
        assert_eq!(listed(), 1);
    }
}
