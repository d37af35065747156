//! Sounds: WAV files, which are decoded at once, and Ogg Vorbis files, which are decoded as they play.

mod vorbis;
mod wav;

use std::sync::Arc;

pub use wav::encode_wav;

use crate::files::Files;
use crate::{Error, Result};

/// The most frames in a second.
pub const MAX_RATE: u32 = 768_000;

/// A sound, ready to be played any number of times at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    rate: u32,
    channels: u16,
    frames: u64,
    data: Data,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Data {
    /// One sample a frame for a mono sound, else two.
    Samples(Arc<[i16]>),
    /// The whole file.
    Vorbis(Arc<[u8]>),
}

impl Sound {
    /// Whether `path` is named like a sound.
    pub fn is_named(path: &str) -> bool {
        matches!(crate::files::extension(path).as_str(), "wav" | "wave" | "ogg" | "oga")
    }

    /// Reads a WAV or Ogg Vorbis file, whatever its name.
    pub fn load(files: &dyn Files, path: &str) -> Result<Self> {
        Self::decode(files.read(path)?).map_err(|message| Error::new(files.label(path), message))
    }

    fn decode(bytes: Vec<u8>) -> std::result::Result<Self, String> {
        let sound = match bytes.first_chunk() {
            Some(b"RIFF") => wav::read(&bytes)?,
            Some(b"OggS") => vorbis::read(bytes.into())?,
            _ => return Err("this is neither a WAV nor an Ogg Vorbis file; export it as one of them".to_owned()),
        };
        if !(1..=MAX_RATE).contains(&sound.rate) {
            return Err(format!("the sample rate is {} Hz, and the limits are 1 and {MAX_RATE}", sound.rate));
        }
        Ok(sound)
    }

    /// A sound of one channel. The rate is clamped to the limits.
    pub fn mono(rate: u32, samples: Vec<i16>) -> Self {
        let frames = samples.len() as u64;
        Self { rate: rate.clamp(1, MAX_RATE), channels: 1, frames, data: Data::Samples(samples.into()) }
    }

    /// Frames in a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The file's channels. More than two are mixed down to two.
    pub fn channels(&self) -> u16 {
        self.channels
    }

    /// The length, in samples of each channel.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The frames from the start, as left and right.
    pub fn stream(&self) -> Stream {
        let (block, decoder) = match &self.data {
            Data::Samples(samples) => (Arc::clone(samples), None),
            Data::Vorbis(file) => (Arc::default(), vorbis::Decoder::new(file, self.frames).map(Box::new)),
        };
        Stream { step: if self.channels == 1 && decoder.is_none() { 1 } else { 2 }, block, at: 0, decoder }
    }
}

/// One pass through a [`Sound`].
pub struct Stream {
    block: Arc<[i16]>,
    at: usize,
    /// Samples in a frame of the block.
    step: usize,
    decoder: Option<Box<vorbis::Decoder>>,
}

impl Iterator for Stream {
    type Item = [i16; 2];

    #[inline]
    fn next(&mut self) -> Option<[i16; 2]> {
        while self.at >= self.block.len() {
            (self.block, self.at) = (self.decoder.as_mut()?.next_block()?.into(), 0);
        }
        self.at += self.step;
        Some([self.block[self.at - self.step], self.block[self.at - 1]])
    }
}

/// A frame of any number of channels as two. In surround sound the others join both sides.
fn to_stereo(left: i16, right: i16, others: impl ExactSizeIterator<Item = i16>) -> [i16; 2] {
    let count = others.len() as i64;
    let sum: i64 = others.map(i64::from).sum();
    [left, right].map(|side| if count == 0 { side } else { ((2 * i64::from(side) + sum) / (2 + count)) as i16 })
}
