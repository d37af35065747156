use std::f64::consts::TAU;
use std::sync::Arc;

use wobble_content::files::Folder;
use wobble_content::sound::{Sound, encode_wav};
use wobble_core::picture::Camera;

use super::*;

fn sine(rate: u32, at: usize) -> f64 {
    16000.0 * (TAU * 441.0 * at as f64 / f64::from(rate)).sin()
}

fn tone(rate: u32) -> Arc<Sound> {
    Arc::new(Sound::mono(rate, (0..rate as usize).map(|at| sine(rate, at).round() as i16).collect()))
}

fn level(value: i16) -> Arc<Sound> {
    Arc::new(Sound::mono(RATE, vec![value; 100]))
}

fn looped() -> Play {
    Play { looped: true, ..Play::default() }
}

/// The next frames of the mix, as a WAV file holds them.
fn record(mixer: &Mixer, frames: usize) -> Vec<[i16; 2]> {
    let (mut mix, folder) = (vec![[0; 2]; frames], tempfile::tempdir().unwrap());
    mixer.render(mix.as_flattened_mut());
    std::fs::write(folder.path().join("mix.wav"), encode_wav(RATE, &mix)).unwrap();
    Sound::load(&Folder::new(folder.path()), "mix.wav").unwrap().stream().collect()
}

#[test]
fn a_sound_at_the_mixers_rate_comes_out_unchanged_and_loops_without_a_gap() {
    let (mixer, sound) = (Mixer::default(), Arc::new(Sound::mono(RATE, vec![5, -32768, 32767])));
    mixer.play(sound.clone(), Play::default());
    assert_eq!(record(&mixer, 5), [5, -32768, 32767, 0, 0].map(|sample| [sample; 2]));
    mixer.play(sound, looped());
    mixer.play(Arc::new(Sound::mono(RATE, Vec::new())), looped());
    assert_eq!(record(&mixer, 5), [5, -32768, 32767, 5, -32768].map(|sample| [sample; 2]));
}

#[test]
fn resampling_keeps_a_tones_pitch_shape_and_length() {
    for rate in [8000, 11025, 22050, 48000, 192_000] {
        let mixer = Mixer::default();
        mixer.play(tone(rate), Play::default());
        let mix = record(&mixer, 45000);
        let error = (20..44000).map(|at| (f64::from(mix[at][0]) - sine(RATE, at)).abs()).fold(0.0, f64::max);
        assert!(error < 16.0, "{rate} Hz is off by {error}");
        assert!(mix[44101..].iter().all(|&frame| frame == [0; 2]));
    }
}

#[test]
fn music_cross_fades_without_a_jump_and_is_not_restarted() {
    let mixer = Mixer::default();
    mixer.music(Some(level(8000)), Fixed::ONE, 0);
    record(&mixer, 10);
    mixer.music(Some(level(-4000)), Fixed::ONE, 60);
    let mut mix = record(&mixer, 22050);
    assert!((mix[22049][0] - 3000).abs() < 8, "half way, each is at three quarters");
    mixer.music(Some(level(-4000)), Fixed::ONE, 60);
    mix.extend(record(&mixer, 22100));
    assert!(mix.windows(2).all(|pair| (pair[0][0] - pair[1][0]).abs() <= 2));
    assert_eq!((mix[0], mix[44149]), ([8000; 2], [-4000; 2]));
}

#[test]
fn groups_have_their_own_volumes_and_a_pause_spares_the_music() {
    let mixer = Mixer::default();
    mixer.set_volumes(Volumes { effects: 50, voice: 0, ..Volumes::default() });
    mixer.music(Some(level(100)), Fixed::ONE, 0);
    mixer.play(level(4000), looped());
    mixer.play(level(9999), Play { group: Group::Voice, ..looped() });
    assert_eq!(record(&mixer, 300)[299], [1100; 2]);
    mixer.pause(true);
    assert_eq!(record(&mixer, 300)[299], [100; 2]);
    mixer.pause(false);
    assert_eq!(record(&mixer, 300)[299], [1100; 2]);
    mixer.stop_effects();
    assert_eq!(record(&mixer, 300)[299], [100; 2]);
}

#[test]
fn a_placed_sound_follows_the_listener() {
    let ears = |x, z, target| {
        let mixer = Mixer::default();
        mixer.listen(&Camera::looking_at(Vec3::ZERO, Vec3::int(0, 0, target)));
        mixer.play(
            level(10000),
            Play { place: Some(Place { position: Vec3::int(x, 0, z), range: Fixed::int(16) }), ..looped() },
        );
        record(&mixer, 1)[0]
    };
    assert_eq!(
        [ears(0, 0, -1), ears(0, -2, -1), ears(0, -9, -1), ears(0, -16, -1)],
        [10000, 10000, 2500, 0].map(|at| [at; 2])
    );
    let [left, right] = ears(2, 0, -1);
    assert!(right == 10000 && (2000..3000).contains(&left));
    assert_eq!(ears(2, 0, 1), [right, left]);
}

#[test]
fn a_crowd_saturates_and_the_size_of_the_blocks_does_not_matter() {
    let mix = |block: usize| {
        let (mixer, mut mix) = (Mixer::default(), vec![0; 6000]);
        mixer.music(Some(tone(8000)), Fixed::HALF, 2);
        for voice in 0..100 {
            mixer.play(tone(500), Play { pitch: Fixed::ratio(voice, 7), ..Play::default() });
        }
        mix.chunks_mut(2 * block).for_each(|block| mixer.render(block));
        mix
    };
    assert_eq!(mix(3000), mix(7));
    assert!(mix(3000).contains(&i16::MAX));
}
