//! The components, as a scene file gives them. In every test, a twin that is saved and loaded keeps the same hash.

use serde_json::{Value, json};
use wobble_core::data::Data;
use wobble_core::input::{Button, Input};
use wobble_core::math::Transform;
use wobble_core::world::{Actor, Draft, Library, Mood, Plan, Stage, State, World};

use super::*;

struct Play {
    library: Arc<Library>,
    plan: Plan,
    world: World,
    twin: World,
}

fn wall(at: [f64; 3], size: [f64; 3]) -> Value {
    json!({"at": at, "collider": {"shape": {"box": size}}})
}

impl Play {
    /// `entities` maps names to components, with `at` and `turn` for the transform. A floor is added.
    fn new(mut entities: Value) -> Self {
        entities["floor"] = wall([0.0, -0.5, 0.0], [60.0, 1.0, 60.0]);
        let (mut library, mut plan) = (Library::default(), Plan::default());
        for name in ["enter", "leave", "occupied", "vacated", "see", "lose", "catch", "fell", "step", "use"] {
            library.registry.reaction(name, move |world, _| world.state.inventory.add(name, 1));
        }
        for (name, components) in entities.as_object_mut().unwrap() {
            let mut take =
                |key| components.as_object_mut().unwrap().remove(key).map(|v| serde_json::from_value(v).unwrap());
            let [at, turn]: [Vec3; 2] = [take("at"), take("turn")].map(Option::unwrap_or_default);
            let transform = Transform { rotation: Quat::from_degrees(turn), ..Transform::at(at) };
            let components = serde_json::from_value::<Data>(components.clone()).unwrap().fields().to_vec();
            plan.add(&library, Draft { name: name.clone(), transform, components, ..Draft::default() }, &"test".into());
        }
        assert_eq!(plan.problems, []);
        let library = Arc::new(library);
        let [mut world, twin] = [(); 2].map(|()| World::new(library.clone(), &plan, State::default()));
        world.run_stage(Stage::Camera);
        Self { library, plan, world, twin }
    }

    fn run(&mut self, input: Input, ticks: u32) -> &mut Self {
        for tick in 0..ticks {
            if tick % 17 == 0 {
                let saved = Data::exact(&self.world.changes().unwrap()).unwrap();
                self.twin = World::new(self.library.clone(), &self.plan, self.world.state.clone());
                self.twin.restore(&saved.read_exact().unwrap());
                self.twin.run_stage(Stage::Camera);
            }
            self.world.step(input);
            self.twin.step(input);
            assert_eq!(self.world.hash(), self.twin.hash(), "tick {}", self.world.state.tick);
        }
        assert_eq!(self.world.problems, []);
        self
    }

    fn hold(&mut self, button: Button, ticks: u32) -> &mut Self {
        self.run(Input::holding([button]), ticks)
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        self.run(Input::default(), ticks)
    }

    fn call(&mut self, action: &str, values: &[&str]) -> &mut Self {
        let values: Vec<_> = values.iter().map(|&text| wobble_core::logic::Value::Text(text.into())).collect();
        self.world.call(action, &values, Default::default()).unwrap();
        self
    }

    fn at(&self, name: &str) -> Vec3 {
        self.world.position(self.world.find(name).next().unwrap())
    }

    fn signals<const N: usize>(&self, names: [&str; N]) -> [u32; N] {
        names.map(|name| self.world.state.inventory.count(name))
    }
}

#[test]
fn first_person_walks_where_it_looks_and_its_eyes_glide_up_steps() {
    let mut play = Play::new(json!({"player": {"player": true}, "step": wall([-5.0, 0.2, -3.0], [4.0, 0.4, 4.0])}));
    check_near(play.hold(Button::Forward, 60).at("player"), v(0.0, 0.0, -3.0), 0.01);
    check_near(play.world.camera.position, v(0.0, 1.564, -3.0), 0.01);
    check_near(play.hold(Button::TurnLeft, 45).world.camera.ahead(), -Vec3::X, 0.005);
    for _ in 0..100 {
        let before = play.world.camera.position.y;
        assert!(play.hold(Button::Forward, 1).world.camera.position.y - before < n(0.07));
    }
    check_near(play.world.camera.position, v(-5.0, 1.964, -3.0), 0.1);
    assert!(play.hold(Button::LookUp, 90).world.camera.ahead().y > n(0.99));
    assert_eq!(play.signals(["step"]), [5]);
}

#[test]
fn fast_colliders_of_any_shape_drive_the_player_before_them() {
    for shape in [json!({"box": [0.6, 2, 2]}), json!({"capsule": [0.3, 4]})] {
        let mover = json!({"slide": [20, 0, 0], "seconds": 0.3});
        let ram = json!({"at": [-10, 1, 0], "collider": {"shape": shape}, "mover": mover});
        let mut play = Play::new(json!({"player": {"player": true}, "ram": ram}));
        play.wait(5).call("open", &["ram"]).wait(10);
        check_near(play.wait(30).at("player"), v(10.604, 0.0, 0.0), 0.02);
    }
}

#[test]
fn a_patrol_goes_on_from_points_on_the_corners_of_cells_and_against_walls() {
    for (x, z) in [(0.0, -3.0), (-2.0, -2.0), (2.0, 2.0), (0.1, 3.1), (3.85, 0.3), (3.6, -1.0)] {
        let mut play = Play::new(json!({
            "guard": {"at": [-0.5, 0, 0], "actor": {"patrol": ["first", "second"]}},
            "first": {"at": [x, 0, z]},
            "second": {"at": [-20, 0, 0]},
            "wall": wall([4.5, 1.0, 0.0], [1.0, 2.0, 10.0]),
        }));
        assert!(play.wait(800).at("guard").x < n(-4.0), "{x} {z}: {:?}", play.at("guard"));
    }
}

#[test]
fn tank_controls_turn_on_the_spot_and_the_camera_swings_behind() {
    let mut play = Play::new(json!({"player": {"player": {"controls": "tank"}, "camera": "follow"}}));
    check_near(play.hold(Button::Right, 36).at("player"), Vec3::ZERO, 0.001);
    check_near(play.hold(Button::Forward, 60).at("player"), v(3.0, 0.0, 0.0), 0.02);
    check_near(play.world.camera.position, v(0.1, 2.34, 0.0), 0.03);
}

#[test]
fn the_following_camera_stays_out_of_walls_and_backs_off_again() {
    let mut play = Play::new(
        json!({"player": {"player": true, "camera": "follow"}, "wall": wall([0.0, 2.0, 4.0], [20.0, 4.0, 0.01])}),
    );
    for _ in 0..120 {
        assert!(play.hold(Button::Back, 1).world.camera.position.z < n(3.88));
    }
    assert!(play.world.is_seen_from_within(play.world.player().unwrap()));
    play.hold(Button::Forward, 120);
    check_near(play.world.camera.position - play.at("player"), v(0.0, 2.34, 2.9), 0.02);
}

#[test]
fn a_held_direction_outlasts_a_cut_to_a_camera_that_faces_the_other_way() {
    let zone =
        |camera, z: f64| json!({"at": [0, 1, z], "camera_zone": {"camera": camera, "shape": {"box": [9, 4, 8]}}});
    let mut play = Play::new(json!({
        "player": {"player": true, "camera": "fixed"},
        "near": zone("south", 1.0), "south": {"at": [0, 2, 5]},
        "far": zone("north", -7.0), "north": {"at": [0, 2, -12], "camera": {"look_at": "player", "fov": 40}},
    }));
    assert_eq!(play.world.camera.position, v(0.0, 2.0, 5.0));
    check_near(play.hold(Button::Forward, 120).at("player"), v(0.0, 0.0, -6.0), 0.01);
    assert_eq!((play.world.camera.position, play.world.camera.fov), (v(0.0, 2.0, -12.0), Angle::degrees(40)));
    check_near(play.wait(1).hold(Button::Forward, 20).at("player"), v(0.0, 0.0, -5.0), 0.01);
    assert_eq!(play.call("cut_camera", &["south"]).wait(1).world.camera.position, v(0.0, 2.0, 5.0));
    assert_eq!(play.call("cut_camera", &[]).wait(1).world.camera.position, v(0.0, 2.0, -12.0));
}

#[test]
fn a_crate_holds_a_pressure_plate_down_after_the_player_has_left() {
    let mut play = Play::new(json!({
        "player": {"player": true}, "crate": {"at": [0, 0.6, -1], "body": true},
        "plate": {"at": [0, 0, -4], "trigger": {"shape": {"box": [2, 0.2, 2]}}},
    }));
    play.hold(Button::Forward, 90).hold(Button::Back, 60);
    assert_eq!(play.signals(["enter", "leave", "occupied", "vacated"]), [2, 1, 1, 0]);
    assert_eq!(play.call("hide", &["crate"]).wait(1).signals(["leave", "vacated"]), [2, 1]);
}

#[test]
fn a_thin_trigger_notices_a_sprint_but_not_a_teleport() {
    let line = json!({"at": [0, 1, -5], "trigger": {"shape": {"box": [4, 2, 0.01]}}});
    let mut play = Play::new(json!({"player": {"player": {"speed": 120}}, "line": line}));
    assert_eq!(play.hold(Button::Forward, 6).signals(["enter", "leave"]), [1, 1]);
    assert_eq!(play.call("teleport", &["player", "0 0 0"]).wait(2).signals(["enter"]), [1]);
    assert_eq!(play.hold(Button::Back, 30).wait(120).signals(["fell"]), [1]);
    check_near(play.call("teleport", &["player", "0 9 0"]).wait(1).at("player"), v(0.0, 9.0, 0.0), 0.01);
}

#[test]
fn a_lift_carries_the_player_and_a_ball_and_a_wall_keeps_a_switch_from_use() {
    let mut lift = wall([0.0, 0.1, 0.0], [3.0, 0.2, 3.0]);
    lift["mover"] = json!({"slide": [4, 3, 0]});
    let mut play = Play::new(json!({
        "player": {"at": [0, 0.2, 0], "player": true}, "lift": lift, "ball": {"at": [1, 0.5, 1], "body": {"shape": {"sphere": 0.25}}},
        "switch": {"at": [4, 4.3, -1.2], "usable": true}, "wall": wall([4.0, 5.0, -0.6], [1.0, 3.0, 0.1]),
    }));
    play.wait(30).call("open", &["lift"]).wait(70);
    check_near(play.at("player"), v(4.0, 3.2, 0.0), 0.01);
    check_near(play.at("ball"), v(5.0, 3.454, 1.0), 0.01);
    check_near(play.world.ground_below(play.world.player().unwrap()).unwrap().position, v(4.0, 3.2, 0.0), 0.01);
    assert_eq!(play.hold(Button::Use, 1).wait(1).signals(["use"]), [0]);
    assert_eq!(play.call("hide", &["wall"]).hold(Button::Use, 1).signals(["use"]), [1]);
    assert!(play.call("push", &["ball", "0 5 0"]).wait(30).at("ball").y > n(4.5));
}

/// A guard who patrols south of a wall with a door in it, and a player north of it.
fn guarded() -> Play {
    let mut door = wall([5.0, 1.0, 0.0], [2.0, 2.0, 0.1]);
    door["mover"] = json!({"slide": [0, 2, 0], "seconds": 0.1});
    Play::new(json!({
        "player": {"at": [0, 0, -2], "player": true}, "door": door,
        "west": wall([-13.0, 1.5, 0.0], [34.0, 3.0, 0.2]), "east": wall([18.0, 1.5, 0.0], [24.0, 3.0, 0.2]),
        "guard": {"at": [0, 0, 3], "actor": {"patrol": ["a", "b"], "speed": 2, "pause": 0.5, "patience": 6}},
        "a": {"at": [-3, 0, 3]}, "b": {"at": [3, 0, 3]}, "pillar": wall([1.5, 1.0, 3.0], [0.5, 2.0, 1.0]),
    }))
}

#[test]
fn an_actor_patrols_around_a_pillar_and_cannot_see_through_a_wall() {
    let (mut play, mut visits) = (guarded(), Vec::new());
    for _ in 0..90 {
        play.wait(10);
        visits.extend(["a", "b"].into_iter().find(|point| (play.at("guard") - play.at(point)).length() < n(0.1)));
    }
    visits.dedup();
    assert_eq!((&visits[..4], play.signals(["see"])), (&["a", "b", "a", "b"][..], [0]));
}

#[test]
fn an_actor_chases_through_an_open_door_and_catches_once() {
    let mut play = guarded();
    play.call("open", &["door"]).call("teleport", &["player", "0 0 1.7"]).wait(2);
    play.call("teleport", &["player", "0 0 -2"]).wait(420);
    assert_eq!(play.signals(["see", "lose", "catch"]), [1, 0, 1]);
    check_near(play.at("guard"), play.at("player"), 0.9);
    assert_eq!([play.at("guard").to_bits(), play.at("player").to_bits()], [[53528, 0, -118368], [0, 0, -131072]]);
}

#[test]
fn an_actor_loses_a_player_behind_a_closed_door_and_goes_back_to_its_round() {
    let mut play = guarded();
    play.call("teleport", &["player", "0 0 1.7"]).wait(2).call("teleport", &["player", "0 0 -2"]).wait(300);
    let mood = |play: &Play| play.world.cloned::<Actor>(play.world.find("guard").next().unwrap()).unwrap().mood;
    assert_eq!((mood(&play), play.signals(["see", "lose"])), (Mood::Search, [1, 0]));
    assert_eq!((mood(play.wait(200)), play.signals(["see", "lose", "catch"])), (Mood::Patrol, [1, 1, 0]));
    check_near(play.at("guard"), play.at("a"), 0.3);
}

#[test]
fn actors_pass_each_other_and_see_only_ahead() {
    let walker = |x: i32, goal| json!({"at": [x, 0, 0], "actor": {"patrol": goal, "sight": 0}});
    let mut play = Play::new(json!({
        "one": walker(-2, "b"), "two": walker(2, "a"), "a": {"at": [-3, 0, 0]}, "b": {"at": [3, 0, 0]},
        "sentry": {"at": [9, 0, 9], "actor": {"patience": 0.1}}, "player": {"at": [9, 0, 12], "player": true},
    }));
    check_near(play.wait(400).at("one"), play.at("b"), 0.1);
    assert_eq!(play.signals(["see"]), [0]);
    play.call("teleport", &["player", "7 0 3"]).wait(60).call("hide", &["player"]).wait(300);
    assert_eq!(play.signals(["see", "lose"]), [1, 1]);
    check_near(play.at("sentry"), v(9.0, 0.0, 9.0), 0.1);
}
