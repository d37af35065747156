// The vertex stage. It runs as a pass of its own, one fragment for each vertex, so that its work is done once.

struct Placed {
    // A Point and the planes that it is outside of; or, in a tile for clipping, X, Y, W and the haze.
    @location(0) corner: vec4<i32>,
    // For light per pixel: its colour, its direction and the halfway direction.
    @location(1) light: vec4<i32>,
}

// A vertex on the screen.
struct Point {
    // X and Y in 1/16 pixel, as a pair of halves.
    screen: i32,
    depth: i32,
    // Shade and fog.
    colour: i32,
}

// Marks the second tile of an item that may cross the edge of the view.
const FOR_CLIPPING = 256;

@fragment
fn place_for_pixels(@builtin(position) position: vec4<f32>) -> Placed {
    return place_at(vec2<i32>(position.xy));
}

@fragment
fn place_for_vertices(@builtin(position) position: vec4<f32>) -> @location(0) vec4<i32> {
    return place_at(vec2<i32>(position.xy)).corner;
}

fn place_at(at: vec2<i32>) -> Placed {
    let number = ((at.y >> 3u) << 7u) | (at.x >> 3u);
    let index = ((at.y & 7) << 3u) | (at.x & 7);
    if number >= record(1).z {
        return Placed();
    }
    let item = record(FIRST_TILE + number);
    if index >= (item.w & 255) {
        return Placed();
    }
    return place(item, index);
}

fn place(item: vec4<i32>, index: i32) -> Placed {
    let own = vertex_record(item.x, index, 0);
    var stage = Stage(item.y, record(item.y + 4), item.z, own.w, vec2(0), vec2(0), vec3(0));
    var position = own.xyz;
    if stage.facts.z != 0 {
        stage.shares = vertex_record(item.x, index, 2).xy;
        position = skin(stage.facts.z, stage.shares, position);
    }
    let clip = vec3(
        transform(record(item.y), position),
        transform(record(item.y + 1), position),
        transform(record(item.y + 2), position),
    );
    if (item.w & FOR_CLIPPING) != 0 {
        return Placed(vec4(clip, own.w), vec4(0));
    }
    let per_pixel = SHADING == 2 && (stage.facts.y & PER_PIXEL) != 0;
    if stage.lamps != 0 || per_pixel || (stage.facts.y & SPRITE) != 0 {
        stage.directions = vertex_record(item.x, index, 1).zw;
        stage.position = to_view(clip, u32(stage.facts.y >> 8u) & 255u);
    }
    var colours = vec4(0);
    if per_pixel {
        colours = light_for_pixels(stage);
    } else {
        colours.x = light_for_vertices(stage);
    }
    let range = record(item.y + 3);
    let point = project(clip, colours.x, range);
    return Placed(vec4(point.screen, point.depth, point.colour, outside(clip, range.x)), vec4(colours.yzw, 0));
}

// The weights of a vertex's joints, a byte each but the first, which takes the rest of 256.
fn joint_weight(shares: vec2<i32>, slot: u32) -> i32 {
    let others = bytes(shares.y >> 8u);
    return select((shares.y >> (8u * slot)) & 255, 256 - others.x - others.y - others.z, slot == 0u);
}

fn joint_address(joints: i32, shares: vec2<i32>, slot: u32) -> i32 {
    return joints + 3 * ((shares.x >> (8u * slot)) & 255);
}

fn skin(joints: i32, shares: vec2<i32>, position: vec3<i32>) -> vec3<i32> {
    var sum = vec3(0);
    for (var slot = 0u; slot < 4u; slot++) {
        let weight = joint_weight(shares, slot);
        if weight != 0 {
            let joint = joint_address(joints, shares, slot);
            let moved = vec3(
                transform(record(joint), position),
                transform(record(joint + 1), position),
                transform(record(joint + 2), position),
            );
            sum += (moved >> vec3(8u)) * weight + (((moved & vec3(255)) * weight) >> vec3(8u));
        }
    }
    return sum;
}

fn to_view(clip: vec3<i32>, halvings: u32) -> vec3<i32> {
    return vec3(product(clip, vec3(record(1).xy, 0)).xy, -clip.z) << vec3(halvings);
}

// range is the draw's near plane and its fog.
fn project(clip: vec3<i32>, colour: i32, range: vec4<i32>) -> Point {
    let near = range.x;
    let w = max(clip.z, near);
    let reciprocal = 1.0 / f32(w);
    let from_edge = clamp(clip.xy, vec2(-w), vec2(w)) + w;
    let scale = record(0).xy * 8;
    let estimate = vec2<f32>(from_edge) * vec2<f32>(scale) * reciprocal;
    return Point(
        quotient(estimate.x, from_edge.x * scale.x, w) | (quotient(estimate.y, from_edge.y * scale.y, w) << 16u),
        long_quotient(f32(near) * 16777216.0 * reciprocal, reciprocal, near << 24u, w),
        with_fog(colour, clip.z, range.yzw),
    );
}

// A pair of halves moved to the nearest pixel corner.
fn snap(screen: i32) -> vec2<i32> {
    return (halves(screen) + 8) >> vec2(4u);
}

// Raises the haze in colour to the fog at w. The ramp is the start, the span, and the scale under the shift.
fn with_fog(colour: i32, w: i32, ramp: vec3<i32>) -> i32 {
    let amount = ((clamp(w - ramp.x, 0, ramp.y) >> u32(ramp.z >> 24u)) * (ramp.z & 0xffffff)) >> 16u;
    return (colour & 0xffffff) | (max(down(colour, 24u), amount) << 24u);
}
