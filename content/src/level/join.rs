//! Joins neighbouring polygons that look like one, so that no triangles are spent on cuts that do not show.

use rustc_hash::FxHashMap;

use super::polygon::{area, edges};
use super::weld::Corners;
use super::{Face, Point, SLACK};

/// A joined polygon has no more corners than this, which bounds the work of each join.
const MAX_CORNERS: usize = 32;

/// A convex polygon of welded corners.
pub(super) struct Ring {
    pub face: usize,
    pub corners: Vec<u32>,
}

/// Joins rings that share an edge, wherever the result is convex and `allowed` for the two of them.
pub(super) fn join(
    rings: Vec<Ring>,
    faces: &[Face],
    corners: &Corners,
    allowed: impl Fn(&[Point], &[Point]) -> bool,
) -> Vec<Ring> {
    let mut kept = Vec::<Option<Ring>>::with_capacity(rings.len());
    let mut owners = FxHashMap::<(u32, u32, usize), usize>::default();
    for mut ring in rings {
        let part = faces[ring.face].part;
        loop {
            let joined = edges(&ring.corners).find_map(|(from, to)| {
                let index = *owners.get(&(to, from, part))?;
                Some((index, union(&ring, kept[index].as_ref()?, (from, to), faces, corners, &allowed)?))
            });
            let Some((index, joined)) = joined else { break };
            (kept[index], ring) = (None, joined);
        }
        owners.extend(edges(&ring.corners).map(|(from, to)| ((from, to, part), kept.len())));
        kept.push(Some(ring));
    }
    kept.into_iter().flatten().collect()
}

fn union(
    ours: &Ring,
    theirs: &Ring,
    (from, to): (u32, u32),
    faces: &[Face],
    corners: &Corners,
    allowed: &impl Fn(&[Point], &[Point]) -> bool,
) -> Option<Ring> {
    if ours.corners.len() + theirs.corners.len() > MAX_CORNERS {
        return None;
    }
    let (our_points, their_points) = (corners.of(&ours.corners), corners.of(&theirs.corners));
    if !allowed(&our_points, &their_points) {
        return None;
    }
    // The larger polygon's attributes are the better known.
    let (face, other, covered) = if area(&our_points) > area(&their_points) {
        (ours.face, theirs.face, &their_points)
    } else {
        (theirs.face, ours.face, &our_points)
    };
    if face != other && !faces[face].continues(&faces[other], covered) {
        return None;
    }
    let mut ring = Vec::new();
    for (side, first) in [(&ours.corners, to), (&theirs.corners, from)] {
        let start = side.iter().position(|&corner| corner == first)?;
        ring.extend(side.iter().cycle().skip(start).take(side.len() - 1));
    }
    // Only the two ends of the shared edge can be dents, or be left in the middle of a straight side.
    for seam in [ours.corners.len() - 1, 0] {
        let [before, at, after] =
            [ring.len() - 1, 0, 1].map(|step| corners.points[ring[(seam + step) % ring.len()] as usize]);
        let bulge = (at - before).cross((after - before).unit()?).dot(faces[face].plane.normal);
        if bulge <= SLACK {
            if bulge < -SLACK || (at - before).dot(after - at) <= 0.0 {
                return None;
            }
            ring.remove(seam);
        }
    }
    (ring.len() >= 3).then_some(Ring { face, corners: ring })
}
