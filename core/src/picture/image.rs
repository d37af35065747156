use super::Size;
use crate::asset::Texture;

/// A drawn picture: RGB555 with red in the low bits and the top bit clear, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Its size.
    pub size: Size,
    /// One value for each pixel.
    pub pixels: Vec<u16>,
}

impl Image {
    /// A black picture.
    pub fn new(size: Size) -> Self {
        Self { size, pixels: vec![0; size.area()] }
    }

    /// The five-bit channels of one pixel.
    pub fn channels(&self, x: u32, y: u32) -> [u8; 3] {
        let pixel = self.pixels[(y * self.size.width() + x) as usize];
        [0, 5, 10].map(|shift| (pixel >> shift & 31) as u8)
    }

    /// The picture as 8-bit RGB, for files.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|&pixel| Texture::expand(pixel)).collect()
    }

    /// A hash of the size and the pixels, the same on every machine.
    pub fn hash(&self) -> u64 {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.size.width().to_le_bytes());
        hasher.update(&self.pixels.iter().flat_map(|pixel| pixel.to_le_bytes()).collect::<Vec<_>>());
        u64::from_be_bytes(hasher.finalize().as_bytes().as_chunks().0[0])
    }
}
