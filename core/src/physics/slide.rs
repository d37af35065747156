//! Moves that follow the surfaces they meet, and the ways in which moving meshes move things.

use serde::{Deserialize, Serialize};

use super::nearby::{Nearby, Obstacle, SKIN, SLOP, TOUCH, Touch};
use super::shape::{Gap, Hull};
use super::wide::{WHOLE, Wide};
use super::{Owner, Space, yaw_of};
use crate::math::{Affine, Angle};

/// The most surfaces that one move follows.
const BUMPS: usize = 5;
/// A mesh that takes a point farther than this in a tick has been teleported, and leaves its riders behind.
const LONGEST_CARRY: i64 = 2 << 16;

impl<'a> Nearby<'a> {
    /// Moves `hull` by `delta`, along whatever is in the way, and returns where it ends.
    ///
    /// `met` hears of each surface, and may name a second plane for the rest of the move to stay out of.
    pub fn slide(
        &mut self,
        hull: &Hull,
        mut at: Wide,
        mut wanted: Wide,
        mut met: impl FnMut(&Touch<'a>) -> Option<Wide>,
    ) -> Wide {
        let (mut planes, mut count, mut delta) = ([Wide::ZERO; 2 * BUMPS], 0, wanted);
        for _ in 0..BUMPS {
            if delta == Wide::ZERO {
                break;
            }
            let Some(touch) = self.sweep(hull, at, delta) else { return at + delta };
            at += delta * touch.at;
            wanted = wanted * (WHOLE - touch.at);
            for plane in met(&touch).into_iter().chain([touch.normal]) {
                planes[count] = plane;
                count += 1;
            }
            delta = clip(wanted, &planes[..count]);
        }
        at
    }

    /// Moves `hull` out of what has moved into it, never through anything else.
    /// Returns where it ends and, if there was no room, what it still overlaps most.
    pub fn push_out(&mut self, hull: &Hull, mut at: Wide) -> (Wide, Option<(Obstacle<'a>, Gap)>) {
        for _ in 0..4 {
            let Some((_, gap)) = self.deepest(hull, at, TOUCH + SLOP) else { return (at, None) };
            let before = at;
            at = self.slide(hull, before, gap.normal * (SKIN - gap.distance), |_| None);
            if at == before {
                break;
            }
        }
        (at, self.deepest(hull, at, 0))
    }

    /// Moves `hull` by `delta` as the mesh of `carrier` takes it along.
    pub fn carry(&mut self, hull: &Hull, at: Wide, delta: Wide, carrier: Owner) -> Wide {
        self.fetch(at.swept(Wide::ZERO, hull.extent(2 * delta.longest() + SKIN)));
        self.obstacles.retain(|obstacle| obstacle.owner != carrier);
        let end = self.slide(hull, at, delta, |_| None);
        self.forget();
        end
    }
}

/// The nearest move to `wanted` that enters none of `planes`: along one of them, along the crease of two, or none.
fn clip(wanted: Wide, planes: &[Wide]) -> Wide {
    let is_free = |delta: &Wide| planes.iter().all(|&plane| delta.along(plane) >= -SLOP / 2);
    let on_faces = planes.iter().map(|&plane| wanted - plane * wanted.along(plane).min(0));
    let pairs = planes.iter().enumerate().flat_map(|(at, &a)| planes[..at].iter().map(move |&b| a.cross(b)));
    let on_creases = pairs.filter(|crease| crease.longest() > WHOLE >> 12).filter_map(Wide::split);
    let longest = |moves: &mut dyn Iterator<Item = Wide>| moves.filter(is_free).max_by_key(|delta| delta.square());
    longest(&mut { on_faces })
        .or_else(|| longest(&mut on_creases.map(|(crease, _)| crease * wanted.along(crease))))
        .unwrap_or_default()
}

/// The mesh that something stands on, and where that mesh was. Comparing it with where the mesh is gives the ride.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Footing {
    /// What the mesh belongs to.
    pub owner: Owner,
    transform: Affine,
}

impl Footing {
    pub(super) fn on(obstacle: &Obstacle) -> Option<Self> {
        obstacle.transform().map(|&transform| Self { owner: obstacle.owner, transform })
    }

    /// How the mesh has moved `point` and turned about the vertical, if it has moved at all.
    pub(super) fn ride(&self, space: &Space, point: Wide) -> Option<(Wide, Angle)> {
        let now = space.transform_of(self.owner)?;
        if self.transform == *now { None } else { carried(&self.transform, now, point) }
    }
}

/// How a mesh that goes from `then` to `now` moves `point` and turns about the vertical, unless that is a teleport.
pub(super) fn carried(then: &Affine, now: &Affine, point: Wide) -> Option<(Wide, Angle)> {
    let (mut delta, mut turn) = (Wide::from(now.translation) - then.translation.into(), Angle::ZERO);
    if then.linear != now.linear {
        let back = then.linear.inverse()?;
        let local = back * (point.narrow() - then.translation);
        delta += (now.linear * local - then.linear * local).into();
        turn = yaw_of(&(now.linear * back));
    }
    (delta.longest() <= LONGEST_CARRY).then_some((delta, turn))
}
