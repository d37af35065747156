// Integer textures stand in for storage buffers, which WebGL2 lacks. records.rs and resident.rs say what is in them.

@group(0) @binding(0) var frame_words: texture_2d<i32>;
@group(0) @binding(1) var mesh_words: texture_2d<i32>;
@group(0) @binding(2) var texels: texture_2d<u32>;
// What the vertex pass left: each vertex on the screen, and the light for pixels.
@group(0) @binding(3) var placed_corners: texture_2d<i32>;
@group(0) @binding(4) var placed_light: texture_2d<i32>;

// 0 is plain, 1 layered and 2 per pixel.
override SHADING: i32 = 0;
override TEXEL_ROW_BITS: u32 = 11u;

const FIRST_TILE = 2;

fn record(address: i32) -> vec4<i32> {
    return textureLoad(frame_words, vec2(address & 511, address >> 9u), 0);
}

fn mesh_record(address: i32) -> vec4<i32> {
    return textureLoad(mesh_words, vec2(address & 2047, address >> 11u), 0);
}

// One of the records of a vertex. Bit 31 of first says that it is a quad's, and bit 30 that it has joints.
fn vertex_record(first: i32, index: i32, part: i32) -> vec4<i32> {
    let address = (first & 0x3fffffff) + index * (2 + ((first >> 30u) & 1)) + part;
    if first < 0 {
        return record(address);
    }
    return mesh_record(address);
}

// Each item has one or two tiles of 8x8 in the targets of the vertex pass, 128 tiles to a row.
fn tile_texel(tile: i32, index: i32) -> vec2<i32> {
    return vec2(((tile & 127) << 3u) | (index & 7), ((tile >> 7u) << 3u) | (index >> 3u));
}

// Covers the whole target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.5, 1.0);
}
