// Triangle set-up. Each vertex sets up its whole triangle and hands the result on flat, so that the hardware decides
// only which pixels are covered.

// Bits of a style's flags.
const TWO_SIDED = 1;
const DITHERED = 2;

// The time that a triangle takes grows with each word that the plain variant reads, so they are packed.
struct Triangle {
    @builtin(position) position: vec4<f32>,
    // The snapped corners in two words; 2^30 / area; and the fractions of U and V at the first corner, as halves.
    @location(0) @interpolate(flat, either) shape: vec4<i32>,
    // Depth across, down and at pixel (0, 0), with 6 fraction bits; then the least depth.
    @location(1) @interpolate(flat, either) depth: vec4<i32>,
    // The slopes of U and V toward the second corner, and toward the third.
    @location(2) @interpolate(flat, either) slopes: vec4<i32>,
    // Shade and fog at the corners; then the greatest depth.
    @location(3) @interpolate(flat, either) colours: vec4<i32>,
    @location(4) @interpolate(flat, either) style: i32,
    // U and V at the first corner.
    @location(5) @interpolate(flat, either) start: vec2<i32>,
    // 1/256 of the rises of U and of V. They count whole repeats.
    @location(6) @interpolate(flat, either) rises: vec4<i32>,
    @location(7) @interpolate(flat, either) direct: vec3<i32>,
    @location(8) @interpolate(flat, either) toward: vec3<i32>,
    @location(9) @interpolate(flat, either) halfway: vec3<i32>,
}

// A corner on the screen.
struct Shown {
    point: Point,
    uv: vec2<i32>,
    light: vec3<i32>,
}

struct Face {
    a: Shown,
    b: Shown,
    c: Shown,
}

// A job is 8 slots for one block of triangles. A triangle has one slot, and one more for each plane that may cut it.
@vertex
fn set_up(@builtin(vertex_index) vertex: u32) -> Triangle {
    let job = record(i32(vertex / 24u));
    let slots = (job.w >> 7u) & 7;
    let slot = ((job.w >> 10u) & 7) * 8 + i32((vertex / 3u) & 7u);
    let number = i32((f32(slot) + 0.5) / f32(slots));
    let fan = slot - number * slots;
    if number >= (job.w & 15) {
        return nothing();
    }
    let indices = bytes(mesh_record(job.x + (number >> 2u))[number & 3]);
    let tile = down(job.w, 14u);
    let a = textureLoad(placed_corners, tile_texel(tile, indices.x), 0);
    let b = textureLoad(placed_corners, tile_texel(tile, indices.y), 0);
    let c = textureLoad(placed_corners, tile_texel(tile, indices.z), 0);
    let planes = select(0, a.w | b.w | c.w, slots > 1);
    let pairs = (planes & 21) + ((planes >> 1u) & 5);
    if (a.w & b.w & c.w & planes) != 0 || fan > (pairs & 3) + ((pairs >> 2u) & 3) + (pairs >> 4u) {
        return nothing();
    }
    var face = Face(fetch(job, indices.x, a), fetch(job, indices.y, b), fetch(job, indices.z, c));
    if planes != 0 {
        let range = record(job.z + 3);
        let whole = Corners(
            unplaced(face.a, tile, indices.x),
            unplaced(face.b, tile, indices.y),
            unplaced(face.c, tile, indices.z),
        );
        let part = clipped(whole, planes, range.x, fan);
        face = Face(on_screen(part.a, range), on_screen(part.b, range), on_screen(part.c, range));
    }
    return triangle(face.a, face.b, face.c, record(job.z + 4).xy, vertex % 3u);
}

fn fetch(job: vec4<i32>, index: i32, placed: vec4<i32>) -> Shown {
    var corner = Shown(Point(placed.x, placed.y, placed.z), vertex_record(job.y, index, 1).xy, vec3(0));
    if SHADING == 2 {
        corner.light = textureLoad(placed_light, tile_texel(down(job.w, 14u), index), 0).xyz;
    }
    return corner;
}

// The corner as it was before projection and fog, from the item's second tile.
fn unplaced(corner: Shown, tile: i32, index: i32) -> Corner {
    let own = textureLoad(placed_corners, tile_texel(tile + 1, index), 0);
    return Corner(own.xyz, corner.uv, (corner.point.colour & 0xffffff) | (own.w & ~0xffffff), corner.light);
}

fn on_screen(corner: Corner, range: vec4<i32>) -> Shown {
    return Shown(project(corner.clip, corner.colour, range), corner.uv, corner.light);
}

fn nothing() -> Triangle {
    var empty: Triangle;
    empty.position = vec4(2.0, 2.0, 0.5, 1.0);
    return empty;
}

// facts are the draw's style and flags.
fn triangle(a: Shown, second: Shown, third: Shown, facts: vec2<i32>, own: u32) -> Triangle {
    let size = record(0).xy;
    let look = record(facts.x);
    let first = snap(a.point.screen);
    var to_b = snap(second.point.screen) - first;
    var to_c = snap(third.point.screen) - first;
    let signed_area = cross_of(to_b, to_c);
    let front = (signed_area < 0) != ((facts.y & MIRRORED) != 0);
    if signed_area == 0 || !(front || ((look.z >> 24u) & TWO_SIDED) != 0) {
        return nothing();
    }
    // From here the corners go clockwise.
    var b = second;
    var c = third;
    if signed_area < 0 {
        b = third;
        c = second;
        let swapped = to_b;
        to_b = to_c;
        to_c = swapped;
    }
    let at_a = vec3(halves(a.point.screen), a.point.depth);
    let at_b = vec3(halves(b.point.screen), b.point.depth);
    let at_c = vec3(halves(c.point.screen), c.point.depth);
    let area = abs(signed_area);
    let reciprocal = 1.0 / f32(area);
    // Together these are 2^39 / area.
    let high = long_quotient(reciprocal * 2147483648.0, reciprocal, ~0x7fffffff, area);
    let remainder = (~0x7fffffff - high * area) << 8u;
    let low = quotient(f32(remainder) * reciprocal, remainder, area);

    let limits = record(facts.x + 1);
    let depths = vec3(at_a.z, at_b.z, at_c.z);
    let least = min(min(depths.x, depths.y), depths.z);
    let greatest = max(max(depths.x, depths.y), depths.z);
    let held = clamp(vec2(least - (least >> 3u), greatest + (greatest >> 3u) + 32), limits.zz, limits.ww);
    let start = a.uv + limits.xy;
    let rises = vec4(b.uv - a.uv, c.uv - a.uv);

    var result: Triangle;
    let pixel = first + select(select(to_c, to_b, own == 1u), vec2(0), own == 0u);
    let across = vec2<f32>(2 * pixel - size) / vec2<f32>(size);
    result.position = vec4(across.x, -across.y, 0.5, 1.0);
    result.shape = vec4(packed_corners(first, first + to_b, first + to_c), down(high, 1u), pair(start));
    result.depth = vec4(depth_plane(at_a, at_b - at_a, at_c - at_a, greatest, look.w & 15), held.x);
    result.slopes = slope(rises, high, low);
    result.colours = vec4(a.point.colour, b.point.colour, c.point.colour, held.y);
    result.style = facts.x;
    if SHADING > 0 {
        result.start = start;
        result.rises = rises >> vec4(8u);
    }
    if SHADING == 2 {
        result.direct = vec3(a.light.x, b.light.x, c.light.x);
        result.toward = vec3(a.light.y, b.light.y, c.light.y);
        result.halfway = vec3(a.light.z, b.light.z, c.light.z);
    }
    return result;
}

fn cross_of(a: vec2<i32>, b: vec2<i32>) -> i32 {
    return a.x * b.y - b.x * a.y;
}

// X has 11 bits and Y has 10. The third corner's are above those of the other two.
fn packed_corners(a: vec2<i32>, b: vec2<i32>, c: vec2<i32>) -> vec2<i32> {
    return vec2(a.x, b.x) | (vec2(a.y, b.y) << vec2(11u)) | (c << vec2(21u));
}

fn pair(value: vec2<i32>) -> i32 {
    return (value.x & 0xffff) | (value.y << 16u);
}

// rise * 2^15 / area, rounded, from the two parts of 2^39 / area.
fn slope(rise: vec4<i32>, high: i32, low: i32) -> vec4<i32> {
    let fraction = rise & vec4(0xffff);
    let lowest = vec4<i32>(vec4<u32>(fraction * (high & 0xffff)) >> vec4(2u));
    let small = lowest + (((rise >> vec4(8u)) * low) >> vec4(2u)) + 8192;
    return (rise >> vec4(16u)) * high + fraction * down(high, 16u) + (small >> vec4(14u));
}

// The depth plane comes from the corners before snapping, so that close surfaces keep their order.
fn depth_plane(first: vec3<i32>, to_b: vec3<i32>, to_c: vec3<i32>, greatest: i32, steps: i32) -> vec3<i32> {
    let coarse = max(whole_log2(abs(to_b.z) | abs(to_c.z) | 1) - 14, 0);
    let rises = vec2(to_b.z, to_c.z) >> vec2(u32(coarse));
    let gradient = vec2(rises.x * to_c.y - rises.y * to_b.y, rises.y * to_b.x - rises.x * to_c.x);

    let area = cross_of(to_b.xy, to_c.xy);
    let bits = whole_log2(max(area, 1));
    let top = (max(area, 1) << u32(30 - bits)) >> 15u;
    let inverse_top = select(0, quotient(1073741824.0 / f32(top), 1 << 30u, top), area > 0);
    let scaled = (gradient >> vec2(15u)) * inverse_top + (((gradient & vec2(0x7fff)) * inverse_top) >> vec2(15u));
    let shift = bits - coarse - 10;
    let right = u32(max(shift, 0));
    let slopes = ((scaled << vec2(u32(max(-shift, 0)))) + ((1 << right) >> 1u)) >> vec2(right);

    let steep = abs(slopes >> vec2(3u));
    let bias = steps * ((((greatest >> 12u) + 2) << 6u) + steep.x + steep.y);
    let to_centre = dot(slopes >> vec2(4u), 8 - (first.xy & vec2(15)));
    return vec3(slopes, (first.z << 6u) + 32 + bias + to_centre - dot(slopes, first.xy >> vec2(4u)));
}
