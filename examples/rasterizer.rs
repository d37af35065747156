//! The software rasterizer by itself, with no window, files or game: `cargo run --example rasterizer > floor.ppm`.
//!
//! It needs only the crates `wobble-core` and `wobble-softraster`.

use std::io::Write;

use wobble_core::asset::{Assets, Geometry, Material, Mesh, Rgb, Shade, Texture, Vertex};
use wobble_core::math::{Fixed, Vec3};
use wobble_core::picture::{Camera, Fog, Frame, Instance, Renderer, Shot};
use wobble_softraster::{SoftOptions, SoftRenderer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Textures are mapped affinely, so a floor is made of many small squares.
    let mut floor = Geometry::default();
    for (x, z) in (-16..16).flat_map(|x| (-32..0).map(move |z| (x, z))) {
        floor.add_polygon([[0, 0], [0, 1], [1, 1], [1, 0]].map(|[u, v]| Vertex {
            position: Vec3::int(x + u, 0, z + v),
            uv: [Fixed::int(u), Fixed::int(v)],
            shade: Shade::NEUTRAL,
            ..Vertex::default()
        }));
    }
    let mut assets = Assets::default();
    let chequer = Texture::from_fn(2, 2, |x, y| if x == y { [230, 220, 200, 255] } else { [150, 40, 40, 255] });
    let material = Material::textured(assets.textures.add(chequer));
    let instance = Instance::new(assets.meshes.add(Mesh::new(&floor)), assets.materials.add(material));

    let shot = Shot {
        camera: Camera::looking_at(Vec3::int(0, 2, 0), Vec3::int(1, 0, -8)),
        sky: Rgb([40, 44, 70]),
        fog: Some(Fog { start: Fixed::int(3), end: Fixed::int(18) }),
        instances: vec![instance],
        ..Shot::default()
    };
    let mut renderer = SoftRenderer::new(SoftOptions::default());
    renderer.draw(&Frame::new(&shot, &assets), &assets)?;

    let (image, mut out) = (renderer.image()?, std::io::stdout().lock());
    writeln!(out, "P6 {} {} 255", image.size.width(), image.size.height())?;
    Ok(out.write_all(&image.to_rgb())?)
}
