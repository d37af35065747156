//! Pictures of a difference.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde::{Deserialize, Serialize};

use crate::{Buffer, Capture};

/// Three PNG files of the same size, in Base64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// What the reference drew.
    pub reference: String,
    /// What the other renderer drew.
    pub actual: String,
    /// The reference, dimmed, with each differing pixel in magenta.
    pub difference: String,
}

impl Evidence {
    pub(crate) fn new(buffer: Buffer, expected: &Capture, actual: &Capture) -> Self {
        let ((width, expected), (_, mut actual)) = (expected.values(buffer), actual.values(buffer));
        actual.resize(expected.len(), u32::MAX);
        let picture = |colour: &dyn Fn(u32, u32) -> [u8; 3]| {
            let rgb: Vec<_> = expected.iter().zip(&actual).flat_map(|(&ours, &theirs)| colour(ours, theirs)).collect();
            BASE64_STANDARD.encode(png(width, &rgb))
        };
        Self {
            reference: picture(&|ours, _| buffer.to_rgb(ours)),
            actual: picture(&|_, theirs| buffer.to_rgb(theirs)),
            difference: picture(&|ours, theirs| {
                if ours == theirs { buffer.to_rgb(ours).map(|channel| channel / 4) } else { [255, 0, 255] }
            }),
        }
    }
}

/// A PNG file of whole rows of 8-bit RGB; empty if there are none.
pub fn png(width: u32, rgb: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let written =
        PngEncoder::new(&mut file).write_image(rgb, width, rgb.len() as u32 / 3 / width, ExtendedColorType::Rgb8);
    written.map_or(Vec::new(), |()| file)
}
