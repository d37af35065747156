use serde_json::{Value, json};

use super::*;
use crate::files::Memory;
use crate::testing::png;

fn load(name: &str, text: impl ToString) -> Result<LoadedSheet> {
    read(&Memory::from_iter([(name, text.to_string().into_bytes()), ("hero.png", png(32, 16, [255; 4]))]), name)
}

fn strip(meta: Value) -> Result<LoadedSheet> {
    let frame = |index: u32| json!({"frame": {"x": 8 * index, "y": 0, "w": 8, "h": 8}, "duration": 10 + index});
    load("hero.json", json!({"frames": [frame(0), frame(1), frame(2), frame(3)], "meta": meta}))
}

fn pivots(sheet: &Sheet) -> Vec<[i32; 2]> {
    sheet.frames.iter().map(|frame| frame.pivot.map(Fixed::round)).collect()
}

#[test]
fn a_table_keeps_its_order_and_a_trimmed_frame_keeps_its_pivot() {
    let text = r#"{"frames": {
        "z.png": {"frame": {"x": 2, "y": 0, "w": 6, "h": 30}, "rotated": true, "pivot": {"x": 0.5, "y": 1},
                  "spriteSourceSize": {"x": 3, "y": 8, "w": 6, "h": 30}, "sourceSize": {"w": 20, "h": 40}},
        "a.png": {"frame": {"x": 0, "y": 8.0, "w": 4, "h": 8}}},
      "animations": {"run": ["a.png", "z.png"], "far": ["b.png"]}, "meta": {"image": "C:\\art\\HERO.png"}}"#;
    let LoadedSheet { sheet, warnings, .. } = load("other.json", text).unwrap();
    assert_eq!(
        (sheet.frames[0].name.as_str(), sheet.frames[0].rect),
        ("z.png", Rect { turned: true, ..Rect::new(2, 0, 6, 30) })
    );
    assert_eq!(pivots(&sheet), [[7, 32], [2, 4]]);
    assert_eq!(sheet.clips[0].steps, [(1, 100), (0, 200)]);
    assert!(matches!(&warnings[..], [only] if only.message.contains("`b.png`")));
    assert!(load("a.json", text.replace("true", "false")).unwrap_err().message.contains("`z.png` reaches to 8,30"));
}

#[test]
fn tags_become_clips_in_every_direction() {
    for (direction, repeat, frames, looping) in [
        ("forward", json!(null), &[1, 2, 3][..], true),
        ("reverse", json!("2"), &[3, 2, 1, 3, 2, 1], false),
        ("pingpong", json!("0"), &[1, 2, 3, 2], true),
        ("pingpong_reverse", json!(3), &[3, 2, 1, 2, 3, 2, 1], false),
    ] {
        let tag = json!({"name": "a", "from": 1, "to": 3, "direction": direction, "repeat": repeat});
        let clip = strip(json!({"frameTags": [tag]})).unwrap().sheet.clips.remove(0);
        assert_eq!(
            (clip.steps.iter().map(|step| step.0).collect::<Vec<_>>(), clip.looping),
            (frames.to_vec(), looping)
        );
        assert_eq!(clip.milliseconds(), frames.iter().map(|frame| 10 + frame).sum::<u32>());
    }
    for (to, repeat, cause) in [(4, "1", "there are 4"), (3, "999999999999", "limit")] {
        let tag = json!({"name": "a", "from": 1, "to": to, "repeat": repeat});
        assert!(strip(json!({"frameTags": [tag]})).unwrap_err().message.contains(cause));
    }
}

#[test]
fn a_slice_gives_pivots_and_a_renamed_picture_is_found() {
    let key = |frame, x| json!({"frame": frame, "bounds": {"x": x, "y": 1, "w": 2, "h": 2}, "pivot": {"x": 1, "y": 6}});
    let loaded = strip(json!({"image": "old.png", "slices": [{"keys": [key(0, 0), key(2, 4)]}]})).unwrap();
    assert_eq!(pivots(&loaded.sheet), [[1, 7], [1, 7], [5, 7], [5, 7]]);
    assert_eq!((loaded.texture.width(), loaded.warnings.len(), loaded.sheet.clips[0].name.as_str()), (32, 1, "all"));
}

#[test]
fn written_grids_rectangles_and_clips_load() {
    let text = "pivot = [0.5, 1]\npixels_per_unit = 16\ngrid = { size = [10, 14], margin = 1, spacing = 1 }
        [[frames]]\nname = 'hat'\nrect = [24, 0, 8, 4]\npivot_texels = [1, 2]
        [clips.wave]\nframes = [1, 'hat']\nmilliseconds = [50, 70]\nlooping = false";
    let sheet = load("hero.toml", text).unwrap().sheet;
    let rects: Vec<_> = sheet.frames.iter().map(|frame| frame.rect).collect();
    assert_eq!(rects, [Rect::new(1, 1, 10, 14), Rect::new(12, 1, 10, 14), Rect::new(24, 0, 8, 4)]);
    assert_eq!((pivots(&sheet), sheet.pixels_per_unit), (vec![[5, 14], [5, 14], [1, 2]], Some(Fixed::int(16))));
    assert_eq!((&sheet.clips[0].steps[..], sheet.clips[0].looping), (&[(1, 50), (2, 120)][..], false));
    let error = load("hero.toml", text.replace("[1, 'hat']", "[1, 'hatt']")).unwrap_err();
    assert!(error.line == Some(9) && error.message.contains("did you mean `hat`"), "{error}");
}

#[test]
fn a_missing_picture_gets_a_stand_in_and_a_bare_image_is_one_frame() {
    let missing = load("a.toml", "image = 'gone.png'\nframes = [{ rect = [90, 0, 10, 5] }]").unwrap();
    assert_eq!((missing.texture.width(), missing.warnings.len()), (100, 1));
    assert_eq!(pivots(&load("hero.png", "").unwrap().sheet), [[16, 8]]);
}
