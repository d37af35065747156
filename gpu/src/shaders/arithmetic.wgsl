// Exact integer products, quotients and roots. Floats only estimate, so a driver's rounding changes nothing.
// Everything here keeps to GLSL 330 and ES 300, which have no bit counts and no wide products.

fn down(value: i32, bits: u32) -> i32 {
    return i32(u32(value) >> bits);
}

fn bytes(word: i32) -> vec3<i32> {
    return vec3(word, word >> 8u, word >> 16u) & vec3(255);
}

fn signed_bytes(word: i32) -> vec3<i32> {
    return vec3(word << 24u, word << 16u, word << 8u) >> vec3(24u);
}

fn halves(word: i32) -> vec2<i32> {
    return vec2(word << 16u, word) >> vec2(16u);
}

// floor(a * b / 65536).
fn product(a: vec3<i32>, b: vec3<i32>) -> vec3<i32> {
    let low = a & vec3(0xffff);
    let small = (vec3<u32>(low) * vec3<u32>(b & vec3(0xffff))) >> vec3(16u);
    return (a >> vec3(16u)) * b + low * (b >> vec3(16u)) + vec3<i32>(small);
}

// One row of a matrix times a point.
fn transform(row: vec4<i32>, point: vec3<i32>) -> i32 {
    let terms = product(point, row.xyz);
    return terms.x + terms.y + terms.z + row.w;
}

// floor(numerator / divisor), up to 2^19, from an estimate of it. The numerator may have wrapped.
fn quotient(estimate: f32, numerator: i32, divisor: i32) -> i32 {
    let low = i32(estimate - 0.5);
    return low + i32(numerator - low * divisor >= divisor);
}

// As quotient, up to 2^31. Aiming low at first keeps the remainder positive.
fn long_quotient(estimate: f32, reciprocal: f32, numerator: i32, divisor: i32) -> i32 {
    let first = i32(estimate * (1.0 - 1.0 / 1048576.0));
    let remainder = numerator - first * divisor;
    return first + quotient(f32(remainder) * reciprocal, remainder, divisor);
}

fn root(value: i32) -> i32 {
    let high = i32(sqrt(f32(max(value, 1))) + 0.5);
    return high - i32(high * high > value);
}

// floor(log2(value)). With the bit under the top one cleared, rounding cannot carry into the exponent.
fn whole_log2(value: i32) -> i32 {
    return (bitcast<i32>(f32(value & ~(value >> 1u))) >> 23u) - 127;
}

// The vector at length 4096, and its length. One shorter than 16 stays short.
fn unit(vector: vec3<i32>) -> vec4<i32> {
    let size = root(dot(vector, vector));
    let divisor = max(size, 16);
    let reciprocal = 1.0 / f32(divisor);
    let scale = long_quotient(reciprocal * 268435456.0, reciprocal, 1 << 28u, divisor);
    return vec4((vector * scale) >> vec3(16u), size);
}

// Blends the four bytes of three words, two bytes to a product. The weights add up to 256.
fn blend_bytes(words: vec3<i32>, weights: vec3<i32>) -> i32 {
    let even = dot(words & vec3(0x00ff00ff), weights) + 0x00800080;
    let odd = dot((words >> vec3(8u)) & vec3(0x00ff00ff), weights) + 0x00800080;
    return ((even >> 8u) & 0x00ff00ff) | (odd & ~0x00ff00ff);
}
