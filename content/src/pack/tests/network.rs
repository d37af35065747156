//! Downloads and updates against a server that fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

fn paths(rig: &Rig) -> Vec<String> {
    rig.server.take_log().into_iter().map(|hit| hit.path).collect()
}

#[test]
fn only_what_is_needed_is_fetched_once_and_then_plays_offline() {
    let rig = Rig::new();
    let client = rig.open().unwrap();
    assert_eq!(client.url(), Some(rig.server.url().as_str()));
    let fetched = paths(&rig);
    let has = |path| fetched.contains(&object(1, path));
    assert_eq!(["art/rat", "art/fur", "event/ghost", "art/bat", "cave"].map(has), [true, true, true, false, false]);
    client.read("cave").unwrap();
    assert!(paths(&rig).contains(&object(1, "cave.map")));

    check_plays(&rig.open().unwrap(), 1, PLAYED);
    assert_eq!(paths(&rig), ["meta.json"]);
    rig.server.set(|_| Fault::Drop);
    let offline = rig.open().unwrap();
    check_plays(&offline, 1, PLAYED);
    assert!(offline.warning.unwrap().message.contains("last download"));
}

#[test]
fn passing_faults_are_retried() {
    let faults =
        [Fault::Drop, Fault::Cut(9), Fault::Status(500), Fault::Status(429), Fault::WrongBytes, Fault::Endless];
    for fault in faults {
        let rig = Rig::new();
        rig.server.set(move |hit| if hit.nth < 2 && hit.path != "meta.json" { fault.clone() } else { Fault::None });
        check_plays(&rig.open().unwrap(), 1, PLAYED);
    }
}

#[test]
fn lasting_faults_end_in_an_error_that_says_why() {
    let faults = [(Fault::Status(404), "404", 1), (Fault::Status(500), "500", 4), (Fault::WrongBytes, "hash", 4)];
    for (fault, reason, tries) in
        faults.into_iter().chain([(Fault::Endless, "hash", 4), (Fault::Stall(0), "timeout", 4)])
    {
        let (rig, level) = (Rig::new(), object(1, "cave.map"));
        rig.open().unwrap().read("cave").unwrap();
        fs::remove_file(rig.cached_objects().join("..").join(&level)).unwrap();
        let patience = Duration::from_millis(if reason == "timeout" { 150 } else { 10_000 });
        let client = Client::open_url(&rig.server.url(), &ClientOptions { patience, ..rig.options() }).unwrap();
        rig.server.set(move |_| fault.clone());
        let error = client.read("cave").unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        assert_eq!(paths(&rig).iter().filter(|&path| *path == level).count(), tries);
    }
}

#[test]
fn a_cut_download_resumes_and_one_without_ranges_starts_again() {
    let level = object(1, "cave.map");
    let starts = |faults: fn(usize) -> Fault| {
        let (rig, wanted) = (Rig::new(), level.clone());
        rig.server.set(move |hit| if hit.path == wanted { faults(hit.nth) } else { Fault::None });
        check_plays(&rig.open().unwrap(), 1, PLAYED);
        rig.server.take_log().iter().filter(|hit| hit.path == level).map(|hit| hit.from / 1000).collect::<Vec<_>>()
    };
    assert_eq!(starts(|_| Fault::Cut(30_000)), [0, 30, 60, 90, 120, 150, 180]);
    assert_eq!(starts(|nth| if nth == 0 { Fault::Cut(30_000) } else { Fault::NoRange }), [0, 30]);
    assert_eq!(starts(|nth| [Fault::Cut(30_000), Fault::WrongRange, Fault::None][nth].clone()), [0, 30, 0]);
}

#[test]
fn a_download_resumes_in_the_next_run() {
    let (rig, level) = (Rig::new(), object(1, "cave.map"));
    rig.server.set(|hit| if hit.from == 0 { Fault::Cut(70_000) } else { Fault::Drop });
    assert!(rig.open().unwrap().read("cave").is_err());
    rig.server.set(|_| Fault::None);
    check_plays(&rig.open().unwrap(), 1, PLAYED);
    assert_eq!(rig.server.take_log().iter().find(|hit| hit.path == level).unwrap().from, 70_000);
}

#[test]
fn a_lost_optional_file_brings_its_stand_in() {
    let rig = Rig::new();
    fs::remove_file(rig.site().join(object(1, "event/ghost"))).unwrap();
    rig.open().unwrap();
    rig.server.set(|_| Fault::Drop);
    let client = rig.open().unwrap();
    check_plays(&client, 1, &["hall", "art/bat"]);
    assert!(client.read("event/ghost").is_err());
}

#[test]
fn an_update_that_stops_at_any_request_leaves_one_whole_edition() {
    let mut editions = Vec::new();
    while editions.last() != Some(&2) {
        let rig = Rig::new();
        check_plays(&rig.open().unwrap(), 1, PLAYED);
        let newest = rig.publish(2).edition;
        let (count, allowed) = (AtomicUsize::new(0), editions.len());
        rig.server.set(
            move |_| if count.fetch_add(1, Ordering::Relaxed) < allowed { Fault::None } else { Fault::Status(404) },
        );
        let edition = if rig.open().unwrap().edition() == newest { 2 } else { 1 };
        rig.server.set(|_| Fault::Drop);
        check_plays(&rig.open().unwrap(), edition, PLAYED);
        editions.push(edition);
        assert!(editions.len() < 50);
    }
    assert!(editions.len() > 10, "{editions:?}");
}

#[test]
fn an_update_that_cannot_be_stored_leaves_the_old_edition() {
    let rig = Rig::new();
    check_plays(&rig.open().unwrap(), 1, PLAYED);
    rig.publish(2);
    let obstacle = rig.cached_objects().join("..").join(object(2, "cave.map"));
    fs::create_dir(&obstacle).unwrap();
    let client = rig.open().unwrap();
    check_plays(&client, 1, PLAYED);
    assert!(client.warning.unwrap().message.contains("cannot be written"));
    fs::remove_dir(obstacle).unwrap();
    check_plays(&rig.open().unwrap(), 2, PLAYED);
}

#[test]
fn publishing_again_does_not_disturb_a_running_client() {
    let rig = Rig::new();
    let early = rig.open().unwrap();
    rig.publish(2);
    check_plays(&rig.open().unwrap(), 2, PLAYED);
    check_plays(&early, 1, PLAYED);
}

#[test]
fn clients_share_a_cache_at_the_same_time() {
    let rig = Rig::new();
    rig.server.set(|_| Fault::Cut(20_000));
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| check_plays(&rig.open().unwrap(), 1, PLAYED)))));
    rig.server.set(|_| Fault::Drop);
    check_plays(&rig.open().unwrap(), 1, PLAYED);
}

#[test]
fn damage_in_the_cache_is_downloaded_again() {
    let rig = Rig::new();
    check_plays(&rig.open().unwrap(), 1, PLAYED);
    for entry in rig.cached_objects().read_dir().unwrap().flatten() {
        fs::write(entry.path(), vec![0; entry.metadata().unwrap().len() as usize]).unwrap();
    }
    check_plays(&rig.open().unwrap(), 1, PLAYED);
}

#[test]
fn the_cache_keeps_to_its_limit_and_none_is_needed() {
    let rig = Rig::new();
    let open = |cache| Client::open_url(&rig.server.url(), &ClientOptions { cache, ..rig.options() }).unwrap();
    for edition in 1..=4 {
        rig.publish(edition);
        check_plays(&open(rig.options().cache.with_limit(300_000)), edition, PLAYED);
        let sizes = rig.cached_objects().read_dir().unwrap().map(|entry| entry.unwrap().metadata().unwrap().len());
        assert!(sizes.sum::<u64>() <= 300_000);
    }
    check_plays(&open(Cache::none()), 4, PLAYED);
    assert!(open(Cache::none().with_limit(100_000)).read("cave").unwrap_err().message.contains("WOBBLE_CACHE_MB"));
}

#[test]
fn the_meter_shows_a_download_and_cancels_it() {
    let rig = Rig::new();
    let (options, seen) = (rig.options(), Arc::new(std::sync::Mutex::new(None)));
    let client = Client::open_url(&rig.server.url(), &options).unwrap();
    let (meter, step) = (options.meter.clone(), seen.clone());
    rig.server.set(move |hit| {
        if hit.from > 0 {
            *step.lock().unwrap() = meter.step();
            meter.cancel();
        }
        Fault::Cut(50_000)
    });
    assert!(client.read("cave").unwrap_err().message.contains("cancelled"));
    let step = seen.lock().unwrap().take().unwrap();
    assert_eq!((step.done / 1000, step.total / 1000, options.meter.step()), (50, 200, None));
}
