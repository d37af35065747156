//! One tick for all bodies: finds which are awake and which may meet, and has each island of them solved on its own.

use super::island::Island;
use super::nearby::Nearby;
use super::pairs::{Pair, for_each_group, touching_pairs};
use super::sleep;
use super::wide::Wide;
use super::{Body, Layers, Solid, Space};
use crate::math::{Angle, Vec3};

impl Space {
    /// Runs one tick for `bodies`, which are the first of [`Space::solids`], in that order, and moves those solids.
    /// Returns how far the mesh under each has turned it to the left.
    pub fn step_bodies(&mut self, bodies: &mut [&mut Body]) -> Vec<Angle> {
        let mut solids = std::mem::take(&mut self.solids);
        let mut nearby = Nearby::new(self, Layers::NONE.into());
        let (mut turns, mut boxes) = (Vec::with_capacity(bodies.len()), Vec::with_capacity(solids.len()));
        let mut is_idle = vec![false; solids.len()];
        for ((body, solid), is_idle) in bodies.iter().zip(&mut solids).zip(&mut is_idle) {
            turns.push(ride(self, &mut nearby, body, solid));
            boxes.push(sleep::reach(solid, Some(body)));
            *is_idle = body.velocity == Vec3::ZERO;
        }
        boxes.extend(solids[bodies.len()..].iter().map(|solid| sleep::reach(solid, None)));

        let (mut pairs, mut around) = (Vec::<Pair>::with_capacity(bodies.len()), vec![0u64; solids.len()]);
        let order = touching_pairs(&boxes, |a, b| {
            let (first, second) = (&solids[a], &solids[b]);
            if a < bodies.len() && first.hits.meets(second.layers) && second.hits.meets(first.layers) {
                pairs.push([a as u32, b as u32]);
                if is_idle[a] || is_idle[b] {
                    sleep::notice(&mut around[a], second);
                    sleep::notice(&mut around[b], first);
                }
            }
        });
        let mut is_awake = vec![false; solids.len()];
        for (index, body) in bodies.iter_mut().enumerate() {
            body.wake_if_changed(
                is_idle[index].then(|| sleep::surroundings(self, &solids[index], &boxes[index], around[index])),
            );
            is_awake[index] = !body.is_asleep();
        }

        // An island at a time, the work stays in the nearest cache, and neighbours walk the same parts of the trees.
        let mut island = Island::new(self, nearby, &mut solids, bodies);
        for_each_group(&order, &pairs, &is_awake, |members, pairs| island.step(members, pairs));
        self.solids = solids;
        turns
    }
}

/// Moves a body with the mesh under it, and out of the way of fast colliders.
fn ride<'a>(space: &'a Space, nearby: &mut Nearby<'a>, body: &Body, solid: &mut Solid) -> Angle {
    let (mut centre, mut turn) = (Wide::from(solid.centre), Angle::ZERO);
    nearby.filter = solid.filter();
    let footing = body.footing.as_ref().and_then(|footing| Some((footing.owner, footing.ride(space, centre)?)));
    if let Some((carrier, (delta, angle))) = footing {
        (centre, turn) = (nearby.carry(&solid.hull, centre, delta, carrier), angle);
    }
    if footing.is_some() || !space.blows.is_empty() {
        solid.centre = nearby.give_way(space, &solid.hull, centre, footing.map(|(carrier, _)| carrier)).0.narrow();
    }
    turn
}
