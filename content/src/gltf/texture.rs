//! A glTF file's images to textures, each treated as its use asks.

use std::borrow::Cow;

use wobble_core::asset::{Texture, TextureId, Wrap};

use super::document::Document;
use super::schema::{Image, TextureUse};
use crate::Result;
use crate::files::file_name;
use crate::images::{self, decode_with};
use crate::texture_set::TextureSet;

/// What is done to an image's 8-bit pixels before they become texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Treatment {
    /// Alpha is ignored.
    Opaque,
    /// Alpha from this share of full passes the test.
    Cutoff(f64),
    /// Alpha scales the colour, for additive blending.
    Premultiplied,
    /// Alpha becomes the colour.
    AlphaAsGrey,
    /// A normal map's tilt is multiplied.
    Tilt(f64),
    /// Red is occlusion at this strength.
    Occlusion(f64),
}

impl Treatment {
    #[inline]
    fn apply(self, [r, g, b, alpha]: [u8; 4]) -> [u8; 4] {
        let about =
            |middle: f64, channel: u8, factor: f64| (middle + (f64::from(channel) - middle) * factor + 0.5) as u8;
        let share = f64::from(alpha) / 255.0;
        match self {
            Self::Opaque => [r, g, b, 255],
            Self::Cutoff(cutoff) => [r, g, b, if share >= cutoff { 255 } else { 0 }],
            Self::Premultiplied => [about(0.0, r, share), about(0.0, g, share), about(0.0, b, share), 255],
            Self::AlphaAsGrey => [alpha, alpha, alpha, 255],
            Self::Tilt(factor) => [about(127.5, r, factor), about(127.5, g, factor), b, 255],
            Self::Occlusion(strength) => [about(255.0, r, strength), g, b, 255],
        }
    }
}

/// The index of the image behind a texture, if it has one in a format that is read.
fn source(document: &Document, place: &str, used: &TextureUse) -> Result<Option<usize>> {
    let texture = document.item(place, "textures", &document.root.textures, used.index)?;
    Ok(texture.extensions.webp.as_ref().map(|webp| webp.source).or(texture.source))
}

pub fn wrap(document: &Document, place: &str, used: &TextureUse) -> Result<[Wrap; 2]> {
    let sampler = document.item(place, "textures", &document.root.textures, used.index)?.sampler;
    let sampler = sampler.map(|index| document.item(place, "samplers", &document.root.samplers, index)).transpose()?;
    Ok(sampler.map_or([0; 2], |sampler| [sampler.wrap_s, sampler.wrap_t]).map(|mode| match mode {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    }))
}

/// The texture for `used`, or `None` after a warning if its image is missing.
pub fn load(
    document: &Document,
    set: &mut TextureSet,
    user: &str,
    used: &TextureUse,
    treatment: Treatment,
) -> Result<Option<TextureId>> {
    let source = source(document, user, used)?;
    let place = match source {
        Some(index) => format!("images[{index}]"),
        None => format!("textures[{}]", used.index),
    };
    let key = format!("{place} {treatment:?}");
    if let Some(known) = set.known(&key) {
        return Ok(Some(known));
    }
    let twin;
    let image = match source {
        Some(index) => document.item(user, "images", &document.root.images, index)?,
        None => {
            // Some games keep the image out of the model, in a file of the same name.
            let uri = images::twin(document.files, document.path).map(|path| file_name(&path).to_owned());
            let instead = uri.as_ref().map_or(String::new(), |name| format!("; `{name}` shows"));
            document.warn(format!("{place}: it has no PNG, JPEG or WebP image{instead}"));
            if uri.is_none() {
                return Ok(None);
            }
            twin = Image { uri, buffer_view: None };
            &twin
        }
    };
    let mut path = None;
    let bytes = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => Cow::Borrowed(document.view(&place, view)?.0),
        (None, None) => return Err(document.error(place, "it has neither a `uri` nor a `bufferView`")),
        (Some(uri), None) => match document.embedded(&place, uri)? {
            Some(bytes) => Cow::Owned(bytes),
            None => match document.locate(uri) {
                Ok(found) => Cow::Owned(document.files.read(path.insert(found))?),
                Err(missing) => {
                    document.warn(format!("{place}: {}", missing.message));
                    return Ok(None);
                }
            },
        },
    };
    let label = path.as_ref().map_or(place.clone(), |path| document.files.label(path));
    let texture = decode_with(&label, &bytes, |pixel| Texture::texel(treatment.apply(pixel)));
    let texture =
        texture.map_err(|error| if path.is_some() { error } else { document.error(&place, error.message) })?;
    set.get_or_make(&document.label, &key, |_| Ok(texture)).map(Some)
}
