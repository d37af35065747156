// Light at the vertices. Directions have length 4096, and so has a share of 1.

// Bits of a draw's flags.
const MIRRORED = 1;
const PAINTED = 2;
const SPRITE = 4;
const PER_PIXEL = 8;

// The lighting of one vertex.
struct Stage {
    draw: i32,
    // The draw's style, flags, joints and tint.
    facts: vec4<i32>,
    lamps: i32,
    colour: i32,
    // The packed normal and tangent.
    directions: vec2<i32>,
    // The packed joints and weights.
    shares: vec2<i32>,
    // In view space.
    position: vec3<i32>,
}

// The colour word when all light is summed here.
fn light_for_vertices(stage: Stage) -> i32 {
    var light = base_light(stage);
    if stage.lamps != 0 {
        let faces_all = (stage.facts.y & SPRITE) != 0;
        let normal = turn(stage, stage.directions.x);
        var sum = vec3(0);
        var lamps = stage.lamps;
        while lamps != 0 {
            let lamp = lowest_lamp(lamps);
            let ray = shine(lamp, stage.position);
            let strength = select((ray.w * facing(normal, ray.xyz)) >> 12u, ray.w, faces_all);
            sum += record(lamp + 2).xyz * strength;
            lamps &= lamps - 1;
        }
        light += sum >> vec3(12u);
    }
    return painted(light, paint(stage)) | (stage.colour & ~0xffffff);
}

// The ambient shade, and the lamps reduced to one colour and direction in tangent space.
fn light_for_pixels(stage: Stage) -> vec4<i32> {
    let normal = turn(stage, stage.directions.x);
    let tangent = turn(stage, stage.directions.y);
    var sum = vec3(0);
    // Where no lamp shines the direction is the normal, which blends well with a lit neighbour's.
    var pull = vec4(normal, 1);
    var lamps = stage.lamps;
    while lamps != 0 {
        let lamp = lowest_lamp(lamps);
        let ray = shine(lamp, stage.position);
        let colour = record(lamp + 2).xyz;
        let strength = (ray.w * min(facing(normal, ray.xyz) << 3u, 4096)) >> 12u;
        sum += colour * strength;
        pull += vec4(ray.xyz, 1) * ((strength * max(max(colour.x, colour.y), colour.z)) >> 12u);
        lamps &= lamps - 1;
    }
    let direction = vec3<i32>(vec3<u32>(pull.xyz + (pull.w << 13u)) / u32(pull.w)) - 8192;
    let far = abs(stage.position >> vec3(1u));
    let shift = u32(max(whole_log2(far.x | far.y | far.z | 1) - 11, 0));
    let halfway = unit(direction - unit(stage.position >> vec3(shift)).xyz).xyz;

    let across = (normal.yzx * tangent.zxy - normal.zxy * tangent.yzx) >> vec3(12u);
    let bitangent = select(-across, across, down(stage.directions.x, 24u) == (stage.facts.y & MIRRORED));
    let factor = paint(stage);
    return vec4(
        painted(base_light(stage), factor) | (stage.colour & ~0xffffff),
        painted(sum >> vec3(12u), factor),
        in_tangent_space(direction, tangent, bitangent, normal),
        in_tangent_space(halfway, tangent, bitangent, normal),
    );
}

fn in_tangent_space(vector: vec3<i32>, tangent: vec3<i32>, bitangent: vec3<i32>, normal: vec3<i32>) -> i32 {
    let along = vec3(dot(tangent, vector), dot(bitangent, vector), dot(normal, vector));
    return pack_bytes(max((along + (257 << 16u)) >> vec3(17u), vec3(0)));
}

// The light before any lamp.
fn base_light(stage: Stage) -> vec3<i32> {
    let ambient = (vec3(record(stage.draw + 5).w) >> vec3(0u, 10u, 20u)) & vec3(1023);
    let probe = select(0, stage.directions.x, (stage.facts.y & SPRITE) != 0);
    return ambient + bytes(select(stage.colour, probe, (stage.facts.y & PAINTED) != 0));
}

// The factor on all light.
fn paint(stage: Stage) -> vec3<i32> {
    let tint = bytes(stage.facts.w);
    return select(tint, (bytes(stage.colour) * tint + 64) >> vec3(7u), (stage.facts.y & PAINTED) != 0);
}

// A packed normal or tangent, skinned and in view space.
fn turn(stage: Stage, word: i32) -> vec3<i32> {
    var own = signed_bytes(word) << vec3(4u);
    if stage.facts.z != 0 {
        let shift = vec3(u32(stage.facts.y >> 16u));
        var sum = vec3(0);
        for (var slot = 0u; slot < 4u; slot++) {
            let weight = joint_weight(stage.shares, slot);
            if weight != 0 {
                let joint = joint_address(stage.facts.z, stage.shares, slot);
                let turned = vec3(
                    dot(record(joint).xyz >> shift, own),
                    dot(record(joint + 1).xyz >> shift, own),
                    dot(record(joint + 2).xyz >> shift, own),
                );
                sum += (turned >> vec3(4u)) * weight;
            }
        }
        own = sum >> vec3(16u);
    }
    // The first two columns share a record.
    let pairs = record(stage.draw + 5).xyz;
    let seen = ((pairs << vec3(16u)) >> vec3(16u)) * own.x + (pairs >> vec3(16u)) * own.y + record(stage.draw + 6).xyz * own.z;
    return unit(seen >> vec3(14u)).xyz;
}

fn lowest_lamp(lamps: i32) -> i32 {
    return record(1).w + 4 * ((bitcast<i32>(f32(u32(lamps & -lamps))) >> 23u) - 127);
}

// The direction toward a lamp, and the share of it that arrives.
fn shine(lamp: i32, position: vec3<i32>) -> vec4<i32> {
    let source = record(lamp);
    let axis = record(lamp + 1);
    let range = source.w;
    if range == 0 {
        return vec4(axis.xyz, 4096);
    }
    let offset = clamp((source.xyz - position) >> vec3(u32(axis.w)), vec3(-range), vec3(range));
    if dot(offset, offset) >= range * range {
        return vec4(0);
    }
    let shape = record(lamp + 3);
    let toward = unit(offset);
    let left = ((range - toward.w) * shape.x) >> 16u;
    var reach = (left * left) >> 12u;
    if shape.z != 0 {
        let cone = clamp((((dot(axis.xyz, toward.xyz) >> 12u) - shape.y) * shape.z) >> 4u, 0, 4096);
        reach = (reach * cone) >> 12u;
    }
    return vec4(toward.xyz, reach);
}

fn facing(normal: vec3<i32>, toward: vec3<i32>) -> i32 {
    return max((dot(normal, toward) + 2048) >> 12u, 0);
}

fn painted(light: vec3<i32>, factor: vec3<i32>) -> i32 {
    return pack_bytes((light * factor + 64) >> vec3(7u));
}

fn pack_bytes(channels: vec3<i32>) -> i32 {
    let held = min(channels, vec3(255));
    return held.x | (held.y << 8u) | (held.z << 16u);
}
