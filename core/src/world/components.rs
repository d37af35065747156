//! How entities look and sound. `docs/games.md` is the reference for authors.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Registry, Stage, TICKS_PER_SECOND, World};
use crate::asset::Rgb;
use crate::data::{LevelFile, MaterialFile, ModelFile, MusicFile, SheetFile, SkyFile, SoundFile};
use crate::input::Button;
use crate::logic::{Inventory, Signal, Value};
use crate::math::{Angle, Fixed, Vec3};
use crate::picture::{Blend, Fog};

/// Declares a component or an action's arguments with each field's default beside it.
macro_rules! settings {
    ($(#[$doc:meta])* $vis:vis struct $name:ident { $($(#[$about:meta])* $field:ident: $type:ty $(= $default:expr)?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        $vis struct $name { $($(#[$about])* pub $field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::world::components::settings!(@default $($default)?),)* }
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}
pub(super) use settings;

settings! {
    /// `model`: a mesh, perhaps animated.
    pub struct Visual {
        /// The model.
        file: ModelFile,
        /// The animation that plays; none shows it at rest.
        clip: String,
        /// Whether the clip starts again at its end.
        looping: bool = true,
        /// How fast the clip plays.
        speed: Fixed = Fixed::ONE,
        /// A material in place of all of its own.
        material: Option<MaterialFile>,
        /// A colour that multiplies its own.
        tint: Rgb = Rgb::WHITE,
        /// The radius of a blob shadow under it, in metres.
        shadow: Fixed,
        /// The one node that it shows, if it is a part of a level.
        node: Option<u32>,
        /// Seconds into the clip.
        time: Fixed,
        /// The clip before this one, while it fades out.
        fading: Option<FadingClip>,
    }
}

/// A clip that is giving way to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FadingClip {
    /// Its name.
    pub clip: String,
    /// The moment of it that shows.
    pub time: Fixed,
    /// Ticks until it is gone.
    pub left: u32,
    /// Ticks that the fade takes in all.
    pub ticks: u32,
}

impl Visual {
    /// Changes to `clip` over `fade` ticks. A looping clip that already plays just goes on.
    pub fn play(&mut self, clip: &str, looping: bool, fade: u32) {
        if self.clip == clip && self.looping && looping {
            return;
        }
        let (old, time) = (std::mem::replace(&mut self.clip, clip.to_owned()), std::mem::take(&mut self.time));
        self.fading = (fade > 0 && !old.is_empty()).then_some(FadingClip { clip: old, time, left: fade, ticks: fade });
        self.looping = looping;
    }
}

settings! {
    /// `level`: a map or model whose nodes become entities under this one.
    pub struct Level {
        /// The file.
        file: LevelFile,
    }
}

/// Which way a [`Billboard`] looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpriteFacing {
    /// At the screen.
    Billboard,
    /// At the screen, but standing up.
    #[default]
    Upright,
    /// Along its entity's +Z.
    World,
}

settings! {
    /// `sprite`: a flat picture, perhaps animated.
    pub struct Billboard {
        /// An image, or a sprite sheet.
        sheet: SheetFile,
        /// The sheet's animation that plays.
        clip: String,
        /// The frame that shows without a clip.
        frame: u32,
        /// Which way it looks.
        facing: SpriteFacing,
        /// Texels in a metre, in place of the sheet's own figure or 32.
        pixels_per_unit: Option<Fixed>,
        /// The point of the frame that is at the entity, as shares of its width and height from the top left,
        /// in place of the sheet's own.
        pivot: Option<[Fixed; 2]>,
        /// Whether it is mirrored.
        flip: bool,
        /// A colour that multiplies its own.
        tint: Rgb = Rgb::WHITE,
        /// Whether it takes the light of its surroundings, or glows.
        lit: bool = true,
        /// How it meets the picture behind it.
        blend: Blend,
        /// At equal depth a higher layer is in front.
        layer: u8,
        /// The tick in which the clip began.
        started: u64,
    }
}

/// The shape of a [`Lamp`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LampKind {
    /// In every direction.
    #[default]
    Point,
    /// In a cone along its entity's -Z.
    Spot,
    /// Everywhere along its entity's -Z.
    Directional,
}

settings! {
    /// `light`: a light that shines while the game runs.
    pub struct Lamp {
        /// Its colour.
        colour: Rgb = Rgb::WHITE,
        /// Its strength.
        intensity: Fixed = Fixed::ONE,
        /// Metres at which it has faded to nothing.
        range: Fixed = Fixed::int(8),
        /// Its shape.
        kind: LampKind,
        /// The angle from a spot's axis to its edge.
        cone: Angle = Angle::degrees(30),
        /// Whether it shines.
        on: bool = true,
        /// The share of its strength, 0 to 1, that comes and goes.
        flicker: Fixed,
        /// Its place in its entity, or in the camera.
        offset: Vec3,
        /// Whether the camera carries it instead of its entity.
        on_camera: bool,
        /// Whether the flashlight button switches it.
        flashlight: bool,
        /// An item without which it stays dark.
        needs: Option<crate::data::ItemName>,
    }
}

impl Lamp {
    /// Whether the player has the item that it needs, if any.
    pub fn is_supplied(&self, inventory: &Inventory) -> bool {
        self.needs.as_ref().is_none_or(|item| inventory.count(item) > 0)
    }
}

settings! {
    /// `sound`: a sound that comes from the entity.
    pub struct Emitter {
        /// The sound.
        file: SoundFile,
        /// Its loudness, 1 as recorded.
        volume: Fixed = Fixed::ONE,
        /// Metres at which it has faded to nothing; with 0 it is heard alike everywhere.
        range: Fixed = Fixed::int(12),
        /// Whether it starts again at its end.
        looping: bool = true,
        /// Whether it sounds.
        playing: bool = true,
    }
}

settings! {
    /// `environment`: the sky, air and music of the scene.
    pub struct Environment {
        /// The colour of the background and of the fog.
        sky: Rgb,
        /// A picture behind everything.
        sky_box: Option<SkyFile>,
        /// Where fog begins and ends.
        fog: Option<Fog>,
        /// Light that reaches everything. Without it, that is none in a baked level and full light elsewhere.
        ambient: Option<Rgb>,
        /// The music.
        music: Option<MusicFile>,
        /// The music's loudness.
        music_volume: Fixed = Fixed::ONE,
        /// Seconds that the music takes to change.
        music_fade: Fixed = Fixed::ONE,
    }
}

/// `hidden`: while true, the entity and its children are not drawn, heard, touched or used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hidden(pub bool);

/// `stats`: an entity's own keys, which rules know as `entity.key`. A prefab's instances share them until one changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stats(pub Arc<BTreeMap<String, Value>>);

/// `spent`: the keys of the entity's `once` rules that have run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spent(pub BTreeSet<String>);

pub(super) fn register(registry: &mut Registry) {
    registry.component::<Visual>("model").component::<Level>("level").component::<Billboard>("sprite");
    registry.component::<Lamp>("light").component::<Emitter>("sound").component::<Environment>("environment");
    registry.component::<Hidden>("hidden").component::<Stats>("stats").component::<Spent>("spent");
    registry.system(Stage::Control, switch_flashlights).system(Stage::Move, animate).signals(&["finished"]);
}

fn switch_flashlights(world: &mut World) {
    if world.pressed.has(Button::Flashlight) {
        for lamp in world.ecs.query_mut::<&mut Lamp>().into_iter().filter(|lamp| lamp.flashlight) {
            lamp.on ^= lamp.is_supplied(&world.state.inventory);
        }
    }
}

fn animate(world: &mut World) {
    let mut finished = Vec::new();
    for (identity, visual) in world.ecs.query_mut::<(&super::Identity, &mut Visual)>() {
        if visual.clip.is_empty() {
            continue;
        }
        visual.fading.iter_mut().for_each(|fading| fading.left = fading.left.saturating_sub(1));
        visual.fading.take_if(|fading| fading.left == 0);
        let clips = world.models.get(&*visual.file).map_or(&[][..], |measured| &measured.model.clips);
        let Some(clip) = clips.iter().find(|clip| clip.name == visual.clip) else { continue };
        let (time, end) = (visual.time + visual.speed / TICKS_PER_SECOND, clip.duration.max(Fixed::EPSILON));
        if !visual.looping && visual.time < end && time >= end {
            finished.push((identity.order, identity.id));
        }
        let wrapped = Fixed::from_bits(time.to_bits().rem_euclid(end.to_bits()));
        visual.time = if visual.looping { wrapped } else { time.clamp(Fixed::ZERO, end) };
    }
    finished.sort_unstable();
    finished.into_iter().for_each(|(_, id)| world.signal(Signal::to("finished", id)));
}
