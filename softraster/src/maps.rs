//! The colour of a surface that has more than a repeating diffuse map.

use fearless_simd::prelude::*;
use wobble_core::asset::{Assets, MapSlot, Texture, Wrap};
use wobble_core::picture::frame::{Shading, Style};

use crate::arithmetic::{quotient, reciprocal};
use crate::lanes::{Halves, Words, bottoms, down, float, halves};
use crate::pixel::{Channels, Fragment, channel, modulate};
use crate::texels::Sampler;

const FLAT: i16 = Texture::FLAT as i16;
const WHITE: i16 = -1;

/// U and V out of 2^32, each at the even pixels and at the odd ones.
type Fractions<S> = [[Words<S>; 2]; 2];

/// A style with all its maps looked up.
pub struct Maps<'a> {
    style: &'a Style,
    textures: [Option<Sampler<'a>>; 6],
}

impl<'a> Maps<'a> {
    pub fn new(style: &'a Style, assets: &'a Assets) -> Self {
        Self { style, textures: style.maps.map(|id| assets.textures.get(id?).map(|texture| Sampler::new(texture))) }
    }

    /// The diffuse texels and the colour before fog.
    #[inline(always)]
    pub fn colour<S: Simd>(&self, simd: S, fragment: &Fragment<S>, uv: Fractions<S>) -> (Halves<S>, Channels<S>) {
        let (u, v) = (self.wrap(fragment, 0, uv[0]), self.wrap(fragment, 1, uv[1]));
        let at = [u, v];
        let texel = self.read(MapSlot::Diffuse, at, WHITE);
        let mut albedo = three!(i => channel(texel, i));
        if let Some(texture) = self.textures[MapSlot::SecondDiffuse as usize] {
            let repeats = i32::from(self.style.second_repeats);
            let second = texture.sample([u[0] * repeats, u[1] * repeats], [v[0] * repeats, v[1] * repeats]);
            albedo = three!(i => (albedo[i] * (channel(second, i) + 1)) >> 5);
        }
        let mut colour = if self.style.shading == Shading::PerPixel {
            self.light(simd, fragment, at, &albedo)
        } else {
            three!(i => modulate(albedo[i], fragment.blend(0, i)))
        };
        if let Some(texture) = self.textures[MapSlot::Emissive as usize] {
            let glow = texture.sample(u, v);
            colour = three!(i => colour[i] + times(glow, i, self.style.emissive.0[i]));
        }
        (texel, colour)
    }

    #[inline(always)]
    fn read<S: Simd>(&self, slot: MapSlot, at: Fractions<S>, missing: i16) -> Halves<S> {
        match self.textures[slot as usize] {
            Some(texture) => texture.sample(at[0], at[1]),
            None => halves(at[0][0].simd, missing),
        }
    }

    /// The fraction of U or V that is shown, out of 2^32, at the even pixels and at the odd ones.
    #[inline(always)]
    fn wrap<S: Simd>(&self, fragment: &Fragment<S>, axis: usize, mut fractions: [Words<S>; 2]) -> [Words<S>; 2] {
        let wrap = self.style.wrap[axis];
        if wrap == Wrap::Repeat {
            return fractions;
        }
        let [start, second, third] = three!(i => fragment.triangles.repeats[axis][i][fragment.lane]);
        let weights = [split(fragment.weights[0]), split(fragment.weights[1])];
        for (side, fraction) in fractions.iter_mut().enumerate() {
            // The exact fraction settles which repeat a rough value is in.
            let repeat =
                (weights[0][side] * second + weights[1][side] * third + start - down(*fraction, 16) + 0x8000) >> 16;
            *fraction = match wrap {
                Wrap::Clamp => (*fraction & repeat.simd_eq(0).to_vector()) | repeat.simd_gt(0).to_vector(),
                _ => *fraction ^ -(repeat & 1),
            };
        }
        fractions
    }

    /// Ambient light, the lamps' diffuse light and their highlight.
    #[inline(always)]
    fn light<S: Simd>(&self, simd: S, fragment: &Fragment<S>, at: Fractions<S>, albedo: &Channels<S>) -> Channels<S> {
        let (bumps, orm) = (self.read(MapSlot::Normal, at, FLAT), self.read(MapSlot::Orm, at, WHITE));
        let gloss = self.read(MapSlot::Specular, at, WHITE);
        let normal = three!(i => (channel(bumps, i) - 16) << 1);
        let [occlusion, roughness, metallic] = three!(i => times(orm, i, self.style.orm[i]));
        let (toward, halfway) = (three!(i => fragment.blend(2, i) - 128), three!(i => fragment.blend(3, i) - 128));
        let facing = down(dot(&normal, &toward).max(0).min(3840) * 17, 8);
        let shine = highlight(&normal, &halfway, roughness);
        let matte = halves(simd, 255) - metallic;
        three!(i => {
            let direct = share(fragment.blend(1, i), facing);
            let shade = (share(fragment.blend(0, i), occlusion) + share(direct, matte)).min(255);
            let mirror = share(times(gloss, i, self.style.specular.0[i]), matte) + share(expand(albedo[i]), metallic);
            modulate(albedo[i], shade) + (share(share(mirror.min(255), direct), shine) << 2)
        })
    }
}

/// The strength of the highlight, out of 255: the GGX lobe, dimmed as it widens.
#[inline(always)]
fn highlight<S: Simd>(normal: &Channels<S>, halfway: &Channels<S>, roughness: Halves<S>) -> Halves<S> {
    let alpha = split(down(roughness * roughness, 8));
    let (along, normal_length) = (split(dot(normal, halfway).max(0)), split(dot(normal, normal)));
    let halfway_length = split(dot(halfway, halfway));
    let mut lobe = alpha;
    for side in 0..2 {
        let width = ((alpha[side] * alpha[side]) >> 6) + 4;
        let (whole, cosine) = ((normal_length[side] * halfway_length[side]) >> 8, (along[side] * along[side]) >> 8);
        let (top, divisor) = (width * whole, (width * cosine + ((whole - cosine) << 10)).max(1));
        lobe[side] = quotient(float(top) * 256.0 * reciprocal(divisor), top << 8, divisor).min(255);
    }
    let lobe = bottoms(lobe[0], lobe[1]);
    share(share(lobe, lobe), halves(lobe.simd, 255) - ((roughness * 3) >> 2))
}

/// `value * part / 255` for two bytes, exact at both ends of `part`.
#[inline(always)]
fn share<S: Simd>(value: Halves<S>, part: Halves<S>) -> Halves<S> {
    down(value * (part + 1), 8)
}

/// A channel of `texel`, as a byte, times `factor` out of 255.
#[inline(always)]
fn times<S: Simd>(texel: Halves<S>, index: usize, factor: u8) -> Halves<S> {
    share(halves(texel.simd, factor.into()), expand(channel(texel, index)))
}

#[inline(always)]
fn expand<S: Simd>(five_bits: Halves<S>) -> Halves<S> {
    (five_bits << 3) | (five_bits >> 2)
}

#[inline(always)]
fn dot<S: Simd>(a: &Channels<S>, b: &Channels<S>) -> Halves<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The even pixels and the odd ones, unsigned.
#[inline(always)]
fn split<S: Simd>(pixels: Halves<S>) -> [Words<S>; 2] {
    let pairs: Words<S> = pixels.bitcast();
    [pairs & 0xffff, down(pairs, 16)]
}
