// Cuts a triangle to the near plane and the four edges of the screen.

struct Corner {
    // X, Y and W.
    clip: vec3<i32>,
    uv: vec2<i32>,
    colour: i32,
    light: vec3<i32>,
}

// Each of the five planes adds at most one corner. A plane reads one half and writes the other.
var<private> polygon: array<Corner, 16>;

// A bit for each plane that a vertex is outside of: near, left, right, top and bottom.
fn outside(clip: vec3<i32>, near: i32) -> i32 {
    let sides = vec4<i32>(clip.zzzz + vec4(clip.x, -clip.x, clip.y, -clip.y) < vec4(0));
    return i32(clip.z < near) | (sides.x << 1u) | (sides.y << 2u) | (sides.z << 3u) | (sides.w << 4u);
}

// Clips the first three corners of polygon. Returns where the result begins and how many corners it has.
fn clip_polygon(planes: i32, near: i32) -> vec2<i32> {
    var source = 0;
    var count = 3;
    for (var plane = 0; plane < 5; plane++) {
        if ((planes >> u32(plane)) & 1) == 0 {
            continue;
        }
        let goal = 8 - source;
        var kept = 0;
        for (var index = 0; index < count; index++) {
            let start = polygon[source + index];
            let end = polygon[source + select(index + 1, 0, index + 1 == count)];
            let to_start = plane_distance(start.clip, plane, near);
            let to_end = plane_distance(end.clip, plane, near);
            // Rounding can bend the polygon, so that it crosses a plane four times. The extra corners are dropped.
            if to_start >= 0 && kept <= count {
                polygon[goal + kept] = start;
                kept++;
            }
            if (to_start >= 0) != (to_end >= 0) && kept <= count {
                // Always cutting from the inside gives both triangles on an edge the same corner.
                var inner = start;
                var outer = end;
                if to_start < 0 {
                    inner = end;
                    outer = start;
                }
                var corner = cut(inner, outer, max(to_start, to_end), min(to_start, to_end));
                corner.clip = pin(corner.clip, plane, near);
                polygon[goal + kept] = corner;
                kept++;
            }
        }
        source = goal;
        count = kept;
    }
    return vec2(source, count);
}

fn plane_distance(clip: vec3<i32>, plane: i32, near: i32) -> i32 {
    let side = select(clip.y, clip.x, plane < 3);
    return clip.z + select(select(-side, side, (plane & 1) == 1), -near, plane == 0);
}

// Puts a position exactly on a plane.
fn pin(clip: vec3<i32>, plane: i32, near: i32) -> vec3<i32> {
    let edge = select(clip.z, -clip.z, (plane & 1) == 1);
    return select(clip, vec3(edge, edge, near), vec3(plane == 1 || plane == 2, plane > 2, plane == 0));
}

fn cut(inner: Corner, outer: Corner, to_inner: i32, to_outer: i32) -> Corner {
    let share = cut_share(u32(to_inner), u32(to_inner - to_outer));
    let weights = vec3(256 - i32(share >> 24u), i32(share >> 24u), 0);
    var corner = inner;
    corner.clip = toward_by(inner.clip, outer.clip, share);
    corner.uv = toward_by(vec3(inner.uv, 0), vec3(outer.uv, 0), share).xy;
    corner.colour = blend_bytes(vec3(inner.colour, outer.colour, 0), weights);
    if SHADING == 2 {
        corner.light = vec3(
            blend_bytes(vec3(inner.light.x, outer.light.x, 0), weights),
            blend_bytes(vec3(inner.light.y, outer.light.y, 0), weights),
            blend_bytes(vec3(inner.light.z, outer.light.z, 0), weights),
        );
    }
    return corner;
}

// floor(part * 2^32 / whole), sixteen bits at a time, for part < whole < 2^31.
fn cut_share(part: u32, whole: u32) -> u32 {
    let scale = 65536.0 / f32(whole);
    var remainder = part;
    var share = 0u;
    for (var step = 0; step < 2; step++) {
        let low = u32(max(f32(remainder) * scale - 0.5, 0.0));
        remainder = (remainder << 16u) - low * whole;
        let short = u32(remainder >= whole);
        remainder -= short * whole;
        share = (share << 16u) + low + short;
    }
    return share;
}

// start moved toward end by share / 2^32 of the way, rounded to nearest.
fn toward_by(start: vec3<i32>, end: vec3<i32>, share: u32) -> vec3<i32> {
    let gap = vec3<u32>(max(start, end) - min(start, end));
    let high = gap >> vec3(16u);
    let low = gap & vec3(0xffffu);
    let middle = high * (share & 0xffffu) + ((low * (share & 0xffffu)) >> vec3(16u));
    let carry = low * (share >> 16u) + (middle & vec3(0xffffu)) + 32768u;
    let step = vec3<i32>(high * (share >> 16u) + (middle >> vec3(16u)) + (carry >> vec3(16u)));
    return start + select(step, -step, end < start);
}
