//! From the world to a [`Shot`]. Nothing here changes the state.

use wobble_core::asset::{Shade, TextureId};
use wobble_core::math::{Aabb, Affine, Fixed, Quat, Rng, Transform, Vec3};
use wobble_core::model::{Appearance, Model, Playback, Pose, Probes};
use wobble_core::picture::{Facing, Light, LightKind, Lighting, Shot, Sprite};
use wobble_core::world::{Billboard, CameraZone, Entity, Lamp, LampKind, Level, SpriteFacing, Trigger, Visual, World};

use super::kit::Kit;
use super::{Game, shadow};
use crate::panels::{Canvas, Item};

/// Ticks between the strengths that a flickering light wanders through.
const FLICKER_TICKS: u64 = 5;

impl Game {
    /// Fills `shot` with what the player sees, panels included. Its size stays.
    pub fn show(&mut self, shot: &mut Shot) {
        (shot.camera, shot.tick, self.size) = (self.world.camera, self.world.state.tick, shot.size);
        self.refine_levels();
        self.show_scene(shot);
        shot.fade = [self.world.state.fade.level; 3];
        let mut canvas = Canvas::new(&mut self.font, &mut self.assets, shot);
        if let Some(ending) = &self.ending {
            return canvas.ending(&ending.title, &ending.text, ending.ticks);
        }
        self.world.state.captions.iter().for_each(|caption| canvas.notice(&caption.text));
        self.world.prompt().iter().for_each(|prompt| canvas.prompt(prompt));
        self.show_dialogue(shot);
    }

    /// Fills `shot` with the scene alone, from the shot's own camera and at its own tick.
    pub fn show_scene(&self, shot: &mut Shot) {
        let (world, kit, environment) = (&self.world, &self.scenery.kit, self.world.environment());
        shot.clear();
        (shot.sky, shot.fog, shot.ambient) =
            (environment.sky, environment.fog, environment.ambient.unwrap_or_default());
        shot.sky_box = environment.sky_box.and_then(|name| kit.skies.get(&name).copied());
        let baked = |entity| {
            let level = world.models.get(&*world.get::<Level>(entity)?.file)?;
            Some((world.global(entity).inverse()?, level.bounds, level.model.probes.as_ref()?))
        };
        let levels = world.each::<Level>().into_iter().filter_map(baked).collect();
        let unbaked = if environment.ambient.is_some() { Shade::BLACK } else { Shade::NEUTRAL };
        let mut stage = Stagehand {
            world,
            kit,
            disc: self.disc,
            levels,
            unbaked,
            pose: Pose::default(),
            still: Pose::default(),
            shot,
        };
        world.shown::<Visual>().into_iter().for_each(|(entity, place)| _ = stage.model(entity, place));
        world.shown::<Billboard>().into_iter().for_each(|(entity, place)| _ = stage.sprite(entity, place));
        world.shown::<Lamp>().into_iter().for_each(|(entity, place)| _ = stage.lamp(entity, place));
    }

    /// A canvas over `shot`, for menus and the console, which are no part of the game's state.
    pub fn canvas<'a>(&'a mut self, shot: &'a mut Shot) -> Canvas<'a> {
        Canvas::new(&mut self.font, &mut self.assets, shot)
    }

    /// What the player carries, as the inventory shows it.
    pub fn inventory(&self) -> Vec<Item> {
        let item = |(name, count): (&str, u32)| {
            let info = self.project.manifest.items.get(name).cloned().unwrap_or_default();
            let icon = info.icon.and_then(|icon| self.scenery.kit.picture(&icon));
            let count = count.try_into().unwrap_or(i32::MAX);
            Item { name: self.world.library().title(name), description: info.description, count, icon }
        };
        self.world.state.inventory.iter().map(item).collect()
    }
}

struct Stagehand<'a> {
    world: &'a World,
    kit: &'a Kit,
    disc: TextureId,
    /// For each baked level, the map from the world into it, its box and its light.
    levels: Vec<(Affine, Aabb, &'a Probes)>,
    /// The light where there is no baked level.
    unbaked: Shade,
    pose: Pose,
    still: Pose,
    shot: &'a mut Shot,
}

impl Stagehand<'_> {
    /// The baked light at a point, from the nearest level.
    fn light_at(&self, point: Vec3) -> Shade {
        let inside = self.levels.iter().map(|(into, bounds, probes)| (*into * point, bounds, probes));
        let nearest = inside.min_by_key(|(point, bounds, _)| (bounds.nearest(*point) - *point).length());
        nearest.map_or(self.unbaked, |(point, _, probes)| probes.sample(point))
    }

    fn model(&mut self, entity: Entity, place: Affine) -> Option<()> {
        let (world, visual) = (self.world, self.world.get::<Visual>(entity)?);
        let ((usual, measured), node) = (self.kit.models.get(&visual.file)?, visual.node.map(|node| node as usize));
        let figure = self.kit.finer.get(&visual.file).unwrap_or(usual);
        // A Blender object that outlines a volume is not meant to be seen.
        let is_volume = || world.get::<Trigger>(entity).is_some() || world.get::<CameraZone>(entity).is_some();
        if visual.node.is_some() && is_volume() || world.is_seen_from_within(entity) {
            return None;
        }
        let bounds = measured.bounds_of(node).unwrap_or(Aabb::around([Vec3::ZERO]));
        let mut appearance = Appearance {
            transform: place,
            tint: visual.tint.into(),
            surroundings: self.light_at(bounds.transformed(&place).centre()),
            // A prop has to darken with the room that it is carried into. Only a level keeps its own light.
            painted: !self.levels.is_empty() && visual.node.is_none() && figure.model().probes.is_none(),
            material: visual.material.as_ref().and_then(|name| self.kit.materials.get(name).copied()),
            pose: None,
        };
        if let Some(ground) = (visual.shadow > Fixed::ZERO).then(|| world.ground_below(entity)).flatten() {
            let (height, light) = (appearance.transform.translation.y - ground.position.y, appearance.surroundings);
            let light =
                Shade([0, 1, 2].map(|channel| light.0[channel].saturating_add(self.shot.ambient.0[channel] / 2)));
            self.shot.sprites.push(shadow::under(self.disc, &ground, height, visual.shadow, light));
        }
        let model = figure.model();
        match node {
            Some(node) if model.nodes.get(node)?.skin.is_some() => {
                appearance.transform = appearance.transform * model.rest_transforms()[node].inverse()?;
                figure.show_nodes(self.shot, &appearance, [node]);
            }
            Some(node) => {
                // The entity stands where the node does, so the node adds nothing of its own.
                self.still.nodes.resize(model.nodes.len(), Affine::IDENTITY);
                figure.show_nodes(self.shot, &Appearance { pose: Some(&self.still), ..appearance }, [node]);
            }
            None => {
                if let Some(now) = playback(model, &visual.clip, visual.time, visual.looping) {
                    let fading = visual.fading.as_ref().and_then(|fading| {
                        let share = Fixed::ratio(fading.left as i32, fading.ticks as i32);
                        Some((playback(model, &fading.clip, fading.time, false)?, share))
                    });
                    self.pose.set(model, Some(now), fading);
                    appearance.pose = Some(&self.pose);
                }
                figure.show(self.shot, &appearance);
            }
        }
        Some(())
    }

    fn sprite(&mut self, entity: Entity, place: Affine) -> Option<()> {
        let (world, own) = (self.world, self.world.get::<Billboard>(entity)?);
        let (loaded, texture) = self.kit.sheets.get(&own.sheet).filter(|_| !world.is_seen_from_within(entity))?;
        let (sheet, elapsed) = (&loaded.sheet, self.shot.tick.saturating_sub(own.started));
        let frame = match sheet.clip_named(&own.clip) {
            Some(clip) => sheet.frame_at(clip, elapsed)?,
            None => sheet.frames.get(own.frame as usize)?,
        };
        let size = [frame.rect.width, frame.rect.height].map(i32::from);
        let turns = std::iter::successors(Some(entity), |&entity| world.parent(entity));
        let turns = turns.filter_map(|entity| world.cloned::<Transform>(entity));
        let middle = place.translation + Vec3::Y / 2;
        self.shot.sprites.push(Sprite {
            sheet: Some(*texture),
            rect: frame.rect,
            pivot: own.pivot.map_or(frame.pivot, |shares| [0, 1].map(|axis| shares[axis] * size[axis])),
            position: place.translation,
            facing: match own.facing {
                SpriteFacing::Billboard => Facing::Billboard,
                SpriteFacing::Upright => Facing::Upright,
                SpriteFacing::World => Facing::World(turns.fold(Quat::IDENTITY, |below, above| above.rotation * below)),
            },
            pixels_per_unit: own.pixels_per_unit.or(sheet.pixels_per_unit).unwrap_or(Sprite::default().pixels_per_unit),
            scale: [0, 1].map(|axis| place.linear.column(axis).length() * if own.flip && axis == 0 { -1 } else { 1 }),
            tint: own.tint.into(),
            lighting: if own.lit { Lighting::Probe(self.light_at(middle)) } else { Lighting::Baked },
            blend: own.blend,
            layer: own.layer,
            ..Sprite::default()
        });
        Some(())
    }

    fn lamp(&mut self, entity: Entity, place: Affine) -> Option<()> {
        let world = self.world;
        let lamp = world.get::<Lamp>(entity).filter(|lamp| lamp.on && lamp.is_supplied(&world.state.inventory))?;
        let camera = Affine { linear: self.shot.camera.orientation, translation: self.shot.camera.position };
        let map = if lamp.on_camera { camera } else { place };
        let (tick, seed) = (self.shot.tick, world.id(entity).0);
        let dips = [0, 1].map(|next| Rng::new(seed ^ (tick / FLICKER_TICKS + next)).between(Fixed::ZERO, lamp.flicker));
        let dip = dips[0].lerp(dips[1], Fixed::ratio((tick % FLICKER_TICKS) as i32, FLICKER_TICKS as i32));
        self.shot.lights.push(Light {
            kind: match lamp.kind {
                LampKind::Point => LightKind::Point,
                LampKind::Directional => LightKind::Directional,
                LampKind::Spot => LightKind::Spot { inner: lamp.cone.scaled(Fixed::HALF), outer: lamp.cone },
            },
            position: map * lamp.offset,
            direction: (-map.linear.column(2)).normalize()?,
            colour: lamp.colour,
            intensity: lamp.intensity * (Fixed::ONE - dip).max(Fixed::ZERO),
            range: lamp.range,
        });
        Some(())
    }
}

fn playback(model: &Model, clip: &str, time: Fixed, looping: bool) -> Option<Playback> {
    let clip = model.clips.iter().position(|own| own.name == clip).filter(|_| !clip.is_empty())?;
    Some(Playback { clip: clip as u32, time, looping })
}
