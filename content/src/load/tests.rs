use std::fs;
use std::sync::Weak;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::*;
use crate::files::Memory;

/// A text in which a line `@name` stands for that file, or for `?` if it is missing. `!` is an error.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Text(&'static str);

impl Request for Text {
    type Output = String;

    fn read(&self, source: &Source) -> Result<String> {
        let line = |line: &str| match line.strip_prefix('@') {
            Some(name) => source.find(self.0, name).map_or(Ok("?".into()), |path| source.read_text(&path)),
            None if line == "!" => Err(Error::new(self.0, "broken")),
            None if line == "panic" => panic!("on purpose"),
            None if line == "forever" => loop {
                (source.progress)("spinning", 1, 2);
                sleep(Duration::from_millis(1));
            },
            None => Ok(line.into()),
        };
        source.read_text(self.0)?.lines().map(line).collect()
    }
}

fn in_memory(files: &[(&str, &str)]) -> Loader {
    Loader::new(Arc::new(files.iter().copied().collect::<Memory>()), Cache::none())
}

#[track_caller]
fn update_until(loader: &mut Loader, done: impl Fn(&Loader) -> bool) {
    let start = Instant::now();
    while !done(loader) {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        sleep(Duration::from_millis(2));
        loader.update();
    }
}

#[test]
fn equal_requests_share_a_result_that_appears_only_in_update() {
    let mut loader = in_memory(&[("a", "one"), ("b", "!"), ("c", "panic")]);
    let [a, again, b, c] = ["a", "a", "b", "c"].map(|path| loader.load(Text(path)));
    a.0.finish();
    assert_eq!(a.state(), State::Loading);
    assert!(loader.update());
    assert!(Arc::ptr_eq(&a.get().unwrap(), &again.get().unwrap()));
    assert_eq!(b.wait(), Err(Error::new("b", "broken")));
    assert_eq!(b.state(), State::Failed(Error::new("b", "broken")));
    assert!(c.wait().unwrap_err().message.contains("on purpose"));
}

#[test]
fn an_asset_is_freed_when_its_last_handle_has_gone() {
    let mut loader = in_memory(&[("a", "one")]);
    let handle = loader.load(Text("a"));
    let value: Weak<String> = Arc::downgrade(&handle.wait().unwrap());
    loader.update();
    assert!(value.upgrade().is_some());
    drop(handle);
    update_until(&mut loader, |_| value.upgrade().is_none());
}

#[test]
fn dropping_the_loader_ends_a_long_read() {
    let mut loader = in_memory(&[("a", "forever")]);
    let handle = loader.load(Text("a"));
    update_until(&mut loader, |loader| loader.progress().is_some_and(|step| step.stage == "spinning"));
    drop(loader);
    assert!(handle.wait().unwrap_err().message.contains("closed"));
}

#[test]
fn saves_reach_dependants_and_a_broken_file_keeps_the_last_good_value() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    fs::write(at("main"), "<\n@part\n@deep/er/LATE").unwrap();
    fs::write(at("part"), "1").unwrap();
    fs::write(at("other"), "other").unwrap();
    let mut loader = Loader::new(Arc::new(Folder::new(folder.path())), Cache::none());
    loader.watch(Folder::new(folder.path())).unwrap();
    let [main, other] = ["main", "other"].map(|path| loader.load(Text(path)));
    let main = &main;
    let is = |text: &'static str| move |_: &Loader| main.get().is_some_and(|value| *value == text);
    update_until(&mut loader, is("<1?"));

    fs::write(at("part"), "2").unwrap();
    update_until(&mut loader, is("<2?"));
    fs::write(at("part.tmp"), "3").unwrap();
    fs::rename(at("part.tmp"), at("part")).unwrap();
    update_until(&mut loader, is("<3?"));

    for text in ["4", "5"] {
        let _ = fs::remove_dir_all(at("deep"));
        fs::create_dir_all(at("deep/er")).unwrap();
        update_until(&mut loader, is("<3?"));
        fs::write(at("deep/er/late"), text).unwrap();
        update_until(&mut loader, is(if text == "4" { "<34" } else { "<35" }));
    }

    for (text, message) in [("!", "broken"), ("", "the file is empty")] {
        fs::write(at("main"), text).unwrap();
        update_until(&mut loader, |loader| loader.errors().iter().any(|error| error.message == message));
        assert_eq!(*main.wait().unwrap(), "<35");
    }
    fs::write(at("main"), "mended").unwrap();
    update_until(&mut loader, is("mended"));
    assert_eq!((loader.errors(), other.version()), (vec![], 1));
}

#[test]
fn refresh_reloads_without_a_watch() {
    let folder = tempfile::tempdir().unwrap();
    let mut loader = Loader::new(Arc::new(Folder::new(folder.path())), Cache::none());
    let handle = loader.load(Text("late"));
    assert!(handle.wait().is_err());
    assert!(!loader.refresh());
    fs::write(folder.path().join("late"), "here").unwrap();
    assert!(loader.refresh());
    assert_eq!((handle.wait().unwrap().as_str(), loader.files_read()), ("here", ["late".to_owned()].into()));
}
