//! Removes what no player can see: sides inside other brushes, and those facing the void around a sealed level.

use rayon::prelude::*;
use wobble_core::bvh::Bvh;

use super::brush::{Facet, Solid};
use super::special::Content;
use crate::level::directions::{dome, sphere, tilt};
use crate::level::polygon::{Split, centre};
use crate::level::rays::Rays;
use crate::level::{Plane, Point, SLACK, Sets, bounds, fixed};

/// The most brushes that carve one polygon before it is halved.
const CROWD: usize = 32;

/// What is left of one side of a brush.
pub(super) struct Remains<'a> {
    pub solid: &'a Solid<'a>,
    pub facet: &'a Facet<'a>,
    pub pieces: Vec<Vec<Point>>,
}

/// The sides of `solids`, less whatever another of them hides.
pub(super) fn exposed<'a>(solids: &'a [Solid<'a>]) -> Vec<Remains<'a>> {
    let tree = Bvh::new(solids.iter().map(|solid| solid.bounds), 2);
    let sides = |(index, solid): (usize, &'a Solid<'a>)| {
        let (reach, mut near) = (solid.bounds.grown(fixed(2.0 * SLACK)), Vec::new());
        tree.touching(&reach, |other| near.push(other as usize));
        near.retain(|&other| other != index && solids[other].content.hides(solid.content));
        near.sort_unstable();
        solid.facets.iter().map(move |facet| {
            let mut pieces = Vec::new();
            divide(facet.corners.clone(), &near, solids, &mut |corners, near| {
                let mut left = vec![corners];
                for &other in near {
                    // Of two sides in one plane, the one that shows more stays, or else the later.
                    let beats = |theirs: &Facet| {
                        solids[other].content != solid.content || (theirs.finish, other) > (facet.finish, index)
                    };
                    let outside =
                        |piece: Vec<Point>| carve(&piece, facet, &solids[other], beats).unwrap_or(vec![piece]);
                    left = left.into_iter().flat_map(outside).collect();
                }
                pieces.append(&mut left);
            });
            Remains { solid, facet, pieces }
        })
    };
    solids.par_iter().enumerate().flat_map_iter(sides).filter(|remains| !remains.pieces.is_empty()).collect()
}

/// Halves a polygon along whole metres until few of the `near` solids touch each part, so that a floor under thousands
/// of brushes is not carved whole by each of them.
fn divide(corners: Vec<Point>, near: &[usize], solids: &[Solid], part: &mut impl FnMut(Vec<Point>, &[usize])) {
    let reach = bounds(&corners).grown(fixed(2.0 * SLACK));
    let near: Vec<_> = near.iter().copied().filter(|&other| solids[other].bounds.touches(&reach)).collect();
    let axis = Point::from(reach.half_size()).main_axis();
    let knife = Plane { normal: Point::axis(axis), distance: reach.centre()[axis].round().into() };
    match (near.len() > CROWD && reach.half_size()[axis].floor() >= 1).then(|| knife.split(&corners, SLACK)) {
        Some(Split::Across { front, back }) => {
            divide(back, &near, solids, part);
            divide(front, &near, solids, part);
        }
        _ => part(corners, &near),
    }
}

/// The parts of `piece` outside `solid`, or `None` if it hides none of it.
fn carve(piece: &[Point], facet: &Facet, solid: &Solid, beats: impl Fn(&Facet) -> bool) -> Option<Vec<Vec<Point>>> {
    let facing = |theirs: &Facet| theirs.plane.normal.dot(facet.plane.normal);
    // Parallel sides come last, so that two nearly equal planes are compared only where they overlap, and both brushes
    // come to the same verdict.
    let sides = |parallel| solid.facets.iter().filter(move |theirs| (facing(theirs).abs() > 0.9999) == parallel);
    let (mut inside, mut outside) = (piece.to_vec(), Vec::new());
    for theirs in sides(false).chain(sides(true)) {
        match theirs.plane.split(&inside, SLACK) {
            Split::Back => {}
            Split::On if facing(theirs) < -0.9999 || facing(theirs) > 0.9999 && beats(theirs) => {}
            Split::On | Split::Front => return None,
            Split::Across { front, back } => {
                outside.push(front);
                inside = back;
            }
        }
    }
    Some(outside)
}

/// Drops the pieces that face the void, if none of the `inhabitants` is in it.
///
/// A ray from a piece ends on another that borders the same air, or in the void. Enough rays sort the pieces into
/// bodies of air. Only a piece that they link to the void is dropped, so too few rays can only leave some in.
pub(super) fn remove_outside(sides: &mut [Remains], inhabitants: &[Point]) {
    let pieces: Vec<_> = sides.iter().flat_map(|side| side.pieces.iter().map(move |piece| (side, piece))).collect();
    let (mut triangles, mut owners) = (Vec::new(), Vec::new());
    for (index, (side, piece)) in pieces.iter().enumerate() {
        if side.solid.content == Content::Opaque {
            triangles.extend(piece[1..].windows(2).map(|pair| [piece[0], pair[0], pair[1]]));
            owners.resize(triangles.len(), index);
        }
    }
    let (rays, void) = (Rays::new(&triangles), pieces.len());
    // A ray that ends on a back began inside a wall, and one that grazes an edge may have passed a corner.
    let end = |from: Point, direction: Point| match rays.first(from, direction, f64::MAX) {
        Some(hit) => (hit.front && hit.shares.iter().all(|&share| share > 0.01)).then(|| owners[hit.triangle]),
        None => Some(void),
    };
    let (directions, all_round) = (dome(24), sphere(64));
    let ends = |(side, piece): &(&Remains, &Vec<Point>)| {
        // Other brushes may be cut by an opaque one without being split, so their pieces may be on both sides of it.
        let count = if side.solid.content == Content::Opaque { directions.len() } else { 0 };
        let normal = side.facet.plane.normal;
        let (from, across) = (centre(piece) + normal * (2.0 * SLACK), normal.across());
        directions[..count].iter().filter_map(|&direction| end(from, tilt(direction, normal, across))).collect()
    };
    let mut air = Sets::new(void + 1);
    for (index, ends) in pieces.par_iter().map(ends).collect::<Vec<Vec<_>>>().into_iter().enumerate() {
        ends.into_iter().for_each(|other| air.join(index, other));
    }
    let void = air.find(void);
    let seen = inhabitants.iter().flat_map(|&at| all_round.iter().map(move |&direction| (at, direction)));
    let seen: Vec<_> = seen.filter_map(|(at, direction)| end(at, direction)).collect();
    if !seen.is_empty() && seen.into_iter().all(|piece| air.find(piece) != void) {
        let mut outside = (0..).map(|piece| air.find(piece) == void);
        sides.iter_mut().for_each(|side| side.pieces.retain(|_| outside.next() == Some(false)));
    }
}
