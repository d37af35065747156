//! The suite can fail: each small change to the shader makes some frame of the default run differ.

use wobble_conformance::{cases, gpu_for_test, reference};
use wobble_gpu::{GpuRenderer, shader_source};

/// The topic to try first, which spares building shader variants that do not matter; the text; and its replacement.
#[rustfmt::skip]
const MUTATIONS: &[[&str; 3]] = &[
    ["transform", "+ vec3<i32>(small);", "+ vec3<i32>(small & vec3(0xfffeu));"],
    ["transform", "low + i32(numerator - low * divisor >= divisor)", "low + i32(numerator - low * divisor > divisor)"],
    ["snapping", "(halves(screen) + 8)", "(halves(screen) + 7)"],
    ["coverage", "vec2<f32>(2 * pixel - size) /", "(vec2<f32>(2 * pixel - size) + vec2(0.125, 0.0)) /"],
    ["coverage", "(signed_area < 0) != ((facts.y & MIRRORED) != 0)", "signed_area < 0"],
    ["clipping", "if to_start < 0 {", "if to_start >= 0 {"],
    ["clipping", "(middle & vec3(0xffffu)) + 32768u", "(middle & vec3(0xffffu))"],
    ["clipping", "-near, plane == 0)", "-near - 1, plane == 0)"],
    ["clipping", "corner.clip = pin(corner.clip, plane, near);", ""],
    ["depth", "(first.z << 6u) + 32", "(first.z << 6u) + 31"],
    ["depth", "least - (least >> 3u)", "least - (least >> 2u)"],
    ["mapping", ">> vec4(2u)) + 8192;", ">> vec4(2u));"],
    ["mapping", "fraction ^ -(repeats & vec2(1))", "fraction ^ -(repeats & vec2(2))"],
    ["mapping", "repeats > vec2(0)", "repeats > vec2(1)"],
    ["modulation", "(texel * shade) >> vec3(4u)", "(texel * shade + 1) >> vec3(4u)"],
    ["modulation", "weights) + 0x00800080;\n    let odd", "weights) + 0x0080007f;\n    let odd"],
    ["dither", "0x26374051", "0x26374151"],
    ["dither", "bytes(record(0).z) + dither(vec2<i32>(position.xy))", "bytes(record(0).z)"],
    ["alpha", "if texel < 0x8000 {", "if texel <= 0x8000 {"],
    ["fog", "* down(shade, 24u)) >> vec3(7u)", "* down(shade, 24u) + 1) >> vec3(7u)"],
    ["fog", "max(down(colour, 24u), amount)", "amount"],
    ["blend", "& vec3(0xf8))", "& vec3(0xfc))"],
    ["material/second", "diffuse * (second + 1)", "diffuse * (second + 1) + 1"],
    ["material/normal", "(channels(texel_at(maps.xy, fraction)) - 16)", "(channels(texel_at(maps.xy, fraction)) - vec3(16, 15, 16))"],
    ["material/normal-map-mirrored", "down(stage.directions.x, 24u) ==", "0 =="],
    ["material/specular", "((alpha * alpha) >> 6u) + 4", "((alpha * alpha) >> 6u) + 5"],
    ["material/orm", "vec3(255 - orm.z)", "vec3(256 - orm.z)"],
    ["material/emissive", "modulate(albedo, shade) + glow", "modulate(albedo, shade) + (glow & vec3(254))"],
    ["material/scroll", "a.uv + limits.xy", "a.uv + limits.xx"],
    ["material/depth-bias", "(greatest >> 12u) + 2", "(greatest >> 12u) + 3"],
    ["skinning", " + (((moved & vec3(255)) * weight) >> vec3(8u))", ""],
    ["skinning", "own = sum >> vec3(16u);", "own = (sum + 32768) >> vec3(16u);"],
    ["light", "dot(normal, toward) + 2048", "dot(normal, toward)"],
    ["light", "(left * left) >> 12u", "(left * left + 2048) >> 12u"],
    ["light/spot", ">> 4u, 0, 4096)", ">> 4u, 0, 4080)"],
    ["sprite", ">> 12u, ray.w, faces_all)", ">> 12u, ray.w - (ray.w >> 6u), faces_all)"],
    ["read-back", ".x * 16777216.0)", ".x * 16777215.0)"],
    ["upscaling", "(2 * inside + 1) * letterbox.size.xy", "2 * inside * letterbox.size.xy"],
];

#[test]
fn the_default_suite_catches_every_mutation() {
    let Some(gpu) = gpu_for_test() else { return };
    let (source, mut reference, mut missed) = (shader_source(), reference(), Vec::new());
    let mut unchanged = GpuRenderer::new(gpu.clone()).unwrap();
    for [_, text, _] in MUTATIONS {
        assert_eq!(source.matches(text).count(), 1, "`{text}` has to be in the shader exactly once");
    }
    for [topic, text, replacement] in MUTATIONS {
        let mut mutant = GpuRenderer::with_shader(gpu.clone(), &source.replace(text, replacement)).unwrap();
        let mut run = cases::share(&cases::select(&[]).unwrap(), cases::DEFAULT_FRAMES);
        run.sort_by_key(|(case, _)| !case.name.starts_with(topic));
        let mut scenes =
            run.iter().flat_map(|&(case, frames)| (0..frames).map(|frame| case.scene(cases::DEFAULT_SEED + frame)));
        // A mutant that does not compile is an error here, not a catch.
        match scenes.find(|scene| scene.difference(&mut reference, &mut mutant).expect(text).is_some()) {
            Some(scene) => {
                assert_eq!(scene.difference(&mut reference, &mut unchanged), Ok(None), "it differs unchanged")
            }
            None => missed.push(text),
        }
    }
    assert!(missed.is_empty(), "no frame notices a change to {missed:#?}");
}
