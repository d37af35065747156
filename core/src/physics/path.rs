//! Paths for characters, found in the collision meshes themselves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::ground::{Build, Ground, Spot, Survey};
use super::wide::Wide;
use super::{Character, Space};
use crate::math::Vec3;

/// A search gives up after this many spots, about 1,000 m² of floor, and goes to the nearest that it has found.
const MOST_SPOTS: usize = 16_000;
/// The cost of a move along an axis, and of a diagonal one.
const COSTS: [u32; 2] = [10, 14];
/// Straightening looks this many spots ahead.
const LONGEST_LEG: usize = 48;

/// A way to walk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path {
    /// The corners after the start, as places for the feet.
    pub points: Vec<Vec3>,
    /// Whether it gets there. If not, it ends as near as it can.
    pub arrives: bool,
}

/// Finds paths around walls, up stairs and through open doors. What it remembers only makes it faster.
#[derive(Debug, Default)]
pub struct Navigator {
    grounds: Vec<Ground>,
}

impl Navigator {
    /// A way for `character` from `from` to `to`, past the meshes as they are now. Bodies and characters are ignored.
    pub fn path(&mut self, space: &Space, character: &Character, from: Vec3, to: Vec3) -> Path {
        let build = Build::of(character);
        let known = self.grounds.iter().position(|ground| ground.build == build).unwrap_or_else(|| {
            self.grounds.push(Ground::new(build));
            self.grounds.len() - 1
        });
        let mut survey = self.grounds[known].survey(space);
        let Some(start) = survey.nearest(from) else { return Path::default() };
        let standing = survey.nearest(to);
        let goal = standing.unwrap_or(Spot::around(to));
        let spots =
            if is_straight(&mut survey, start, goal) { vec![start, goal] } else { search(&mut survey, start, goal) };
        let mut path = Path { points: Vec::new(), arrives: standing.is_some() && spots.last() == Some(&goal) };
        let mut at = 0;
        while at + 1 < spots.len() {
            let mut ahead = (at + 2..spots.len()).take(LONGEST_LEG);
            let limit = (at + 1 + LONGEST_LEG).min(spots.len() - 1);
            at = ahead.find(|&next| !is_straight(&mut survey, spots[at], spots[next])).map_or(limit, |next| next - 1);
            path.points.push(spots[at].position().narrow());
        }
        if path.arrives {
            // The last spot is only the middle of the goal's cell, unless the goal has no room in its own.
            // One who is nearer than that spot already must not be sent back to it, or would never come to a stop.
            let left = |point: Wide| (point - to.into()).flat().square();
            let is_past = path.points.len() == 1 && left(from.into()) <= left(goal.position());
            if is_past || (goal.x, goal.z) == (Spot::around(to).x, Spot::around(to).z) {
                path.points.pop();
            }
            path.points.push(Vec3 { y: goal.position().narrow().y, ..to });
        }
        path
    }
}

/// Whether there is a spot in each cell on the line from `from`, and the last is `to`.
fn is_straight(survey: &mut Survey, from: Spot, to: Spot) -> bool {
    let (across, along) = (i64::from(to.x - from.x), i64::from(to.z - from.z));
    let (mut spot, mut error) = (from, across.abs() - along.abs());
    for _ in 0..across.abs() + along.abs() {
        let way = if error > 0 { [across.signum() as i32, 0] } else { [0, along.signum() as i32] };
        error += if error > 0 { -2 * along.abs() } else { 2 * across.abs() };
        let Some(next) = survey.beside(spot, way) else { return false };
        spot = next;
    }
    spot == to
}

/// A* from `start`: the spots up to `goal`, or up to the nearest to it.
fn search(survey: &mut Survey, start: Spot, goal: Spot) -> Vec<Spot> {
    let estimate = |spot: Spot| {
        let (x, z) = (spot.x.abs_diff(goal.x), spot.z.abs_diff(goal.z));
        // A little too high, which trades a slightly longer path for far fewer spots.
        (COSTS[0] * x.max(z) + (COSTS[1] - COSTS[0]) * x.min(z)) * 9 / 8 + (spot.height.abs_diff(goal.height) >> 12)
    };
    // For each spot that was reached: its cost, the spot before it, and whether it is done with.
    let mut reached = FxHashMap::from_iter([(start, (0, start, false))]);
    let mut open = BinaryHeap::from([Reverse((0, start))]);
    let mut best = start;
    while let Some(Reverse((_, spot))) = open.pop().filter(|_| best != goal && reached.len() < MOST_SPOTS) {
        let Some((cost, _, done @ false)) = reached.get_mut(&spot) else { continue };
        *done = true;
        let cost = *cost;
        if spot == goal || estimate(spot) < estimate(best) {
            best = spot;
        }
        const WAYS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
        let sides = WAYS.map(|way| survey.beside(spot, way));
        for turn in 0..4 {
            // A diagonal needs both cells beside it, so that it cuts no corner.
            let corner =
                sides[turn].zip(sides[(turn + 1) % 4]).and_then(|(side, _)| survey.beside(side, WAYS[(turn + 1) % 4]));
            for (next, step) in [sides[turn], corner].into_iter().zip(COSTS) {
                let Some(next) = next else { continue };
                let known = reached.entry(next).or_insert((u32::MAX, spot, false));
                if !known.2 && cost + step < known.0 {
                    *known = (cost + step, spot, false);
                    open.push(Reverse((cost + step + estimate(next), next)));
                }
            }
        }
    }
    let mut spots: Vec<_> =
        std::iter::successors(Some(best), |&spot| (spot != start).then(|| reached[&spot].1)).collect();
    spots.reverse();
    spots
}
