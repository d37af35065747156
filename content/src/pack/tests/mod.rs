mod distrust;
mod network;
mod server;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use proptest::prelude::*;
use wobble_core::math::Rng;

use super::*;
use crate::cache::Cache;
use crate::files::{Files, Memory};
use crate::testing::seeded;
use server::{Fault, Faulty};

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut rng = Rng::new(seed);
    (0..length).map(|_| rng.bits() as u8).collect()
}

fn set(paths: &[&str]) -> BTreeSet<String> {
    paths.iter().map(|&path| path.to_owned()).collect()
}

/// A game whose every file differs from one `edition` to the next. It starts in `hall`, which shows `ghost` or else
/// `bat`; `cave` has a large level.
fn game(edition: u64) -> (Memory, Plan) {
    let sizes = [("game", 50), ("hall", 200), ("cave", 200), ("cave.map", 200_000), ("art/rat", 900), ("art/bat", 900)];
    let sizes = sizes.into_iter().chain([("art/fur", 900), ("event/ghost", 900)]);
    let files = sizes.zip(0..).map(|((path, size), index)| (path, noise(edition * 100 + index, size))).collect();
    let unit = |catalog: &str, files, required| {
        let needs = Needs { required: set(required), ..Needs::default() };
        Unit { catalog: catalog.into(), files: set(files), needs, split: catalog.starts_with("scene") }
    };
    let mut hall = unit("scene hall", &[], &["art/rat"]);
    hall.needs.optional.insert("event/ghost".into(), set(&["art/bat"]));
    let units = [
        ("game", unit("boot", &[], &[])),
        ("hall", hall),
        ("cave", unit("scene cave", &["cave.map"], &[])),
        ("art/rat", unit("base", &["art/fur"], &[])),
        ("art/bat", unit("base", &["art/fur"], &[])),
        ("event/ghost", unit("event", &[], &[])),
    ];
    let units = units.into_iter().map(|(path, unit)| (path.to_owned(), unit)).collect();
    (files, Plan { units, boot: set(&["game", "hall"]), scenes: set(&["hall", "cave"]) })
}

/// A published game, its server and a player's cache.
struct Rig {
    folder: tempfile::TempDir,
    server: Faulty,
}

impl Rig {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let rig = Self { server: Faulty::serve(&folder.path().join("site")), folder };
        rig.publish(1);
        rig
    }

    fn site(&self) -> PathBuf {
        self.folder.path().join("site")
    }

    fn cached_objects(&self) -> PathBuf {
        self.folder.path().join("cache/downloads/objects")
    }

    fn publish(&self, edition: u64) -> Published {
        let (files, plan) = game(edition);
        publish(&files, &plan, Grouping::Visual, &self.site(), false).unwrap()
    }

    fn options(&self) -> ClientOptions {
        let usual = ClientOptions::new(Cache::at(self.folder.path().join("cache")));
        ClientOptions { back_off: Duration::from_millis(1), certificates: None, ..usual }
    }

    fn open(&self) -> crate::Result<Client> {
        Client::open_url(&self.server.url(), &self.options())
    }
}

/// The path in the pack of the bundle that holds nothing but `path`.
fn object(edition: u64, path: &str) -> String {
    format::Blob::pack(&game(edition).0.0[path]).0.path()
}

#[track_caller]
fn check_plays(client: &Client, edition: u64, paths: &[&str]) {
    let (files, _) = game(edition);
    for path in paths {
        assert!(client.read(path).unwrap() == files.0[*path], "{path} is not of edition {edition}");
    }
}

const PLAYED: &[&str] = &["game", "hall", "art/rat", "art/fur", "cave", "cave.map"];

fn tree(folder: &Path) -> BTreeSet<(PathBuf, Vec<u8>)> {
    let objects = folder.join("objects").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let describe = |path: PathBuf| (path.strip_prefix(folder).unwrap().to_owned(), fs::read(&path).unwrap());
    objects.chain([folder.join("meta.json")]).map(describe).collect()
}

#[test]
fn the_same_input_gives_the_same_bytes_and_pruning_leaves_only_them() {
    let (one, other) = (Rig::new(), Rig::new());
    assert_eq!(tree(&one.site()), tree(&other.site()));
    let again = one.publish(1);
    // One bundle for each unit, one for the shared fur and one for the large level.
    assert_eq!((again.new_bytes, again.bundles, again.files), (0, 8, 8));
    one.publish(2);
    assert!(tree(&one.site()).len() > tree(&other.site()).len());
    let (files, plan) = game(1);
    publish(&files, &plan, Grouping::Visual, &one.site(), true).unwrap();
    assert_eq!(tree(&one.site()), tree(&other.site()));
    assert_eq!(publish(&files, &plan, Grouping::Catalog, &one.site(), true).unwrap().bundles, 5);
    check_plays(&Client::open_folder(&one.site()).unwrap(), 1, PLAYED);
}

#[test]
fn publishing_refuses_outside_files_and_another_program_s_meta_file() {
    let folder = tempfile::tempdir().unwrap();
    let (files, mut plan) = game(1);
    fs::write(folder.path().join("meta.json"), "{}").unwrap();
    let publish = |plan: &Plan| publish(&files, plan, Grouping::Visual, folder.path(), false).unwrap_err().to_string();
    assert!(publish(&plan).contains("not a pack's"));
    plan.units.get_mut("cave").unwrap().files.insert("../private.png".into());
    assert!(publish(&plan).starts_with("cave: `../private.png` is outside"));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_pack_answers_as_its_files_did(
        files in prop::collection::btree_map("([ab -]{1,2}/){0,2}[aé]\\.x", prop::collection::vec(any::<u8>(), 0..99), 1..9),
        uses in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index)>(), 0..9),
    ) {
        let paths: Vec<_> = files.keys().cloned().collect();
        let mut plan = Plan::default();
        plan.units.extend(paths.iter().map(|path| (path.clone(), Unit { catalog: path.chars().take(1).collect(), ..Unit::default() })));
        for (user, used) in uses {
            plan.units.get_mut(user.get(&paths)).unwrap().files.insert(used.get(&paths).clone());
        }
        let (files, folder) = (Memory(files), tempfile::tempdir().unwrap());
        publish(&files, &plan, Grouping::Visual, folder.path(), false).unwrap();
        let client = Client::open_folder(folder.path()).unwrap();
        for path in paths.iter().map(String::as_str).chain(["missing"]) {
            prop_assert_eq!(client.bytes(path).ok(), files.bytes(path).ok());
            let folder = crate::files::parent(path);
            prop_assert_eq!(client.names(folder), files.names(folder));
        }
    }
}
