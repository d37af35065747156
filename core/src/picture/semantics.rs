//! The one table that binds a material's semantics to shader inputs.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::{Instance, Shot};
use crate::asset::{Binding, MapSlot, Material, Rgb, Shade, TextureId};
use crate::math::{Affine, Fixed, Mat3, Vec3};
use crate::names;

/// What the shader gets for one instance. It starts from the instance, its material and the shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inputs {
    /// From the mesh's space to the world.
    pub world: Affine,
    /// From the mesh's space to the camera's, in place of `world` and the camera's position and orientation.
    pub world_view: Option<Affine>,
    /// From the world to clip-space X, Y and W, in place of the camera.
    pub view_projection: Option<Affine>,
    /// From the mesh's space to clip-space X, Y and W, in place of every other matrix.
    pub world_view_projection: Option<Affine>,
    /// The textures by [`MapSlot`].
    pub maps: [Option<TextureId>; 6],
    /// Light that reaches the whole surface.
    pub ambient: Rgb,
    /// A factor on the surface colour.
    pub tint: Shade,
    /// The time, in ticks, by which the maps have scrolled.
    pub tick: i64,
}

impl Inputs {
    /// The inputs before any semantic has changed them.
    #[inline]
    pub(super) fn new(shot: &Shot, instance: &Instance, material: &Material) -> Self {
        Self {
            world: instance.transform,
            world_view: None,
            view_projection: None,
            world_view_projection: None,
            maps: material.maps,
            ambient: shot.ambient,
            tint: material.tint.times(instance.tint),
            tick: shot.tick as i64,
        }
    }
}

/// What a provider may read.
#[derive(Clone, Copy, Debug)]
pub struct Provision<'a> {
    /// The numbers that the material gives with the semantic.
    pub values: &'a [Fixed],
    /// The material.
    pub material: &'a Material,
    /// The instance that is being drawn.
    pub instance: &'a Instance,
    /// The whole shot.
    pub shot: &'a Shot,
}

type Provide = dyn Fn(&Provision, &mut Inputs) + Send + Sync;

#[derive(Clone)]
struct Provider {
    value_counts: &'static [usize],
    provide: Arc<Provide>,
}

/// Providers by semantic name. The default has the standard ones; without values, each leaves its input as it is.
#[derive(Clone)]
pub struct Semantics(Arc<BTreeMap<String, Provider>>);

impl Semantics {
    /// Adds or replaces the provider for `name`, which takes any of `value_counts` numbers from a material.
    ///
    /// ```
    /// # use wobble_core::asset::{Assets, Shade};
    /// let mut assets = Assets::default();
    /// assets.semantics.register("BLINK", &[0], |provision, inputs| {
    ///     if provision.shot.tick % 60 < 30 {
    ///         inputs.tint = Shade([255, 64, 64]);
    ///     }
    /// });
    /// ```
    pub fn register(
        &mut self,
        name: &str,
        value_counts: &'static [usize],
        provide: impl Fn(&Provision, &mut Inputs) + Send + Sync + 'static,
    ) {
        Arc::make_mut(&mut self.0).insert(name.to_uppercase(), Provider { value_counts, provide: Arc::new(provide) });
    }

    /// The names that have a provider, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Each of those names with the counts of values that it takes.
    pub fn signatures(&self) -> impl Iterator<Item = (&str, &'static [usize])> {
        self.0.iter().map(|(name, provider)| (name.as_str(), provider.value_counts))
    }

    /// Says what is wrong with `binding`: a name without a provider, or a count of values that it does not take.
    pub fn check(&self, binding: &Binding) -> Result<(), String> {
        let Binding { name, values } = binding;
        let provider = self.0.get(name).ok_or_else(|| names::unknown("semantic", name, self.names()))?;
        if provider.value_counts.contains(&values.len()) {
            return Ok(());
        }
        let counts: Vec<_> = provider.value_counts.iter().map(usize::to_string).collect();
        Err(format!("semantic `{name}` takes {} values, not {}", counts.join(" or "), values.len()))
    }

    /// Lets the material's semantics change `inputs`. A binding that fails [`Semantics::check`] does nothing.
    #[inline]
    pub(super) fn provide(&self, shot: &Shot, instance: &Instance, material: &Material, inputs: &mut Inputs) {
        for Binding { name, values } in &material.bindings {
            if let Some(provider) = self.0.get(name).filter(|provider| provider.value_counts.contains(&values.len())) {
                (provider.provide)(&Provision { values, material, instance, shot }, inputs);
            }
        }
    }
}

impl Default for Semantics {
    fn default() -> Self {
        const MATRIX: &[usize] = &[0, 12, 16];
        let mut table = Self(Arc::default());
        table.register("WORLD", MATRIX, |from, to| to.world = matrix(from.values, 2).unwrap_or(to.world));
        table.register("WORLDVIEW", MATRIX, |from, to| to.world_view = matrix(from.values, 2));
        table.register("VIEWPROJECTION", MATRIX, |from, to| to.view_projection = matrix(from.values, 3));
        table.register("WORLDVIEWPROJECTION", MATRIX, |from, to| to.world_view_projection = matrix(from.values, 3));
        for (name, slot) in [
            ("DIFFUSEMAP0", MapSlot::Diffuse),
            ("DIFFUSEMAP1", MapSlot::SecondDiffuse),
            ("NORMALMAP", MapSlot::Normal),
            ("SPECULARMAP", MapSlot::Specular),
            ("ORMMAP", MapSlot::Orm),
            ("EMISSIVEMAP", MapSlot::Emissive),
        ] {
            table.register(name, &[0, 1], move |from, to| {
                if let [source] = from.values {
                    to.maps[slot as usize] = from.material.maps.get(source.floor() as usize).copied().flatten();
                }
            });
        }
        table.register("AMBIENTCOLOR", &[0, 3, 4], |from, to| {
            if let [red, green, blue, ..] = from.values {
                to.ambient = Rgb([red, green, blue].map(|value| value.round().clamp(0, 255) as u8));
            }
        });
        table.register("TIME", &[0, 1], |from, to| {
            if let [seconds] = from.values {
                to.tick = (seconds.wide() * 60 + (1 << 15)) >> 16;
            }
        });
        table
    }
}

impl fmt::Debug for Semantics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

/// The map in three or four rows of four numbers. Of four rows, the first two and the row `last` count.
fn matrix(values: &[Fixed], last: usize) -> Option<Affine> {
    let rows = values.as_chunks::<4>().0;
    let rows = [rows.first()?, rows.get(1)?, rows.get(last).or(rows.get(2))?];
    Some(Affine {
        linear: Mat3 { rows: rows.map(|&[x, y, z, _]| Vec3::new(x, y, z)) },
        translation: rows.map(|row| row[3]).into(),
    })
}
