//! Packs and servers that lie.

use serde_json::{Value, json};

use super::*;

#[test]
fn a_redirect_is_followed_only_on_the_same_host() {
    let rig = Rig::new();
    rig.server.set(|hit| {
        if hit.path.starts_with("moved/") { Fault::None } else { Fault::Redirect(format!("/moved/{}", hit.path)) }
    });
    check_plays(&rig.open().unwrap(), 1, PLAYED);

    let (rig, other) = (Rig::new(), Faulty::serve(&rig.site()));
    for origin in [format!("http://127.0.0.1:{}", other.port), format!("//localhost:{}", other.port)] {
        rig.server.set(move |hit| Fault::Redirect(format!("{origin}/{}", hit.path)));
        assert!(rig.open().err().unwrap().message.contains("may not leave its host"));
    }
    assert!(other.take_log().is_empty());
    rig.server.set(|_| Fault::Redirect("meta.json".into()));
    assert!(rig.open().err().unwrap().message.contains("circle"));
}

/// Only parses: nothing here is contacted.
#[test]
fn redirect_targets() {
    let follow = |from: &str, to| http::follow(&from.parse().unwrap(), to).ok().map(|uri| uri.to_string());
    assert_eq!(follow("http://a.test/p/x", "y").unwrap(), "http://a.test/p/y");
    assert_eq!(follow("http://a.test/p/x", "https://a.test/y").unwrap(), "https://a.test/y");
    for to in ["http://a.test/", "https://a.test:444/", "https://a.test@b.test/", "//a.test.b.test/", "file:///x"] {
        assert_eq!(follow("https://a.test/x", to), None, "{to}");
    }
}

/// Opens a pack of one bundle of 1000 zeros, after `edit` has changed each of its documents, and reads the file.
fn forged(edit: impl Fn(&str, &mut Value)) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("objects")).unwrap();
    let store = |bytes: &[u8]| {
        let (blob, stored) = format::Blob::pack(bytes);
        fs::write(folder.path().join(blob.path()), stored).unwrap();
        json!(blob)
    };
    let text = |name, mut value: Value| {
        edit(name, &mut value);
        value.to_string()
    };
    let mut bundle = store(&[0; 1000]);
    bundle["files"] = json!([["a", 10]]);
    let catalog = store(text("catalog", json!({"bundles": [bundle], "needs": {}})).as_bytes());
    let listing = store(text("listing", json!({"c": ["a"]})).as_bytes());
    let manifest = json!({"listing": listing, "catalogs": {"c": catalog}, "boot": ["a"], "scenes": []});
    let manifest = store(text("manifest", manifest).as_bytes());
    fs::write(folder.path().join("meta.json"), text("meta", json!({"version": 1, "manifest": manifest}))).unwrap();
    Client::open_folder(folder.path()).and_then(|client| client.read("a")).map_err(|error| error.to_string())
}

#[test]
fn a_pack_that_lies_is_refused() {
    assert_eq!(forged(|_, _| {}), Ok(vec![0; 10]));
    let cases = [
        ("meta", "/version", json!(2), "format 2"),
        ("meta", "/manifest/hash", json!("../../elsewhere"), "not a pack's meta file"),
        ("meta", "/manifest/unpacked", json!(u64::MAX), "larger than the limit"),
        ("manifest", "/catalogs/c/size", json!(1_u64 << 40), "larger than the limit"),
        ("manifest", "/boot/0", json!("b"), "does not have it"),
        ("listing", "/c/0", json!("../a"), "outside"),
        ("listing", "/c/0", json!("/a"), "outside"),
        ("listing", "/c/0", json!("C:\\a"), "outside"),
        ("catalog", "/bundles/0/unpacked", json!(10), "does not unpack to the 10 bytes"),
        ("catalog", "/bundles/0/unpacked", json!(1001), "does not unpack"),
        ("catalog", "/bundles/0/unpacked", json!(1_u64 << 31), "larger than the limit"),
        ("catalog", "/bundles/0/files/0/1", json!(u64::MAX), "past the end"),
        ("catalog", "/bundles/0/files/0/0", json!("b"), "not in its catalog"),
    ];
    for (document, place, lie, reason) in cases {
        let edit = |name: &str, value: &mut Value| {
            if name == document {
                *value.pointer_mut(place).unwrap() = lie.clone();
            }
        };
        let error = forged(edit).unwrap_err();
        assert!(error.contains(reason), "{place}: {error}");
    }
    let circle = |name: &str, value: &mut Value| {
        if name == "catalog" {
            value["needs"] = json!({"a": {"required": ["a"], "optional": {"a": ["a"]}}});
        }
    };
    assert!(forged(circle).is_ok());
}

#[test]
fn a_client_reads_nothing_but_the_pack() {
    let rig = Rig::new();
    fs::write(rig.folder.path().join("private"), "mine").unwrap();
    let client = Client::open_folder(&rig.site()).unwrap();
    for path in ["../private", "meta.json", &rig.folder.path().join("private").display().to_string()] {
        assert!(client.read(path).is_err() && client.find("game", path).is_err(), "{path}");
    }
    let level = rig.site().join(object(1, "cave.map"));
    fs::write(&level, vec![0; level.metadata().unwrap().len() as usize]).unwrap();
    assert!(client.read("cave.map").unwrap_err().message.contains("damaged"));
}
