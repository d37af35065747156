//! Sky boxes: six images, or one that holds them as a cross.

use std::sync::Arc;

use wobble_core::asset::Texture;

use crate::files::{Files, file_name};
use crate::{Error, Result, images};

/// What stands for the `*` in the names of the faces toward +X, -X, +Y, -Y, +Z and -Z.
const SUFFIXES: [[&str; 6]; 2] =
    [["px", "nx", "py", "ny", "pz", "nz"], ["right", "left", "top", "bottom", "back", "front"]];
/// The column and row of each face in a cross.
const CROSS: [[u32; 2]; 6] = [[2, 1], [0, 1], [1, 0], [1, 2], [3, 1], [1, 1]];

/// The faces in the order of [`SkyBox::faces`](wobble_core::picture::SkyBox::faces).
///
/// `path` is a cross of 4 by 3 squares whose second column looks along -Z, or has a `*` where six images differ.
pub fn read(files: &dyn Files, path: &str) -> Result<Vec<Arc<Texture>>> {
    let fail = |message: &str| Error::new(files.label(path), message);
    if file_name(path).contains('*') {
        let face = |suffix: &str| files.find("", &path.replace('*', suffix));
        let suffixes = SUFFIXES.iter().find(|suffixes| face(suffixes[0]).is_ok());
        let suffixes = suffixes.ok_or_else(|| fail("there is no image with `px` or `right` in place of the `*`"))?;
        return suffixes.iter().map(|suffix| Ok(Arc::new(images::read(files, &face(suffix)?)?))).collect();
    }
    let cross = images::read(files, path)?;
    let side = cross.width() / 4;
    if (cross.width(), cross.height()) != (4 * side, 3 * side) {
        return Err(fail("a sky box is a cross of 4 by 3 squares, or six images with `*` in their name"));
    }
    let face = |[column, row]: [u32; 2]| {
        let rows = cross.texels().chunks(4 * side as usize).skip((row * side) as usize).take(side as usize);
        let texels = rows.flat_map(|texels| &texels[(column * side) as usize..][..side as usize]).copied().collect();
        Texture::new(side, side, texels).map(Arc::new).map_err(|error| fail(&error.to_string()))
    };
    CROSS.into_iter().map(face).collect()
}

#[cfg(test)]
mod tests {
    use crate::files::Memory;
    use crate::images::encode_png;

    #[test]
    fn a_cross_is_cut_into_its_faces() {
        let pixels: Vec<u8> = (0..12).flat_map(|square| [square * 8, 0, 0]).collect();
        let files = Memory::from_iter([("sky.png", encode_png(4, 3, &pixels))]);
        let reds: Vec<_> = super::read(&files, "sky.png").unwrap().iter().map(|face| face.texels()[0] & 31).collect();
        assert_eq!(reds, [6, 4, 1, 9, 7, 5]);
    }
}
