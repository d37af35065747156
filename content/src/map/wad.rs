//! Textures in Quake's WAD2 and Half-Life's WAD3 archives.

use std::collections::BTreeMap;

use wobble_core::asset::Texture;

/// Bytes in a palette: red, green and blue for each of 256 entries.
pub(super) const PALETTE_BYTES: usize = 768;
const ENTRY_BYTES: usize = 32;
const PALETTE: u8 = 0x40;
const HALF_LIFE_TEXTURE: u8 = 0x43;
const QUAKE_TEXTURE: u8 = 0x44;

/// An archive whose directory has been read.
pub(super) struct Wad {
    bytes: Vec<u8>,
    /// Where each texture begins, by its name in lower case.
    textures: BTreeMap<String, usize>,
    palette: Option<usize>,
}

impl Wad {
    pub fn new(bytes: Vec<u8>) -> Result<Self, String> {
        if !bytes.starts_with(b"WAD2") && !bytes.starts_with(b"WAD3") {
            return Err("this is not a WAD2 or WAD3 texture archive".into());
        }
        let directory = || bytes.get(word(&bytes, 8)?..)?.get(..word(&bytes, 4)?.checked_mul(ENTRY_BYTES)?);
        let (mut textures, mut palette) = (BTreeMap::new(), None);
        for entry in directory().ok_or("the directory lies past the end of the file")?.chunks_exact(ENTRY_BYTES) {
            let name = entry[16..].split(|&byte| byte == 0).next().unwrap_or_default();
            let (name, start) = (String::from_utf8_lossy(name).to_lowercase(), word(entry, 0).unwrap_or_default());
            match entry[12] {
                QUAKE_TEXTURE | HALF_LIFE_TEXTURE => drop(textures.insert(name, start)),
                PALETTE if name == "palette" => palette = Some(start),
                _ => {}
            }
        }
        Ok(Self { bytes, textures, palette })
    }

    /// The names of its textures, in lower case.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.textures.keys().map(String::as_str)
    }

    /// Whether it has a texture with this name in lower case.
    pub fn has(&self, name: &str) -> bool {
        self.textures.contains_key(name)
    }

    /// The palette that some WAD2 archives hold.
    pub fn palette(&self) -> Option<&[u8]> {
        self.bytes.get(self.palette?..)?.get(..PALETTE_BYTES)
    }

    /// Whether each texture has its own palette.
    pub fn has_own_colours(&self) -> bool {
        self.bytes.starts_with(b"WAD3")
    }

    /// The texture with this name in lower case, if there is one. A WAD2 archive's is coloured by `palette`.
    pub fn texture(&self, name: &str, palette: &[u8]) -> Option<Result<Texture, String>> {
        let lump = self.bytes.get(*self.textures.get(name)?..).unwrap_or_default();
        let read = || {
            let (width, height) = (word(lump, 16)?, word(lump, 20)?);
            let indices = lump.get(word(lump, 24)?..)?.get(..width.checked_mul(height)?)?;
            // The palette follows the smallest of four images and a count of its colours.
            let own = || lump.get(word(lump, 36)?..)?.get((width / 8) * (height / 8) + 2..);
            let palette = if self.has_own_colours() { own()? } else { palette }.as_chunks::<3>().0;
            let texel = |&index: &u8| {
                let [r, g, b] = *palette.get(usize::from(index))?;
                Some(Texture::texel([r, g, b, if index == 255 && name.starts_with('{') { 0 } else { 255 }]))
            };
            let texels = indices.iter().map(texel).collect::<Option<_>>()?;
            Some(
                Texture::new(width as u32, height as u32, texels).map_err(|error| format!("texture `{name}`: {error}")),
            )
        };
        Some(read().unwrap_or_else(|| Err(format!("the texture `{name}` runs past the end of the file"))))
    }
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
