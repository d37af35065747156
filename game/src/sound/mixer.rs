use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wobble_content::sound::Sound;
use wobble_core::math::Fixed;
use wobble_core::picture::Camera;

use super::voice::Playing;
use super::{Group, Place, Play, Volumes};

/// The most sounds that play at once, not counting loops. One more stops the oldest.
const MAX_ONE_SHOTS: usize = 48;

/// The name of one playing of a sound. Once that has ended, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Voice(u64);

/// Mixes sounds to 16-bit stereo at [`RATE`](super::RATE). Clones share one mix, so that one thread can play sounds
/// while another renders them.
#[derive(Clone, Default)]
pub struct Mixer(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    voices: Vec<(Voice, Playing)>,
    started: u64,
    music: Option<Voice>,
    listener: Camera,
    volumes: Volumes,
    paused: bool,
    sums: Vec<[i32; 2]>,
}

impl Mixer {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts a sound.
    pub fn play(&self, sound: Arc<Sound>, play: Play) -> Voice {
        self.state().start(Playing::new(sound, play, 0))
    }

    /// Changes the volume, pitch or place of a sound as it plays.
    pub fn adjust(&self, voice: Voice, play: Play) {
        self.state().find(voice).into_iter().for_each(|playing| playing.play = play);
    }

    /// Fades a sound out over `ticks`, or just long enough not to click.
    pub fn stop(&self, voice: Voice, ticks: u32) {
        self.state().stop(voice, ticks);
    }

    /// Stops everything but the music.
    pub fn stop_effects(&self) {
        let state = &mut *self.state();
        let others = state.voices.iter().filter(|(_, playing)| playing.play.group != Group::Music);
        for voice in others.map(|(voice, _)| *voice).collect::<Vec<_>>() {
            state.stop(voice, 0);
        }
    }

    /// Cross-fades to other music, or to none, over `ticks`. Music that is playing already goes on.
    pub fn music(&self, sound: Option<Arc<Sound>>, volume: Fixed, ticks: u32) {
        let state = &mut *self.state();
        if let Some(old) = state.music {
            match (state.find(old), &sound) {
                (Some(playing), Some(sound)) if playing.sound == *sound => return playing.play.volume = volume,
                _ => state.stop(old, ticks),
            }
        }
        let play = Play { volume, looped: true, group: Group::Music, ..Play::default() };
        state.music = sound.map(|sound| state.start(Playing::new(sound, play, ticks)));
    }

    /// Puts the listener's ears at the camera.
    pub fn listen(&self, camera: &Camera) {
        self.state().listener = *camera;
    }

    /// Sets the player's volumes.
    pub fn set_volumes(&self, volumes: Volumes) {
        self.state().volumes = volumes;
    }

    /// Holds everything but the music where it is, or lets it go on.
    pub fn pause(&self, paused: bool) {
        self.state().paused = paused;
    }

    /// Fills `samples`, left and right in turn, with what comes next. How the mix is cut into calls does not change it.
    pub fn render(&self, samples: &mut [i16]) {
        let State { voices, listener, volumes, paused, sums, .. } = &mut *self.state();
        sums.clear();
        sums.resize(samples.len() / 2, [0; 2]);
        voices.retain_mut(|(_, playing)| {
            let Play { volume, group, place, looped, .. } = playing.play;
            let held = *paused && group != Group::Music;
            let gain = if held { Fixed::ZERO } else { volume.clamp(Fixed::ZERO, Fixed::int(4)) * volumes.gain(group) };
            let sides = place.map_or([Fixed::ONE; 2], |place| heard(place, listener));
            playing.add_to(sums, sides.map(|side| (side * gain).to_bits()), held || looped)
        });
        for (sample, sum) in samples.iter_mut().zip(sums.as_flattened()) {
            *sample = (*sum).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
    }
}

impl State {
    fn start(&mut self, playing: Playing) -> Voice {
        let brief = |(_, playing): &(Voice, Playing)| !playing.play.looped || playing.is_stopping();
        if self.voices.iter().filter(|voice| brief(voice)).count() >= MAX_ONE_SHOTS {
            self.voices.extract_if(.., |voice| brief(voice)).next();
        }
        self.started += 1;
        self.voices.push((Voice(self.started), playing));
        Voice(self.started)
    }

    fn find(&mut self, voice: Voice) -> Option<&mut Playing> {
        let at = self.voices.binary_search_by_key(&voice.0, |(voice, _)| voice.0).ok()?;
        Some(&mut self.voices[at].1)
    }

    fn stop(&mut self, voice: Voice, ticks: u32) {
        self.find(voice).into_iter().for_each(|playing| playing.fade_out(ticks));
    }
}

/// The gain in each ear.
fn heard(place: Place, listener: &Camera) -> [Fixed; 2] {
    let offset = place.position - listener.position;
    let distance = offset.length();
    let nearness = ((place.range - distance) / (place.range - place.range / 8)).clamp(Fixed::ZERO, Fixed::ONE);
    // Within a metre the sound moves to the middle, or walking through it would flip it from ear to ear.
    let rightward = offset.dot(listener.orientation.column(0)) / distance.max(Fixed::ONE) * Fixed::lit("0.92");
    [Fixed::ONE - rightward, Fixed::ONE + rightward].map(|side| side.min(Fixed::ONE).sqrt() * nearness * nearness)
}
