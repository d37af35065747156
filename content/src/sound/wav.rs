//! WAV files. The chunks are walked here because `hound` refuses what editors and pipes really write: padding after an
//! odd chunk, a length that was never filled in, and 64-bit floats.

use std::io::Cursor;

use super::{Data, Sound, to_stereo};

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;

pub(super) fn read(file: &[u8]) -> Result<Sound, String> {
    if file.get(8..12) != Some(b"WAVE") {
        return Err("this RIFF file is not a WAV file".to_owned());
    }
    let format = chunk(file, b"fmt ")?;
    let word = |at: usize| {
        let bytes = format.get(at..at + 2).ok_or("the `fmt` chunk is too short")?;
        Ok::<_, String>(u16::from_le_bytes([bytes[0], bytes[1]]))
    };
    let encoding = if word(0)? == EXTENSIBLE { word(24)? } else { word(0)? };
    let (channels, frame_bytes, bits) = (word(2)?, usize::from(word(12)?), word(14)?);
    let rate = u32::from(word(4)?) | u32::from(word(6)?) << 16;
    let sample: fn(&[u8]) -> i16 = match (encoding, bits.div_ceil(8)) {
        (PCM, 1) => |bytes| (i16::from(bytes[0]) - 128) << 8,
        (PCM, 2) => |bytes| i16::from_le_bytes([bytes[0], bytes[1]]),
        (PCM, 3) => |bytes| i16::from_le_bytes([bytes[1], bytes[2]]),
        (PCM, 4) => |bytes| i16::from_le_bytes([bytes[2], bytes[3]]),
        (FLOAT, 4) => |bytes| (f32::from_le_bytes(bytes.as_chunks().0[0]) * 32768.0) as i16,
        (FLOAT, 8) => |bytes| (f64::from_le_bytes(bytes.as_chunks().0[0]) * 32768.0) as i16,
        _ => return Err(format!("encoding {encoding} with {bits} bits is not supported; export it as 16-bit PCM")),
    };
    let stride = frame_bytes.checked_div(channels.into()).ok_or("the file says that it has no channels")?;
    if stride < usize::from(bits.div_ceil(8)) {
        return Err(format!("{channels} samples of {bits} bits do not fit in a frame of {frame_bytes} bytes"));
    }

    let frames = chunk(file, b"data")?.chunks_exact(frame_bytes);
    let count = frames.len() as u64;
    let stereo = |frame: &[u8]| {
        let others = (2..usize::from(channels)).map(|channel| sample(&frame[channel * stride..]));
        to_stereo(sample(frame), sample(&frame[stride..]), others)
    };
    let samples = if channels == 1 { frames.map(sample).collect() } else { frames.flat_map(stereo).collect() };
    Ok(Sound { rate, channels, frames: count, data: Data::Samples(samples) })
}

/// The body of the first chunk called `name`.
fn chunk<'a>(file: &'a [u8], name: &[u8; 4]) -> Result<&'a [u8], String> {
    let label = String::from_utf8_lossy(name);
    let mut rest = &file[12..];
    while let Some((head, body)) = rest.split_first_chunk::<8>() {
        let length = u32::from_le_bytes([head[4], head[5], head[6], head[7]]) as usize;
        if head.starts_with(name) {
            // A program that writes to a pipe cannot go back to fill the length in, and leaves a huge one.
            let unknown = (length >= 0x7fff_0000).then_some(body);
            let cut = || format!("the file is cut short: its `{label}` chunk has {} of {length} bytes", body.len());
            return body.get(..length).or(unknown).ok_or_else(cut);
        }
        rest = body.get(length..).unwrap_or_default();
        if length % 2 == 1 {
            rest = rest.strip_prefix(&[0]).unwrap_or(rest);
        }
    }
    Err(format!("the file has no `{}` chunk", label.trim_end()))
}

/// A 16-bit stereo WAV file.
///
/// # Panics
/// With more than 4 GiB of frames, which the format cannot hold.
pub fn encode_wav(rate: u32, frames: &[[i16; 2]]) -> Vec<u8> {
    let spec =
        hound::WavSpec { channels: 2, sample_rate: rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut file = Cursor::new(Vec::new());
    let write = |mut writer: hound::WavWriter<_>| {
        frames.as_flattened().iter().try_for_each(|&sample| writer.write_sample(sample))?;
        writer.finalize()
    };
    hound::WavWriter::new(&mut file, spec).and_then(write).expect("memory takes whole frames");
    file.into_inner()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn wav(encoding: u16, channels: u16, bits: u16, before: &[u8], data: &[u8]) -> Vec<u8> {
        let format = [encoding, channels, 8000, 0, 0, 0, channels * bits / 8, bits].map(u16::to_le_bytes);
        let length = (data.len() as u32).to_le_bytes();
        [b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0", format.as_flattened(), before, b"data", &length, data].concat()
    }

    fn frames(file: Vec<u8>) -> Vec<[i16; 2]> {
        Sound::decode(file).unwrap().stream().collect()
    }

    #[test]
    fn every_encoding_gives_16_bit_frames() {
        assert_eq!(frames(wav(PCM, 1, 8, b"", &[0, 128, 192])), [[-32768; 2], [0; 2], [16384; 2]]);
        assert_eq!(frames(wav(PCM, 2, 24, b"", &[9, 1, 2, 9, 255, 255])), [[513, -1]]);
        assert_eq!(frames(wav(PCM, 1, 32, b"", &[9, 9, 1, 2])), [[513; 2]]);
        assert_eq!(
            frames(wav(FLOAT, 2, 32, b"", [0.5f32, 7.0].map(f32::to_le_bytes).as_flattened())),
            [[16384, 32767]]
        );
        assert_eq!(frames(wav(FLOAT, 1, 64, b"", &(-0.25f64).to_le_bytes())), [[-8192; 2]]);
        assert_eq!(frames(wav(PCM, 3, 16, b"", &[30, 0, 0, 0, 90, 0])), [[50, 30]]);
        assert_eq!(frames(encode_wav(8000, &[[1, -2], [3, 4]])), [[1, -2], [3, 4]]);
    }

    #[test]
    fn odd_chunks_and_unknown_lengths_are_read() {
        for odd in [&b"note\x01\0\0\0x\0"[..], b"note\x01\0\0\0x"] {
            assert_eq!(frames(wav(PCM, 1, 16, odd, &[7, 0])), [[7; 2]]);
        }
        let mut piped = wav(PCM, 1, 16, b"", &[7, 0]);
        piped[40..44].fill(255);
        assert_eq!(frames(piped), [[7; 2]]);
    }

    #[test]
    fn broken_files_say_what_is_wrong() {
        for (file, part) in [
            (wav(PCM, 1, 16, b"", &[0; 8])[..48].to_vec(), "has 4 of 8 bytes"),
            (wav(2, 1, 4, b"", &[]), "export it as 16-bit PCM"),
            (wav(PCM, 0, 16, b"", &[]), "no channels"),
            (b"ID3\x04".to_vec(), "neither a WAV nor"),
        ] {
            assert!(Sound::decode(file).unwrap_err().contains(part), "{part}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn a_damaged_file_is_refused_or_has_the_frames_it_claims(edits in prop::collection::vec((12..44usize, 0..40u8), 1..4)) {
            let mut file = wav(PCM, 2, 16, b"", &[1; 64]);
            edits.into_iter().for_each(|(at, byte)| file[at] = byte);
            if let Ok(sound) = Sound::decode(file) {
                prop_assert_eq!(sound.stream().count() as u64, sound.frames());
            }
        }
    }
}
