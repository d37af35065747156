// The pixel stage: texture, shade, fog, dither and depth.

struct Drawn {
    @location(0) colour: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn draw_pixel(face: Triangle) -> Drawn {
    let pixel = vec2<i32>(face.position.xy);
    let look = record(face.style);
    let first = vec2(face.shape.x, face.shape.x >> 11u) & vec2(2047, 1023);
    let to_b = (vec2(face.shape.y, face.shape.y >> 11u) & vec2(2047, 1023)) - first;
    let to_c = vec2(down(face.shape.x, 21u), down(face.shape.y, 21u)) - first;
    // Twice the areas that the pixel's centre makes opposite the second corner and the third.
    let centre = 2 * (pixel - first) + 1;
    let areas = vec2(cross_of(centre, to_c), cross_of(to_b, centre));
    let later = vec2<i32>(vec2<u32>(areas * face.shape.z) >> vec2(23u));
    let weights = vec3(256 - later.x - later.y, later);
    let start = vec2(face.shape.w << 16u, face.shape.w & ~0xffff);
    var fraction = start + face.slopes.xy * areas.x + face.slopes.zw * areas.y;
    if SHADING > 0 {
        fraction = wrapped(face, look.z >> 24u, fraction, later);
    }

    let texel = texel_at(look.xy, fraction);
    if texel < 0x8000 {
        discard;
    }
    let shade = blend_bytes(face.colours.xyz, weights);
    var colour = modulate(channels(texel), bytes(shade));
    if SHADING > 0 {
        colour = layered_colour(face, channels(texel), bytes(shade), fraction, weights);
    }
    if ((face.colours.x | face.colours.y | face.colours.z) >> 24u) != 0 {
        let own = min(colour, vec3(255));
        colour = own + (((bytes(look.z) - own) * down(shade, 24u)) >> vec3(7u));
    }
    let offset = select(0, dither(pixel), ((look.z >> 24u) & DITHERED) != 0);
    let depth = clamp((dot(face.depth.xy, pixel) + face.depth.z) >> 6u, face.depth.w, face.colours.w);
    return Drawn(stored(colour + offset), f32(depth) / 16777216.0);
}

@fragment
fn draw_background(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    return stored(bytes(record(0).z) + dither(vec2<i32>(position.xy)));
}

// map is an address and a size; fraction is U and V out of 2^32.
fn texel_at(map: vec2<i32>, fraction: vec2<i32>) -> i32 {
    let size = vec2<u32>(halves(map.y));
    let at = ((vec2<u32>(fraction) >> vec2(16u)) * size) >> vec2(16u);
    let address = u32(map.x) + at.y * size.x + at.x;
    return i32(textureLoad(texels, vec2<i32>(vec2(address & ((1u << TEXEL_ROW_BITS) - 1u), address >> TEXEL_ROW_BITS)), 0).x);
}

fn channels(texel: i32) -> vec3<i32> {
    return vec3(texel, texel >> 5u, texel >> 10u) & vec3(31);
}

fn modulate(texel: vec3<i32>, shade: vec3<i32>) -> vec3<i32> {
    return (texel * shade) >> vec3(4u);
}

// The console's table, plus 4, a hexadecimal digit for each pixel from the right.
fn dither(pixel: vec2<i32>) -> i32 {
    let rows = select(0x37265140, 0x26374051, (pixel.y & 2) != 0);
    return ((rows >> u32(((pixel.y & 1) << 4u) | ((pixel.x & 3) << 2u))) & 15) - 4;
}

// Five bits at the top of each byte stay exact under the hardware's saturating add and subtract.
fn stored(colour: vec3<i32>) -> vec4<f32> {
    return vec4(vec3<f32>(clamp(colour, vec3(0), vec3(255)) & vec3(0xf8)) / 255.0, 1.0);
}
