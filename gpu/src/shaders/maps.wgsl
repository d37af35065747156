// The colour of a surface that has more than a repeating diffuse map. A missing map is one neutral texel.

const CLAMP = 1;
const MIRROR = 2;

fn wrapped(face: Triangle, flags: i32, fraction: vec2<i32>, weights: vec2<i32>) -> vec2<i32> {
    let modes = vec2(flags >> 2u, flags >> 4u) & vec2(3);
    let rough = face.start + face.rises.xy * weights.x + face.rises.zw * weights.y;
    // The exact fraction settles which repeat a rough value is in.
    let repeats = (rough - vec2<i32>(vec2<u32>(fraction) >> vec2(16u)) + 0x8000) >> vec2(16u);
    let held = select(-vec2<i32>(repeats > vec2(0)), fraction, repeats == vec2(0));
    let turned = fraction ^ -(repeats & vec2(1));
    return select(select(fraction, turned, modes == vec2(MIRROR)), held, modes == vec2(CLAMP));
}

// The colour before fog.
fn layered_colour(face: Triangle, diffuse: vec3<i32>, shade: vec3<i32>, fraction: vec2<i32>, weights: vec3<i32>) -> vec3<i32> {
    let factors = record(face.style + 2);
    let layers = record(face.style + 3);
    let second = channels(texel_at(layers.xy, fraction * factors.w));
    let albedo = (diffuse * (second + 1)) >> vec3(5u);
    let glow = times(texel_at(layers.zw, fraction), factors.z);
    if SHADING < 2 {
        return modulate(albedo, shade) + glow;
    }

    let maps = record(face.style + 4);
    let normal = (channels(texel_at(maps.xy, fraction)) - 16) * 2;
    let gloss = times(texel_at(maps.zw, fraction), factors.x);
    let orm = times(texel_at(record(face.style + 5).xy, fraction), factors.y);
    let toward = bytes(blend_bytes(face.toward, weights)) - 128;
    let halfway = bytes(blend_bytes(face.halfway, weights)) - 128;
    let lit = (clamp(dot(normal, toward), 0, 3840) * 17) >> 8u;
    let direct = share_of(bytes(blend_bytes(face.direct, weights)), vec3(lit));
    let matte = vec3(255 - orm.z);
    let light = min(share_of(shade, orm.xxx) + share_of(direct, matte), vec3(255));
    let mirror = min(share_of(gloss, matte) + share_of(expand(albedo), orm.zzz), vec3(255));
    return modulate(albedo, light) + share_of(share_of(mirror, direct), vec3(highlight(normal, halfway, orm.y))) * 4 + glow;
}

// The strength of the highlight, out of 255: the GGX lobe, dimmed as it widens.
fn highlight(normal: vec3<i32>, halfway: vec3<i32>, roughness: i32) -> i32 {
    let alpha = (roughness * roughness) >> 8u;
    let width = ((alpha * alpha) >> 6u) + 4;
    let along = max(dot(normal, halfway), 0);
    let whole = (dot(normal, normal) * dot(halfway, halfway)) >> 8u;
    let cosine = (along * along) >> 8u;
    let top = width * whole;
    let divisor = max(width * cosine + ((whole - cosine) << 10u), 1);
    let lobe = min(quotient(f32(top) * 256.0 / f32(divisor), top << 8u, divisor), 255);
    return (((lobe * (lobe + 1)) >> 8u) * (256 - ((roughness * 3) >> 2u))) >> 8u;
}

// value * part / 255 for bytes, exact at both ends of part.
fn share_of(value: vec3<i32>, part: vec3<i32>) -> vec3<i32> {
    return (value * (part + 1)) >> vec3(8u);
}

// The channels of a texel, as bytes, times three factors out of 255.
fn times(texel: i32, factors: i32) -> vec3<i32> {
    return share_of(bytes(factors), expand(channels(texel)));
}

fn expand(five_bits: vec3<i32>) -> vec3<i32> {
    return (five_bits << vec3(3u)) | (five_bits >> vec3(2u));
}
