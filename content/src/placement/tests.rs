use std::sync::Arc;

use proptest::prelude::*;
use wobble_core::logic::{Cause, Value};
use wobble_core::world::{Library, Plan, Registry, World};

use super::*;
use crate::cache::Cache;
use crate::files::Memory;
use crate::load::Loader;
use crate::testing::seeded;

const GAME: [(&str, &str); 7] = [
    (CATALOG, "[[scene]]\nfile = 'Yard.toml'\nstages = 'stage.toml'\noptional = ['event']\nspawns = ['imp']"),
    (
        DEFINITIONS,
        "[imp]\ngrade = 'elite'\nstats = { HP = 7 }\nvisual = 'imp.red'\nallowed = ['imp.gold', 'imp.lost', 'imp.paid']\n\
         components.light.range = 2\n[marker]",
    ),
    (
        INDEX,
        "[base]\nimp.red = 'red.obj'\nrock = 'red.obj'\n[event]\n'imp.gold' = 'gold.toml'\n'imp.lost' = 'lost.obj'\n\
         [shop]\n'imp.paid' = 'red.obj'",
    ),
    ("yard.toml", ""),
    ("red.obj", ""),
    ("gold.toml", "model = 'gold.obj'\nlight = { intensity = 3, range = 9 }"),
    ("stage.toml", "[[placement]]\nentity = 'imp'"),
];

/// The yard of [`GAME`] with some files replaced, and the warnings about it.
fn yard(edits: &[(&str, &str)]) -> std::result::Result<(World, Vec<String>), String> {
    let mut loader = Loader::new(Arc::new(GAME.iter().chain(edits).copied().collect::<Memory>()), Cache::none());
    let catalog = loader.load(LoadCatalog).wait().map_err(|error| error.to_string())?;
    let cast = Cast::load(&mut loader, &catalog, "yard.toml", 1).map_err(|error| error.to_string())?;
    let mut library = Library { registry: Registry::standard(), ..Library::default() };
    let (mut plan, mut problems) = (Plan::default(), cast.problems.clone());
    cast.add_prefabs(&mut library, &mut problems);
    cast.place(&library, &mut plan);
    Ok((World::new(Arc::new(library), &plan, Default::default()), problems.iter().map(ToString::to_string).collect()))
}

fn read(world: &World, path: &str) -> String {
    world.read(path, Cause::default()).unwrap().to_string()
}

fn asking(visual: &str) -> String {
    format!("\n[[placement]]\nentity = 'imp'\nvisual = '{visual}'\nposition = [1, 2, 3]")
}

#[test]
fn an_instance_has_its_visual_its_definition_and_its_place() {
    let (world, warnings) =
        yard(&[("stage.toml", &(asking("imp.gold") + "\n[[placement]]\nentity = 'marker'"))]).unwrap();
    let paths =
        ["imp.model.file", "imp.light.intensity", "imp.light.range", "imp.HP", "imp.grade", "imp.y", "marker.entity"];
    assert_eq!(paths.map(|path| read(&world, path)), ["gold.obj", "3", "2", "7", "elite", "2", "marker"]);
    assert_eq!((read(&yard(&[]).unwrap().0, "imp.model.file"), warnings), ("red.obj".into(), vec![]));
}

#[test]
fn a_placement_is_turned_and_stretched_as_an_entity_is_and_so_is_its_visual() {
    let stage = asking("imp.gold") + "\nrotation = 90\nscale = 2";
    let (world, _) = yard(&[("stage.toml", &stage), ("gold.toml", "rotation = -45\nscale = [1, 3, 1]")]).unwrap();
    let imp = world.find("imp").next().unwrap();
    assert_eq!((read(&world, "imp.transform.scale"), world.yaw(imp).to_degrees().round()), ("[2, 6, 2]".into(), 45));
}

#[test]
fn a_visual_that_may_not_be_used_follows_the_policy() {
    let strict = format!("policy = 'fail'\n{}", GAME[0].1);
    let cases = [
        ("rock", "not among those allowed"),
        ("imp.paid", "forbids"),
        ("imp.lost", "cannot be loaded"),
        ("imp.glod", "`imp.gold`?"),
    ];
    for (visual, reason) in cases {
        let (world, warnings) = yard(&[("stage.toml", &asking(visual))]).unwrap();
        assert_eq!(read(&world, "imp.visual"), "imp.red");
        let error = yard(&[("stage.toml", &asking(visual)), (CATALOG, &strict)]).err().unwrap();
        for message in [&warnings[0], &error] {
            assert!(message.starts_with("stage.toml:2: ") && message.contains(reason), "{message}");
        }
    }
}

#[test]
fn a_reused_slot_starts_as_its_prefab() {
    let (mut world, _) = yard(&[]).unwrap();
    let first = world.find("imp").next().unwrap();
    world.write("imp.HP", Value::Int(1), Cause::default()).unwrap();
    world.write("imp.hidden", Value::Bool(true), Cause::default()).unwrap();
    world.despawn(first);
    let second = world.spawn("imp", "", Default::default()).unwrap();
    assert_eq!((second.id(), read(&world, "imp.HP"), read(&world, "imp.hidden")), (first.id(), "7".into(), "0".into()));
}

#[test]
fn mistakes_name_their_file_and_line() {
    let cases = [
        (
            "stage.toml",
            "\n[[placement]]\nentity = 'ipm'",
            "stage.toml:2: unknown entity key `ipm`; did you mean `imp`?",
        ),
        ("stage.toml", "[[placement]]\nentity = 'imp'\nmodel = 'red.obj'", "stage.toml:3: unknown field `model`"),
        ("stage.toml", "[[placement]]\nentity = 'imp'\nweight = 2", "stage.toml:1: `weight` chooses"),
        ("stage.toml", "[[placement]]\nposition = [0, 0, 0]", "stage.toml:1: a placement needs `entity`"),
        ("stage.toml", "placement = [{entity = 'imp', name = 'a'}, {entity = 'imp', name = 'a'}]", "stage.toml:1: two"),
        ("stage.toml", "version = 2", "stage.toml:1: this Wobble reads version 1"),
        (DEFINITIONS, "[imp]\nvisual = 'imp.rde'", "definitions.toml:2: unknown visual `imp.rde`"),
        (DEFINITIONS, "[imp]\nvisual = 'imp.paid'", "catalog.toml: the visual `imp.paid` is in the pack `shop`"),
        (INDEX, "rock = 'red.obj'", "assets.toml:1: put `rock` under a pack"),
        (INDEX, "[a]\nrock = 'x'\n[b]\nrock = 'y'", "assets.toml:4: `rock` is also on line 2"),
        (CATALOG, "[[scene]]\nfile = 'yard.toml'\nstages = ['gone.toml']", "catalog.toml:3: `gone.toml` was not found"),
        (CATALOG, "[[scene]]\nfile = 'yard.toml'\nrequired = ['evnet']", "catalog.toml:3: unknown pack `evnet`"),
    ];
    for (file, text, start) in cases {
        let error = yard(&[(file, text)]).err().unwrap_or_default();
        assert!(error.starts_with(start), "{text}: {error}");
    }
}

fn stage(members: &[(&str, u16)]) -> Stage {
    let placement = |&(group, weight): &(&str, u16)| Placement { group: group.into(), weight, ..Placement::default() };
    Stage { placements: members.iter().map(placement).collect() }
}

#[test]
fn alternatives_come_as_often_as_their_weights_say() {
    let (stage, mut counts) = (stage(&[("a", 1), ("a", 0), ("a", 3)]), [0; 3]);
    (0..4000).flat_map(|seed| stage.choose(seed)).for_each(|index| counts[index] += 1);
    assert!((900..1100).contains(&counts[0]) && counts[1] == 0 && counts[0] + counts[2] == 4000, "{counts:?}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_group_has_one_choice_whatever_else_the_stage_holds(weights in prop::collection::vec(1..u16::MAX, 1..6), seed: u64) {
        let group: Vec<_> = weights.iter().map(|&weight| ("mine", weight)).collect();
        let alone: Vec<_> = stage(&group).choose(seed).collect();
        let among: Vec<_> = stage(&[&[("", 1), ("other", 5)], &group[..]].concat()).choose(seed).collect();
        prop_assert_eq!((alone.len(), among), (1, vec![0, 1, alone[0] + 2]));
    }
}
