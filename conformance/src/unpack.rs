//! Turns any shot back into a [`Scene`], so that a failure in a user's file shrinks like one in the suite.

use std::collections::BTreeMap;

use wobble_core::asset::{Direction, Geometry, Id, Material, Shade, TextureId, Vertex, VertexBlock};
use wobble_core::math::{Fixed, Vec3};
use wobble_core::picture::{Frame, Instance};

use crate::{Sample, Scene};

impl Scene {
    /// The clusters of `sample` that are in view, and all else in its shot. The clusters are cut anew, so the picture
    /// can differ where depths tie.
    pub fn in_view(Sample { shot, assets, window }: Sample) -> Self {
        let mut scene = Self { shot: shot.clone(), window, ..Self::default() };
        let mut ids = BTreeMap::new();
        for (id, texture) in assets.textures.iter() {
            ids.insert(id, Id::nth(scene.textures.len() as u32));
            scene.textures.push(texture.clone());
        }
        let renamed = |id: TextureId| ids.get(&id).copied().unwrap_or(Id::nth(u32::MAX));
        scene.shot.sprites.iter_mut().for_each(|sprite| sprite.sheet = sprite.sheet.map(renamed));
        scene.shot.overlays.iter_mut().for_each(|overlay| overlay.sheet = overlay.sheet.map(renamed));
        scene.shot.sky_box.iter_mut().for_each(|sky| sky.faces = sky.faces.map(renamed));
        scene.shot.instances.clear();

        let (mut alone, mut frame) = (shot.clone(), Frame::default());
        alone.clear();
        alone.joints.clone_from(&shot.joints);
        for instance in &shot.instances {
            alone.instances = vec![instance.clone()];
            frame.build(&alone, assets);
            let geometry = triangles(&frame, assets);
            if let Some(material) = assets.materials.get(instance.material).filter(|_| !geometry.triangles.is_empty()) {
                let added = scene.add(
                    geometry,
                    &Material { maps: material.maps.map(|map| map.map(renamed)), ..(**material).clone() },
                );
                *added = Instance { mesh: added.mesh, material: added.material, ..instance.clone() };
            }
        }
        scene
    }
}

/// The triangles that `frame` takes from meshes.
fn triangles(frame: &Frame, assets: &wobble_core::asset::Assets) -> Geometry {
    let mut geometry = Geometry { skinned: !frame.joints.is_empty(), ..Geometry::default() };
    for item in frame.items.iter().filter(|item| frame.draws[item.draw as usize].mesh.is_some()) {
        let (first, Some((vertices, triangles))) = (geometry.vertices.len() as u32, frame.blocks(item, assets)) else {
            continue;
        };
        geometry.vertices.extend(vertices.iter().flat_map(|block| (0..8).map(|lane| vertex(block, lane))));
        let triangles = triangles.as_flattened().iter().take(item.cluster.triangle_count.into());
        geometry.triangles.extend(triangles.map(|&[a, b, c, _]| [a, b, c].map(|index| first + u32::from(index))));
    }
    geometry
}

fn vertex(block: &VertexBlock, lane: usize) -> Vertex {
    let [[shade @ .., haze], [normal @ .., mirrored], [tangent @ .., _], joints, [_, weights @ ..]] =
        [block.colour, block.normal, block.tangent, block.joints, block.weights].map(|words| words[lane].to_le_bytes());
    Vertex {
        position: Vec3::from_bits(block.position.map(|axis| axis[lane])),
        uv: block.uv.map(|axis| Fixed::from_bits(axis[lane])),
        shade: Shade(shade),
        haze,
        normal: Direction(normal.map(u8::cast_signed)),
        tangent: Direction(tangent.map(u8::cast_signed)),
        mirrored: mirrored != 0,
        joints,
        weights,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_picture_and_drops_what_is_out_of_view() {
        let (whole, reference) = (crate::probe::scene(), &mut crate::reference());
        let part = Scene::in_view(Sample { shot: &whole.shot, assets: &whole.assets(), window: whole.window });
        assert!(part.triangle_count() < whole.triangle_count());
        let difference = whole.capture(reference).unwrap().difference(&part.capture(reference).unwrap());
        assert!(difference.as_ref().is_none_or(|ties| ties.pixels < 20), "{difference:?}");
    }
}
