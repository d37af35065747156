// The usual float pipeline for this look: snapped f32 vertices, affine varyings and a sampler.

override SKINNED = false;

struct Lamp {
    position_range: vec4<f32>,
    axis_edge: vec4<f32>,
    colour_cone: vec4<f32>,
}

struct Frame {
    half_size_unzoom: vec4<f32>,
    sky: vec4<f32>,
    lamps: array<Lamp, 32>,
}

struct Draw {
    to_clip: mat3x4<f32>,
    to_normal: mat3x3<f32>,
    ambient: vec3<f32>,
    // 0 for baked light, 1 for paint and 2 for a sprite.
    colour_mode: f32,
    tint: vec3<f32>,
    dither: f32,
    fog: vec2<f32>,
    scroll: vec2<f32>,
    near: f32,
    // 1 if fog turns it into the sky's colour; 0 if, being blended, into nothing.
    opaque: f32,
    lamps: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> draw: Draw;
@group(0) @binding(2) var<uniform> joints: array<mat3x4<f32>, 256>;
@group(1) @binding(0) var map: texture_2d<f32>;
@group(1) @binding(1) var nearest: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(linear) uv: vec2<f32>,
    @location(1) @interpolate(linear) shade_fog: vec4<f32>,
}

fn light(position: vec3<f32>, normal: vec3<f32>, lamps: u32) -> vec3<f32> {
    var sum = vec3(0.0);
    for (var index = 0u; index < 32u && (lamps >> index) != 0u; index++) {
        if ((lamps >> index) & 1u) == 0u {
            continue;
        }
        let lamp = frame.lamps[index];
        var toward = lamp.axis_edge.xyz;
        var share = 1.0;
        if lamp.position_range.w > 0.0 {
            let offset = lamp.position_range.xyz - position;
            let left = max(1.0 - length(offset) / lamp.position_range.w, 0.0);
            toward = normalize(offset);
            let cone = saturate((dot(toward, lamp.axis_edge.xyz) - lamp.axis_edge.w) * lamp.colour_cone.w);
            share = left * left * select(1.0, cone, lamp.colour_cone.w > 0.0);
        }
        sum += lamp.colour_cone.rgb * share * select(max(dot(toward, normal), 0.0), 1.0, draw.colour_mode == 2.0);
    }
    return sum;
}

@vertex
fn vertex(
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) normal: vec4<f32>,
    @location(4) joint: vec4<u32>,
    @location(5) weight: vec4<f32>,
) -> Corner {
    var point = vec4(position, 1.0);
    var facing = normal.xyz;
    if SKINNED {
        let first = 1.0 - weight.y - weight.z - weight.w;
        let pose = joints[joint.x] * first + joints[joint.y] * weight.y + joints[joint.z] * weight.z + joints[joint.w] * weight.w;
        point = vec4(point * pose, 1.0);
        facing = vec4(facing, 0.0) * pose;
    }
    var clip = point * draw.to_clip;
    var added = draw.ambient + select(vec3(0.0), abs(normal.xyz), draw.colour_mode == 2.0);
    // The instance is always 0. Without it, lavapipe compiles the shader again at every draw, to inline the uniform.
    let lamps = draw.lamps | instance;
    if lamps != 0u {
        added += light(vec3(clip.xy * frame.half_size_unzoom.zw, -clip.z), normalize(facing * draw.to_normal), lamps);
    }
    let own = colour * (255.0 / 128.0);
    let shade = select(own.rgb * added, own.rgb + added, draw.colour_mode == 0.0) * draw.tint;
    let fog = max(own.a, saturate((clip.z - draw.fog.x) * draw.fog.y));
    if clip.z > draw.near {
        let half_size = frame.half_size_unzoom.xy;
        clip = vec3((floor((clip.xy / clip.z + 1.0) * half_size + 0.5) / half_size - 1.0) * clip.z, clip.z);
    }
    return Corner(vec4(clip.x, -clip.y, draw.near, clip.z), uv + draw.scroll, vec4(min(shade, vec3(2.0)), fog));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let texel = textureSample(map, nearest, corner.uv);
    if texel.a < 0.5 {
        discard;
    }
    let pixel = vec2<u32>(corner.position.xy);
    let entry = (select(0x37265140u, 0x26374051u, (pixel.y & 2u) != 0u) >> (((pixel.y & 1u) * 4u + (pixel.x & 3u)) * 4u)) & 15u;
    let colour = mix(texel.rgb * corner.shade_fog.rgb * 248.0, frame.sky.rgb * draw.opaque, corner.shade_fog.a);
    return vec4(floor((colour + 0.5 + (f32(entry) - 4.0) * draw.dither) / 8.0) / 31.0, 1.0);
}
