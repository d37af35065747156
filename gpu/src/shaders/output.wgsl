// Shows the picture in a window, and brings depth where it can be copied from.

struct Letterbox {
    // The window pixel of the picture's top-left corner, and the width and height that it covers.
    place: vec4<i32>,
    // The picture's width and height.
    size: vec4<i32>,
}

@group(0) @binding(5) var finished: texture_2d<f32>;
@group(0) @binding(6) var<uniform> letterbox: Letterbox;

@fragment
fn upscale(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let inside = vec2<i32>(position.xy) - letterbox.place.xy;
    if any(inside < vec2(0)) || any(inside >= letterbox.place.zw) {
        return vec4(0.0, 0.0, 0.0, 1.0);
    }
    let source = vec2<u32>((2 * inside + 1) * letterbox.size.xy) / vec2<u32>(2 * letterbox.place.zw);
    let five_bits = vec3<i32>(textureLoad(finished, vec2<i32>(source), 0).xyz * 255.0 + 0.5) >> vec3(3u);
    return vec4(vec3<f32>(expand(five_bits)) / 255.0, 1.0);
}

// GL cannot copy from a depth texture.
@fragment
fn copy_depth(@builtin(position) position: vec4<f32>) -> @location(0) u32 {
    return u32(textureLoad(finished, vec2<i32>(position.xy), 0).x * 16777216.0);
}
