use std::io::Cursor;
use std::sync::Arc;

use lewton::inside_ogg::OggStreamReader;

use super::{Data, Sound, to_stereo};

/// Checks every page of the file, without decoding any.
pub(super) fn read(file: Arc<[u8]>) -> Result<Sound, String> {
    let reader = OggStreamReader::new(Cursor::new(&file[..]))
        .map_err(|error| format!("this Ogg file does not hold sound in Vorbis ({error}); export it as Ogg Vorbis"))?;
    let (rate, channels) = (reader.ident_hdr.audio_sample_rate, reader.ident_hdr.audio_channels.into());
    let serial = reader.stream_serial();
    let mut packets = reader.into_inner();
    let frames = loop {
        match packets.read_packet().map_err(|error| format!("the file is damaged or cut short: {error}"))? {
            Some(packet) if packet.stream_serial() == serial && packet.last_in_stream() => break packet.absgp_page(),
            Some(_) => {}
            None => return Err("the file is cut short".to_owned()),
        }
    };
    Ok(Sound { rate, channels, frames, data: Data::Vorbis(file) })
}

pub(super) struct Decoder {
    reader: OggStreamReader<Cursor<Arc<[u8]>>>,
    /// The last packet is padded, and a loop would have a gap if that were played.
    frames_left: u64,
}

impl Decoder {
    pub fn new(file: &Arc<[u8]>, frames: u64) -> Option<Self> {
        Some(Self { reader: OggStreamReader::new(Cursor::new(Arc::clone(file))).ok()?, frames_left: frames })
    }

    /// The next packet's samples, left and right in turn. A packet that cannot be decoded ends the sound.
    pub fn next_block(&mut self) -> Option<Vec<i16>> {
        if self.frames_left == 0 {
            return None;
        }
        let planes = self.reader.read_dec_packet().ok()??;
        let count = self.frames_left.min(planes.iter().map(Vec::len).min()? as u64);
        self.frames_left -= count;
        // Surround sound has its centre between left and right.
        let right = if matches!(planes.len(), 3 | 5..) { 2 } else { planes.len().min(2) - 1 };
        let others: Vec<_> = (1..planes.len()).filter(|&channel| channel != right).collect();
        let frame = |at| to_stereo(planes[0][at], planes[right][at], others.iter().map(|&channel| planes[channel][at]));
        Some((0..count as usize).flat_map(frame).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Half a second at 22,050 Hz: 440 Hz at half scale on the left, and silence on the right.
    const TONE: &[u8] = include_bytes!("tone.ogg");

    #[test]
    fn a_stream_has_exactly_the_files_frames() {
        let sound = Sound::decode(TONE.to_vec()).unwrap();
        assert_eq!((sound.rate(), sound.channels(), sound.frames()), (22050, 2, 11025));
        let frames: Vec<_> = sound.stream().collect();
        assert_eq!(frames.len(), 11025);
        for (at, [left, right]) in frames.into_iter().enumerate().take(10000).skip(1000) {
            let wanted = 16384.0 * (at as f64 * 440.0 / 22050.0 * std::f64::consts::TAU).sin();
            assert!((f64::from(left) - wanted).abs() < 1500.0 && right.abs() < 500, "frame {at}: {left}, {right}");
        }
    }

    #[test]
    fn every_cut_and_every_changed_byte_is_refused() {
        for at in (0..TONE.len()).step_by(41) {
            assert!(Sound::decode(TONE[..at].to_vec()).is_err(), "cut at {at}");
            let mut file = TONE.to_vec();
            file[at] ^= 0x10;
            assert!(Sound::decode(file).is_err(), "changed at {at}");
        }
    }
}
