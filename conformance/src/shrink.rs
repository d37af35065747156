//! Takes from a failing scene all that the failure does not need.

use std::fmt::Write;

use wobble_core::asset::Define;
use wobble_core::picture::Shot;

use crate::Scene;

/// The most scenes to try. It bounds the time when a failure needs many triangles.
const ATTEMPTS: u32 = 400;

type Test<'a> = &'a mut dyn FnMut(&Scene) -> bool;

/// A part of `scene` that still `fails`, and from which no single triangle, sprite, overlay or light can go.
pub fn shrink(mut scene: Scene, fails: Test) -> Scene {
    let mut attempts = 0;
    let fails: Test = &mut |scene| {
        attempts += 1;
        attempts <= ATTEMPTS && fails(scene)
    };
    loop {
        let before = (scene.triangle_count(), scene.shot.lights.len());
        thin(&mut scene, fails, |scene| &mut scene.shot.instances);
        thin(&mut scene, fails, |scene| &mut scene.shot.sprites);
        thin(&mut scene, fails, |scene| &mut scene.shot.overlays);
        for mesh in 0..scene.meshes.len() {
            if scene.shot.instances.iter().any(|instance| instance.mesh.index() == mesh) {
                thin(&mut scene, fails, |scene| &mut scene.meshes[mesh].triangles);
            } else {
                scene.meshes[mesh] = Default::default();
            }
        }
        thin(&mut scene, fails, |scene| &mut scene.shot.lights);
        if before == (scene.triangle_count(), scene.shot.lights.len()) {
            break;
        }
    }
    for simplify in
        [|shot| shot.sky_box = None, |shot| shot.fog = None, |shot| shot.fade = [0; 3]] as [fn(&mut Shot); 3]
    {
        let mut simpler = scene.clone();
        simplify(&mut simpler.shot);
        if simpler.shot != scene.shot && fails(&simpler) {
            scene = simpler;
        }
    }
    scene
}

/// Removes runs from one of the scene's lists, from the whole of it down to single items.
fn thin<T: Clone>(scene: &mut Scene, fails: Test, list: impl Fn(&mut Scene) -> &mut Vec<T>) {
    let mut run = list(scene).len().next_power_of_two();
    while run > 0 {
        let mut start = 0;
        while start < list(scene).len() {
            let whole = list(scene).clone();
            list(scene).drain(start..whole.len().min(start + run));
            if !fails(scene) {
                *list(scene) = whole;
                start += run;
            }
        }
        run /= 2;
    }
}

/// What is left of a scene, as text for a bug report.
pub fn list(scene: &Scene) -> String {
    const MOST_TRIANGLES: usize = 8;
    let mut text = format!("{:?}\n", Shot { instances: Vec::new(), ..scene.shot.clone() });
    for instance in scene.shot.instances.iter().take(MOST_TRIANGLES) {
        let _ = writeln!(text, "{instance:?}");
        if let Some(material) = scene.materials.get(instance.material.index()) {
            let defines: Vec<_> = Define::ALL.into_iter().filter(|&define| material.defines.has(define)).collect();
            let _ = writeln!(text, "  {defines:?} {material:?}");
        }
        let Some(mesh) = scene.meshes.get(instance.mesh.index()) else { continue };
        for index in mesh.triangles.iter().take(MOST_TRIANGLES).flatten() {
            let _ = writeln!(text, "  {:?}", mesh.vertices.get(*index as usize).copied().unwrap_or_default());
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use wobble_core::asset::Material;

    use super::*;
    use crate::kit::shapes;

    #[test]
    fn only_the_triangles_that_fail_together_remain() {
        let mut scene = Scene::default();
        for _ in 0..5 {
            scene.add(shapes::ball(1.0, 12), &Material::default());
        }
        let culprits = [(1, scene.meshes[1].triangles[77]), (3, scene.meshes[3].triangles[400])];
        let least = shrink(scene, &mut |scene| {
            culprits.iter().all(|(mesh, triangle)| {
                scene.shot.instances.iter().any(|instance| instance.mesh.index() == *mesh)
                    && scene.meshes[*mesh].triangles.contains(triangle)
            })
        });
        assert_eq!(least.triangle_count(), 2);
    }
}
