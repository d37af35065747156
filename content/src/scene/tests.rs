use proptest::prelude::*;
use wobble_core::data::{Data, Kind};
use wobble_core::math::Vec3;
use wobble_core::world::{Place, Scene, SceneEntity};

use super::Format::{self, Json, Toml, Vscn};
use crate::testing::seeded;

fn check_error(format: Format, bytes: impl AsRef<[u8]>, line: u32, words: &str) {
    let error = format.decode(bytes.as_ref()).unwrap_err();
    assert!(error.line == line && error.message.contains(words), "{error:?}");
}

fn vscn(entities: &[&[(&str, &[u8])]]) -> Vec<u8> {
    let mut bytes = [*b"VSCN", 1u32.to_le_bytes(), (entities.len() as u32).to_le_bytes()].concat();
    for components in entities {
        bytes.extend((components.len() as u32).to_le_bytes());
        for (name, data) in *components {
            bytes.extend(
                [&(name.len() as u16).to_le_bytes(), name.as_bytes(), &(data.len() as u32).to_le_bytes(), data]
                    .concat(),
            );
        }
    }
    bytes
}

#[test]
fn the_documented_json_is_written_back_as_it_was() {
    let entity = r#"{"transform":{"position":[0,0,0],"rotation":[0,0,0],"scale":[1,1,1]},"tag":"player","parent":null,"components":{}}"#;
    let text = format!("{{\"version\":1,\"entities\":[\n{entity}\n]}}\n");
    assert_eq!(Json.encode(&Json.decode(text.as_bytes()).unwrap()).unwrap(), text.as_bytes());
}

#[test]
fn every_fraction_is_written_so_that_it_reads_back() {
    for number in (-65536..65536).map(wobble_core::math::Fixed::from_bits) {
        assert_eq!(Data::written(&number).unwrap().read(), Ok(number), "{}", number.to_bits());
    }
}

#[test]
fn toml_has_shorthands_and_lines() {
    let text = "\u{feff}level = 'a.map'\r\n[[entity]]\r\nname = 'a'\r\nrotation = 90\r\nscale = 2\r\n[[entity]]\r\nparent = 'a'\r\non_use = '''\r\nhide\r\n'''";
    let scene = Toml.decode(text.as_bytes()).unwrap();
    assert_eq!(scene.entities[0].name, "scene");
    assert_eq!(
        scene.entities[1].transform,
        Place { rotation: Vec3::int(0, 90, 0), scale: Vec3::int(2, 2, 2), ..Place::default() }
    );
    let (parent, script) = (scene.entities[2].parent, &scene.entities[2].components[0].1);
    assert_eq!((parent, script.line, script.as_text()), (Some(1), 9, Some("hide\n")));
}

#[test]
fn foreign_bytes_survive_every_form() {
    let bytes = vscn(&[&[("blob", &[0, 255, 7]), ("chance", b" 12"), ("tag", b"crate")]]);
    let scene = Vscn.decode(&bytes).unwrap();
    let back = Vscn.encode(&Toml.decode(&Toml.encode(&scene).unwrap()).unwrap()).unwrap();
    assert!(back.ends_with(&vscn(&[&[("blob", &[0, 255, 7]), ("chance", b" 12")]])[16..]));
}

#[test]
fn faults_are_named_with_their_place() {
    check_error(
        Json,
        "{\"entities\":[\n{\"parent\":1},\n{\"parent\":0}]}",
        2,
        "cycle: entity 0 -> entity 1 -> entity 0",
    );
    check_error(Json, "{\"entities\":[{},\n{\"parent\":7}]}", 2, "entity 7, but there are only 2");
    check_error(Json, "{\n\"version\":2}", 2, "version 2, newer");
    check_error(Json, "{\"entities\":[{\"tag\":\"a\",\"tag\":\"b\"}]}", 1, "given twice");
    check_error(Json, "[".repeat(100_000), 1, "recursion");
    check_error(Toml, "[[entity]]\nname='door'\n[[entity]]\nparent='dor'", 4, "did you mean `door`");
    check_error(Toml, "[[entity]]\nname='a'\n[[entity]]\nname='a'", 3, "two entities");
    check_error(Toml, "[[entity]]\nposition=[1,2]", 2, "position: expected 3 values");
    check_error(Toml, "[[entity]]\nposition=[1,2,\n99999]", 3, "-32768 to 32767");
    check_error(Vscn, b"VSCN\x01\0\0\0\xff\xff\xff\xff", 0, "cannot fit");
    check_error(Vscn, b"VSCN\x02\0\0\0\0\0\0\0", 0, "newer");
    check_error(Vscn, vscn(&[&[("transform", &[0; 35])]]), 0, "35 bytes, not 36");
    check_error(Vscn, &vscn(&[&[("tag", b"abcdef")]])[..27], 0, "needs 6 bytes, but 2 are left");
    let chain: Vec<_> = (1..100_000).map(|parent| format!("{{\"parent\":{parent}}}")).collect();
    check_error(Json, format!("{{\"entities\":[{},{{}}]}}", chain.join(",")), 1, "more than 256 parents");
}

fn table(values: impl Strategy<Value = Data>) -> impl Strategy<Value = Vec<(String, Data)>> {
    let key = prop_oneof!["[a-c. \"\u{7f}é]{0,3}", Just("tag".to_owned()), Just("version".to_owned())];
    prop::collection::btree_map(key, values, 0..4).prop_map(|fields| fields.into_iter().rev().collect())
}

fn data() -> impl Strategy<Value = Data> {
    let leaf = prop_oneof![
        Just(Kind::Null),
        any::<bool>().prop_map(Kind::Bool),
        any::<i64>().prop_map(|number| Kind::Int(number.into())),
        prop::num::f64::NORMAL.prop_map(Kind::Decimal),
        "[a\r\n\t'\"\\\\\u{0}é]{0,6}".prop_map(Kind::Text),
    ];
    leaf.prop_map(Data::from).prop_recursive(3, 16, 3, |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..3).prop_map(Kind::List), table(inner).prop_map(Kind::Table)]
            .prop_map(Data::from)
    })
}

fn scene() -> impl Strategy<Value = Scene> {
    let entity = (any::<[[i32; 3]; 3]>(), "[a-b]{0,1}", any::<(bool, Option<usize>)>(), table(data()));
    prop::collection::vec(entity, 0..5).prop_map(|entities| {
        let entities = entities.into_iter().enumerate().map(|(index, (bits, tag, (named, parent), components))| {
            let [position, rotation, scale] = bits.map(Vec3::from_bits);
            match index {
                0 if named => SceneEntity { name: "scene".into(), components, ..SceneEntity::default() },
                _ => SceneEntity {
                    name: if named { format!("e{index}") } else { String::new() },
                    parent: parent.and_then(|parent| parent.checked_rem(index)),
                    transform: Place { position, rotation, scale },
                    tag,
                    components,
                    line: 0,
                },
            }
        });
        Scene { entities: entities.collect() }
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn every_form_holds_every_bit(scene in scene()) {
        for format in [Toml, Json, Vscn] {
            let bytes = format.encode(&scene).unwrap();
            prop_assert_eq!(format.decode(&bytes), Ok(scene.clone()), "{}", String::from_utf8_lossy(&bytes));
        }
    }

    #[test]
    fn a_cut_binary_scene_is_refused(scene in scene(), cut: usize) {
        let bytes = Vscn.encode(&scene).unwrap();
        prop_assert!(Vscn.decode(&bytes[..cut % bytes.len()]).is_err());
    }
}
