//! The files that `build.rs` has put into the program.

use std::io;

use anyhow::Result;
use wobble::content::files::{Files, names_under};
use wobble::game::Replay;

/// The demo game.
pub const DEMO: Bundle = Bundle(include!(concat!(env!("OUT_DIR"), "/demo.rs")));
/// The game that `wobble new` makes.
pub const TEMPLATE: Bundle = Bundle(include!(concat!(env!("OUT_DIR"), "/template.rs")));
const PLAYTHROUGHS: Bundle = Bundle(include!(concat!(env!("OUT_DIR"), "/playthroughs.rs")));

/// Files, sorted by path.
pub struct Bundle(pub &'static [(&'static str, &'static [u8])]);

/// A recording of the demo, with the name of its file.
pub fn playthrough() -> Result<Option<(String, Replay)>> {
    let read = |&(name, _): &(&str, _)| Ok((name.to_owned(), Replay::read_from(&PLAYTHROUGHS, name)?));
    PLAYTHROUGHS.0.first().map(read).transpose()
}

impl Bundle {
    fn get(&self, path: &str) -> Option<&'static [u8]> {
        self.0.binary_search_by(|(own, _)| (*own).cmp(path)).ok().map(|index| self.0[index].1)
    }
}

impl Files for Bundle {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path).map(Vec::from).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn names(&self, path: &str) -> Vec<String> {
        names_under(self.0.iter().map(|(path, _)| *path), path)
    }

    fn exists(&self, path: &str) -> bool {
        self.get(path).is_some()
    }
}
