// The pixel stage: texture, shade, fog, dither and depth.

struct Drawn {
    @location(0) colour: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn draw_pixel(face: Triangle) -> Drawn {
    let pixel = vec2<i32>(face.position.xy);
    // Twice the areas that the pixel's centre makes opposite the second corner and the third.
    let centre = 2 * (pixel - halves(face.sides.x)) + 1;
    let areas = vec2(cross_of(centre, halves(face.sides.z)), cross_of(halves(face.sides.y), centre));
    let later = vec2<i32>(vec2<u32>(areas * face.sides.w) >> vec2(23u));
    let weights = vec3(256 - later.x - later.y, later);
    var fraction = vec2((face.u.x << 16u) + dot(face.u.yz, areas), (face.v.x << 16u) + dot(face.v.yz, areas));
    if SHADING > 0 {
        fraction = wrapped(face, fraction, later);
    }

    let texel = texel_at(vec2(face.v.w, face.colours.w), fraction);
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
        colour = own + (((bytes(face.style.x) - own) * down(shade, 24u)) >> vec3(7u));
    }
    let offset = select(0, dither(pixel), ((face.style.x >> 24u) & DITHERED) != 0);
    let depth = clamp((dot(face.depth.xy, pixel) + face.depth.z) >> 6u, face.depth.w, face.u.w);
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
