//! PNG, TGA, JPEG and WebP files to textures, and pictures to PNG files.

use std::io::Cursor;
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};
use wobble_core::asset::{Texture, TextureError};
use wobble_core::picture::Image;

use crate::files::{Files, extension, file_name, stem, write_atomically};
use crate::{Error, Result};

/// The extensions of the image files that are read.
pub const EXTENSIONS: [&str; 5] = ["png", "tga", "jpg", "jpeg", "webp"];

/// The most texels in all the textures of one model: sixteen of the largest.
pub const MAX_MODEL_TEXELS: usize = 1 << 28;

const JPEG_END: [u8; 2] = [0xff, 0xd9];

/// Reads the image at `path`, texel for texel.
pub fn read(files: &dyn Files, path: &str) -> Result<Texture> {
    decode(&files.label(path), &files.read(path)?)
}

/// The texture in `bytes`. Their content tells the format, except for TGA, which only the extension of `label` can.
pub fn decode(label: &str, bytes: &[u8]) -> Result<Texture> {
    decode_with(label, bytes, Texture::texel)
}

/// [`decode`], where `texel` says what each 8-bit RGBA pixel becomes.
pub(crate) fn decode_with(label: &str, bytes: &[u8], mut texel: impl FnMut([u8; 4]) -> u16) -> Result<Texture> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.or((extension(label) == "tga").then_some(ImageFormat::Tga));
    let format = format.ok_or_else(|| Error::new(label, "this is not a PNG, TGA, JPEG or WebP image"))?;
    let damaged = |cause: &dyn std::fmt::Display| Error::new(label, format!("the image cannot be read: {cause}"));
    // The JPEG decoder paints what is missing grey and reports nothing.
    if format == ImageFormat::Jpeg && !bytes.windows(2).rev().any(|pair| pair == JPEG_END) {
        return Err(damaged(&"the file is cut short"));
    }
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(|e| damaged(&e))?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > Texture::MAX_SIDE {
        return Err(Error::new(label, TextureError::Size(width, height)));
    }
    let image = DynamicImage::from_decoder(decoder).map_err(|e| damaged(&e))?;
    let texels = match image {
        DynamicImage::ImageRgb8(rgb) => {
            rgb.as_raw().as_chunks().0.iter().map(|&[r, g, b]| texel([r, g, b, 255])).collect()
        }
        // Rounding 16 bits to 8 first would move some values across a five-bit step.
        deep if deep.color().bytes_per_pixel() > deep.color().channel_count() => {
            deep.into_rgba16().pixels().map(|pixel| texel(pixel.0.map(|channel| (channel >> 8) as u8))).collect()
        }
        other => other.into_rgba8().pixels().map(|pixel| texel(pixel.0)).collect(),
    };
    Texture::new(width, height, texels).map_err(|error| Error::new(label, error))
}

/// The magenta chequer that shows where a texture is missing.
pub fn stand_in() -> Texture {
    chequer(64, 64)
}

/// The stand-in at any size.
pub(crate) fn chequer(width: u32, height: u32) -> Texture {
    Texture::from_fn(width, height, |x, y| if (x ^ y) & 8 == 0 { [255, 0, 255, 255] } else { [64, 0, 64, 255] })
}

/// A PNG file of 8-bit RGB or RGBA pixels, in rows from the top.
///
/// # Panics
/// If a side is 0, or `pixels` holds neither three nor four bytes for each pixel.
pub fn encode_png(width: u32, height: u32, pixels: &[u8]) -> Vec<u8> {
    let has_alpha = pixels.len() == width as usize * height as usize * 4;
    let colour = if has_alpha { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
    let mut file = Vec::new();
    PngEncoder::new(&mut file).write_image(pixels, width, height, colour).expect("memory takes any picture");
    file
}

/// Saves a drawn picture as a PNG file, whole or not at all.
pub fn write_picture(path: &Path, picture: &Image) -> Result<()> {
    write_atomically(path, &encode_png(picture.size.width(), picture.size.height(), &picture.to_rgb()))
}

/// The path of the image that `reference` in the file `from` means.
///
/// Exporters write paths of the artist's machine, so the bare name is also tried beside `from` and under `textures/`.
pub(crate) fn find(files: &dyn Files, from: &str, reference: &str) -> Result<String> {
    files.find(from, reference).or_else(|error| {
        let name = file_name(reference);
        let nearby = [name.to_owned(), format!("textures/{name}")];
        nearby.iter().filter(|_| !reference.contains("://")).find_map(|near| files.find(from, near).ok()).ok_or(error)
    })
}

/// The image beside the file at `path` that has the same name but for its extension.
pub(crate) fn twin(files: &dyn Files, path: &str) -> Option<String> {
    EXTENSIONS.iter().find_map(|kind| files.find(path, &format!("{}.{kind}", stem(path))).ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Memory;

    const RED: u16 = 0x801f;
    const BLUE: u16 = 0xfc00;

    fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        image.into().write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    fn tga(kind: u8, bits: u8, descriptor: u8, body: &[u8]) -> Vec<u16> {
        let header = [0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, bits, descriptor];
        decode("a.TGA", &[&header, body].concat()).unwrap().texels().to_vec()
    }

    #[test]
    fn alpha_is_one_bit_and_opaque_black_stays_opaque() {
        let texture = decode("a", &encode_png(3, 1, &[0, 0, 0, 255, 255, 0, 0, 128, 255, 0, 0, 127])).unwrap();
        assert_eq!(texture.texels(), [0x8000, RED, 0x001f]);
    }

    #[test]
    fn tga_rows_come_out_from_the_top_in_every_layout() {
        assert_eq!(tga(2, 24, 0x20, &[0, 0, 255, 255, 0, 0]), [RED, BLUE]);
        assert_eq!(tga(2, 24, 0x00, &[0, 0, 255, 255, 0, 0]), [BLUE, RED]);
        assert_eq!(tga(10, 24, 0x20, &[0x81, 0, 0, 255]), [RED, RED]);
        assert_eq!(tga(2, 16, 0x20, &[0x00, 0x7c, 0x1f, 0x00]), [RED, BLUE]);
        assert_eq!(tga(3, 8, 0x20, &[0, 255]), [0x8000, 0xffff]);
    }

    #[test]
    fn sixteen_bit_channels_keep_their_top_bits() {
        let image = image::ImageBuffer::from_pixel(1, 1, image::Rgb([0x07ff_u16, 0xf800, 0]));
        assert_eq!(decode("a.png", &encoded(image, ImageFormat::Png)).unwrap().texels(), [0x8000 | 31 << 5]);
    }

    #[test]
    fn content_tells_the_format_and_a_cut_file_is_refused() {
        let image = image::RgbImage::from_fn(64, 48, |x, y| image::Rgb([(x * y) as u8, x as u8, 9]));
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
            let file = encoded(image.clone(), format);
            assert_eq!(decode("wrong.tga", &file).unwrap().height(), 48);
            assert_eq!(decode("cut", &file[..file.len() * 3 / 4]).unwrap_err().file, "cut", "{format:?}");
        }
    }

    #[test]
    fn an_oversized_image_is_refused_with_its_size() {
        assert!(decode("a", &encode_png(4097, 1, &[0; 4097 * 3])).unwrap_err().message.contains("4097x1"));
    }

    #[test]
    fn a_path_of_the_artists_machine_finds_the_image_nearby_but_a_url_does_not() {
        let files = Memory::from_iter([("m/Textures/Wall.png", "")]);
        assert_eq!(find(&files, "m/a.mtl", r"C:\art\wall.PNG").unwrap(), "m/Textures/Wall.png");
        assert!(find(&files, "m/a.mtl", "http://example.invalid/wall.png").unwrap_err().message.contains("URL"));
    }
}
