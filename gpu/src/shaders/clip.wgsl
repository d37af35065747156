// Cuts a triangle to the near plane and the four edges of the screen.

struct Corner {
    // X, Y and W.
    clip: vec3<i32>,
    uv: vec2<i32>,
    colour: i32,
    light: vec3<i32>,
}

struct Corners {
    a: Corner,
    b: Corner,
    c: Corner,
}

// A bit for each plane that a vertex is outside of: near, left, right, top and bottom.
fn outside(clip: vec3<i32>, near: i32) -> i32 {
    let sides = vec4<i32>(clip.zzzz + vec4(clip.x, -clip.x, clip.y, -clip.y) < vec4(0));
    return i32(clip.z < near) | (sides.x << 1u) | (sides.y << 2u) | (sides.z << 3u) | (sides.w << 4u);
}

// One triangle of the clipped polygon's fan. Past the last one, it has no area.
fn clipped(whole: Corners, planes: i32, near: i32, fan: i32) -> Corners {
    // Each of the five planes adds at most one corner. A plane reads one half of these arrays and writes the other.
    // They are local, since clearing them is too slow for every vertex; and apart, so that unused lights cost nothing.
    var places: array<vec4<i32>, 16>;
    var uvs: array<vec2<i32>, 16>;
    var lights: array<vec3<i32>, 16>;
    places[0] = vec4(whole.a.clip, whole.a.colour);
    uvs[0] = whole.a.uv;
    lights[0] = whole.a.light;
    places[1] = vec4(whole.b.clip, whole.b.colour);
    uvs[1] = whole.b.uv;
    lights[1] = whole.b.light;
    places[2] = vec4(whole.c.clip, whole.c.colour);
    uvs[2] = whole.c.uv;
    lights[2] = whole.c.light;
    var source = 0;
    var count = 3;
    var left = planes;
    while left != 0 {
        let plane = whole_log2(left & -left);
        let goal = 8 - source;
        var kept = 0;
        var start = joined(places[source], uvs[source], lights[source]);
        for (var index = 1; index <= count; index++) {
            let next = source + select(index, 0, index == count);
            let end = joined(places[next], uvs[next], lights[next]);
            let to_start = plane_distance(start.clip, plane, near);
            let to_end = plane_distance(end.clip, plane, near);
            // Rounding can bend the polygon, so that it crosses a plane four times. The extra corners are dropped.
            if to_start >= 0 && kept <= count {
                places[goal + kept] = vec4(start.clip, start.colour);
                uvs[goal + kept] = start.uv;
                lights[goal + kept] = start.light;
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
                places[goal + kept] = vec4(corner.clip, corner.colour);
                uvs[goal + kept] = corner.uv;
                lights[goal + kept] = corner.light;
                kept++;
            }
            start = end;
        }
        source = goal;
        count = kept;
        left &= left - 1;
    }
    let others = source + select(vec2(0), vec2(fan + 1, fan + 2), fan + 2 < count);
    return Corners(
        joined(places[source], uvs[source], lights[source]),
        joined(places[others.x], uvs[others.x], lights[others.x]),
        joined(places[others.y], uvs[others.y], lights[others.y]),
    );
}

fn joined(place: vec4<i32>, uv: vec2<i32>, light: vec3<i32>) -> Corner {
    return Corner(place.xyz, uv, place.w, select(vec3(0), light, SHADING == 2));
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
