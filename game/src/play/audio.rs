//! From the world to the mixer. Nothing here changes the state.

use std::collections::BTreeMap;
use std::sync::Arc;

use wobble_content::sound::Sound;
use wobble_core::data::Topic;
use wobble_core::logic::Action;
use wobble_core::math::{Fixed, Vec3};
use wobble_core::picture::Camera;
use wobble_core::world::requests::PlaySound;
use wobble_core::world::{Emitter, Id, ticks};

use super::Game;
use crate::sound::{Group, Place, Play, Voice};

/// Metres at which a `play_sound` with a place and no range has died away.
const USUAL_RANGE: Fixed = Fixed::int(20);
/// Ticks in which a `sound` component's sound dies away when it stops.
const RELEASE_TICKS: u32 = 6;
/// The player's ears are this far above their feet.
const EAR_HEIGHT: Fixed = Fixed::lit("1.5");

/// What the mixer has been told to keep playing.
#[derive(Default)]
pub(super) struct Audio {
    emitters: BTreeMap<Id, (Arc<Sound>, Voice)>,
    music: Option<(Arc<Sound>, Fixed)>,
    speech: Option<Voice>,
}

impl Game {
    /// Carries out `play_sound`.
    pub(super) fn play_sound(&mut self, action: &Action) -> Result<(), String> {
        let PlaySound { sound, at, volume, pitch, range } = action.read()?;
        // A rule often removes the thing that makes the sound, before the sound's turn has come.
        let source = at.and_then(|target| self.world.target(&target, action.cause).ok());
        let place = source.and_then(|entity| place(self.world.bounds(entity).centre(), range.unwrap_or(USUAL_RANGE)));
        let [volume, pitch] = [volume, pitch].map(|factor| factor.unwrap_or(Fixed::ONE));
        if let Some(sound) = self.sound(&sound) {
            self.mixer.play(sound, Play { volume, pitch, place, ..Play::default() });
        }
        Ok(())
    }

    /// Plays the sound of a line of the story, which cuts the last one short.
    pub(super) fn speak(&mut self, name: &str) {
        self.audio.speech.take().into_iter().for_each(|voice| self.mixer.stop(voice, 0));
        self.audio.speech =
            self.sound(name).map(|sound| self.mixer.play(sound, Play { group: Group::Voice, ..Play::default() }));
    }

    /// Stops all but the music, as when another moment of the game takes this one's place.
    pub(super) fn hush(&mut self) {
        self.mixer.stop_effects();
        self.audio.emitters.clear();
    }

    /// Makes the listener, the music and the entities' sounds follow the world.
    pub(super) fn follow_with_sound(&mut self) {
        // Distance counts from the player, or each cut of a fixed camera would make the volumes jump.
        let ears = self.world.player().map(|player| self.world.position(player) + Vec3::Y * EAR_HEIGHT);
        self.mixer.listen(&Camera { position: ears.unwrap_or(self.world.camera.position), ..self.world.camera });

        let environment = self.world.environment();
        let music = environment.music.and_then(|name| self.sound(&name)).map(|sound| (sound, environment.music_volume));
        if music != self.audio.music {
            let sound = music.as_ref().map(|(sound, _)| sound.clone());
            self.mixer.music(sound, environment.music_volume, ticks(environment.music_fade));
            self.audio.music = music;
        }

        let mut silent = std::mem::take(&mut self.audio.emitters);
        for entity in self.world.each::<Emitter>() {
            let sounds = |emitter: &Emitter| emitter.playing && self.ending.is_none() && !self.world.is_hidden(entity);
            let Some(emitter) = self.world.cloned::<Emitter>(entity).filter(sounds) else { continue };
            let Some(sound) = self.sound(&emitter.file) else { continue };
            let (id, place) = (self.world.id(entity), place(self.world.position(entity), emitter.range));
            let play = Play { volume: emitter.volume, looped: emitter.looping, place, ..Play::default() };
            let voice = match silent.extract_if(id..=id, |_, (playing, _)| *playing == sound).next() {
                Some((_, (_, voice))) => voice,
                None => self.mixer.play(sound.clone(), play),
            };
            self.mixer.adjust(voice, play);
            self.audio.emitters.insert(id, (sound, voice));
        }
        silent.into_values().for_each(|(_, voice)| self.mixer.stop(voice, RELEASE_TICKS));
    }

    fn sound(&mut self, name: &str) -> Option<Arc<Sound>> {
        if !self.scenery.kit.knows(Topic::Sound, name) {
            self.load_named(vec![(Topic::Sound, name.to_owned())]);
        }
        self.scenery.kit.sounds.get(name).cloned()
    }
}

/// A sound with no range is heard alike everywhere.
fn place(position: Vec3, range: Fixed) -> Option<Place> {
    (range > Fixed::ZERO).then_some(Place { position, range })
}
