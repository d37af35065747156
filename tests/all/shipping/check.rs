use crate::desk::Desk;

/// Checks the game, and expects exactly one problem: in `file`, on one of `lines`, with all of `words`.
#[track_caller]
fn finds(desk: &Desk, file: &str, lines: std::ops::RangeInclusive<usize>, words: &[&str]) {
    let report = desk.json(&["check", "g"], 1);
    let [problem] = &report["problems"].as_array().unwrap()[..] else { panic!("{report:#}") };
    let (message, line) = (problem["message"].as_str().unwrap(), problem["line"].as_u64().unwrap_or(0) as usize);
    assert!(problem["file"].as_str().unwrap().ends_with(file) && lines.contains(&line), "{problem} {lines:?}");
    assert!(words.iter().all(|word| message.contains(word)), "{problem}");
}

/// Makes one mistake in a new game. A map's problems are placed where their entity begins, and a rule's in the rule.
#[track_caller]
fn check(file: &str, old: &str, new: &str, words: &[&str]) {
    let desk = Desk::with_a_game();
    let line = desk.edit(&format!("g/{file}"), old, new);
    finds(&desk, file, line.saturating_sub(9).max(1)..=line, words);
}

#[test]
fn a_missing_file_gets_a_suggestion() {
    check("room.map", "models/key.obj", "models/kye.obj", &["did you mean `models/key.obj`"]);
    check("room.map", " flags ", " flag ", &["did you mean `flags`"]);
}

#[test]
fn letter_case_is_checked_wherever_a_file_is_named() {
    check("room.map", "sounds/door.wav", "Sounds/door.wav", &["letter case", "`sounds/door.wav`"]);
    check("game.toml", "\"story.ink\"", "\"Story.ink\"", &["letter case", "`story.ink`"]);
    check("models/key.obj", "key.mtl", "KEY.mtl", &["letter case", "`models/key.mtl`"]);
    let desk = Desk::with_a_game();
    std::fs::rename(desk.path("g/textures/grass.png"), desk.path("g/textures/Grass.png")).unwrap();
    finds(&desk, "room.map", 1..=usize::MAX, &["letter case", "`textures/Grass.png`"]);
}

#[test]
fn unknown_names_get_suggestions() {
    check("game.toml", "run_speed", "run_sped", &["did you mean `run_speed`"]);
    check("game.toml", "if polite", "if polit", &["did you mean `polite`"]);
    check("game.toml", "on = \"escaped\"", "on = \"escape\"", &["did you mean `escaped`"]);
    check("game.toml", "lock_input", "lock_inptu", &["did you mean `lock_input`"]);
    check("room.map", "\"talk\" \"keeper\"", "\"tlak\" \"keeper\"", &["did you mean `talk`"]);
    check("room.map", "\"talk\" \"keeper\"", "\"talk\" \"keper\"", &["knot", "did you mean `keeper`"]);
    check("game.toml", "light = {", "position = [0, 1, 0]\nlight = {", &["`position` does nothing in a prefab"]);
}

#[test]
fn a_spawn_point_must_be_free_and_over_a_floor() {
    check("room.map", "0 -96 24", "0 -130 24", &["inside a wall", "move it by [0, 0, -0.5]"]);
    check("room.map", "0 -96 24", "0 -600 24", &["no floor"]);
}

#[test]
fn an_entrance_deep_in_a_block_is_found_in_a_scene_that_only_the_story_leads_to() {
    let desk = Desk::with_a_game();
    let corners = (0..8).map(|at| format!("v {} {} {}\n", at % 2 * 6 - 3, at / 2 % 2 * 6 - 3, at / 4 * 6 - 3));
    let faces = "f 1 5 7 3\nf 2 4 8 6\nf 1 2 6 5\nf 3 7 8 4\nf 1 3 4 2\nf 5 6 8 7\n";
    desk.write("g/block.obj", corners.collect::<String>() + faces);
    let scene = "on_timer = 'change_scene vault.toml at=stairs'\n[[entity]]\nmodel = 'block.obj'\n\
                 [[entity]]\nname = 'spawn'\nposition = [0, 3, 0]\n[[entity]]\nname = 'stairs'\nposition = [0, 0.5, 0]\n";
    desk.write("g/vault.toml", scene);
    desk.edit("g/story.ink", "~ polite = true", "~ change_scene(\"vault.toml\")");
    desk.edit("g/story.ink", "VAR polite", "EXTERNAL change_scene(scene)\nVAR polite");
    finds(&desk, "vault.toml", 7..=8, &["`stairs` is inside a wall", "[0, 2.5, 0]"]);
}

#[test]
fn a_visual_that_is_not_allowed_is_found_in_a_scene_that_only_the_catalog_names() {
    let desk = Desk::with_a_game();
    desk.write("g/catalog.toml", "[[scene]]\nfile = 'yard.toml'\nstages = ['stage.toml']");
    desk.write("g/yard.toml", "version = 1");
    desk.write("g/definitions.toml", "[guard]\nvisual = 'keeper'");
    desk.write("g/assets.toml", "[base]\nkeeper = 'models/keeper.obj'\nkey = 'models/key.obj'");
    desk.write("g/stage.toml", "\n[[placement]]\nentity = 'guard'\nvisual = 'key'");
    finds(&desk, "stage.toml", 2..=4, &["`key`", "`guard`", "allow"]);
}

#[test]
fn a_scene_over_the_budget_is_found() {
    let desk = Desk::with_a_game();
    let bodies = "[[entity]]\nposition = [0, 50, 0]\nbody = true\n".repeat(500);
    desk.write("g/heap.toml", format!("level = 'room.map'\n{bodies}"));
    desk.edit("g/game.toml", "\"room.map\"", "\"heap.toml\"");
    finds(&desk, "heap.toml", 0..=0, &["budget", "501 bodies"]);
}
