//! An upright capsule that walks, climbs, jumps and rides.

use serde::{Deserialize, Serialize};

use super::nearby::{Nearby, SKIN, Touch};
use super::shape::Hull;
use super::wide::{WHOLE, Wide, part, share};
use super::{Filter, Footing, Layers, Owner, Shape, Solid, Space, TICKS_PER_SECOND, TOP_SPEED};
use crate::math::{Angle, Fixed, Vec3};

/// A jump still works this many ticks after walking off an edge.
const LATE_JUMP: u8 = 5;
const TOP_FALL_SPEED: Fixed = Fixed::int(50);
/// A body that stands higher than this is pushed, not stepped on.
const LOW_BODY: i64 = Fixed::lit("0.2").wide();
/// How far in from a ledge's edge, and above and below it, its top is looked for.
const LEDGE_PROBE: i64 = Fixed::lit("0.02").wide();

/// The `character` component. Its position is that of its feet.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Character {
    /// Half its width, taken as 1/16 to 16 m.
    pub radius: Fixed,
    /// From its feet to the top of its head, and at least its width.
    pub height: Fixed,
    /// The highest step that it walks up, and down without falling.
    pub step: Fixed,
    /// The steepest slope that it walks up, taken as 1 to 80 degrees.
    pub slope: Angle,
    /// Its downward acceleration in m/s².
    pub gravity: Fixed,
    /// The mass in kilograms that it pushes at half its own speed.
    pub strength: Fixed,
    /// What it is.
    pub layers: Layers,
    /// What stops it.
    pub hits: Layers,
    /// What it tries to do, which a `player`, an `actor` or a game's own system sets.
    pub intent: Intent,
    /// State: whether something has moved deep into it.
    pub crushed: bool,
    /// State: how it moved in the last tick, in m/s, without what it rides. While it is in the air, `y` carries on.
    pub velocity: Vec3,
    /// State: ticks since it stood on something, up to 255.
    pub airborne: u8,
    /// State: the mesh that it stands on.
    pub footing: Option<Footing>,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            radius: Fixed::lit("0.3"),
            height: Fixed::lit("1.7"),
            step: Fixed::HALF,
            slope: Angle::degrees(46),
            gravity: Fixed::int(18),
            strength: Fixed::int(60),
            layers: Layers::CHARACTER,
            hits: Layers::ALL,
            intent: Intent::default(),
            crushed: false,
            velocity: Vec3::ZERO,
            airborne: 0,
            footing: None,
        }
    }
}

/// What a character tries to do in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Intent {
    /// The velocity in m/s, up to 128. Its `y` is ignored.
    pub walk: Vec3,
    /// The height of a jump to start, or 0.
    pub jump: Fixed,
}

/// What came of one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stride {
    /// Where the feet are now.
    pub feet: Vec3,
    /// How far they went up, without what it rides.
    pub climb: Fixed,
    /// How far the mesh underfoot has turned it to the left.
    pub turn: Angle,
    /// The bodies that it walked into, each with its velocity toward them, for [`Body::shove`](super::Body::shove).
    pub pushes: Vec<(Owner, Vec3)>,
    /// What has moved deep into it with no room to give way.
    pub crushed_by: Option<Owner>,
}

impl Character {
    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.airborne == 0
    }

    /// Its capsule.
    pub fn shape(&self) -> Shape {
        let radius = self.radius.clamp(Fixed::ratio(1, 16), Fixed::int(16));
        Shape::Capsule([radius, self.height.clamp(radius * 2, Fixed::int(64))])
    }

    /// Its capsule when it stands at `feet`.
    pub fn solid(&self, owner: Owner, feet: Vec3) -> Solid {
        let solid = Solid::new(owner, self.shape(), feet, self.layers);
        Solid { centre: (Wide::from(feet) + to_centre(&solid.hull)).narrow(), hits: self.hits, ..solid }
    }

    /// Forgets its fall and its footing, as after a teleport.
    pub fn halt(&mut self) {
        (self.velocity, self.airborne, self.footing) = (Vec3::ZERO, 0, None);
    }

    /// Sends it into the air at `speed` m/s.
    pub fn throw(&mut self, speed: Fixed) {
        (self.velocity.y, self.airborne) = (speed, LATE_JUMP + 1);
    }

    /// Runs one tick for the character of `owner`, who stands at `feet`.
    pub fn step(&mut self, space: &Space, owner: Owner, feet: Vec3, intent: Intent) -> Stride {
        let Solid { hull, centre, .. } = self.solid(owner, feet);
        let mut nearby = Nearby::new(space, Filter::from(self.hits).ignoring(owner));
        nearby.own_layers = self.layers;
        let (step, flattest) = (self.step_height(), self.flattest());
        let mut walk = Walk { nearby, hull, step, flattest, at: centre.into(), ground: None, pushed: Vec::new() };
        let mut stride = Stride::default();

        let footing = self.footing.and_then(|footing| Some((footing.owner, footing.ride(space, feet.into())?)));
        if let Some((carrier, (delta, turn))) = footing {
            (walk.at, stride.turn) = (walk.nearby.carry(&hull, walk.at, delta, carrier), turn);
        }
        let (at, passed) = walk.nearby.give_way(space, &hull, walk.at, footing.map(|(carrier, _)| carrier));
        walk.at = at;
        let velocity = Wide::from(intent.walk).flat().at_most(TOP_SPEED);
        let delta = velocity.over(TICKS_PER_SECOND);
        walk.fetch(delta);
        stride.crushed_by = walk.make_room(delta, self.footing.map(|footing| footing.owner)).or(passed);

        let start = walk.at;
        let mut rise = if self.is_grounded() { Fixed::ZERO } else { self.velocity.y };
        if intent.jump > Fixed::ZERO && self.airborne <= LATE_JUMP && rise <= Fixed::ZERO {
            (rise, self.airborne) = ((self.gravity * intent.jump * 2).sqrt(), LATE_JUMP + 1);
        } else if self.is_grounded() {
            walk.settle(4 * SKIN);
        }
        walk.advance(delta, self.is_grounded());
        if walk.ground.is_none() {
            let next = (rise - self.gravity / TICKS_PER_SECOND as i32).clamp(-TOP_FALL_SPEED, TOP_FALL_SPEED);
            let is_free = walk.fly((rise + next).wide() / (2 * TICKS_PER_SECOND));
            rise = if is_free { next } else { Fixed::ZERO };
        }

        self.velocity = Vec3 { y: rise, ..(walk.at - start).narrow() * TICKS_PER_SECOND as i32 };
        self.airborne = if walk.ground.is_some() { 0 } else { self.airborne.saturating_add(1) };
        self.footing = walk.ground.and_then(|ground| Footing::on(&ground.touch.obstacle));
        let push = |(owner, toward): (Owner, Wide)| (owner, (toward * velocity.along(toward).max(0)).narrow());
        stride.pushes = walk.pushed.into_iter().map(push).collect();
        stride.climb = Fixed::from_wide(walk.at.y - start.y);
        stride.feet = (walk.at - to_centre(&hull)).narrow();
        stride
    }

    /// The highest step, with room for a step of exactly the stated height.
    pub(super) fn step_height(&self) -> i64 {
        self.step.wide().clamp(0, 16 << 16) + 2 * SKIN
    }

    /// The least Y of a floor's normal, as Q2.30.
    pub(super) fn flattest(&self) -> i64 {
        Angle(self.slope.0.clamp(Angle::degrees(1).0, Angle::degrees(80).0)).cos_q30()
    }
}

/// From the feet to the middle of the capsule, which rests a skin above them.
fn to_centre(hull: &Hull) -> Wide {
    Wide::up(hull.half.y + hull.radius + SKIN)
}

#[derive(Clone, Copy)]
struct Ground<'a> {
    touch: Touch<'a>,
    /// The height of the point that is stood on.
    height: i64,
}

/// A character in the middle of a tick.
struct Walk<'a> {
    nearby: Nearby<'a>,
    hull: Hull,
    step: i64,
    flattest: i64,
    at: Wide,
    ground: Option<Ground<'a>>,
    pushed: Vec<(Owner, Wide)>,
}

impl<'a> Walk<'a> {
    /// Fetches all that a walk of `delta` can meet.
    fn fetch(&mut self, delta: Wide) {
        self.nearby.fetch(self.at.swept(delta, self.hull.extent(self.hull.radius) + Wide::up(self.step)));
    }

    /// Gives way to what has moved in. If that is deep inside all the same, it stops nothing, so one can walk free.
    fn make_room(&mut self, delta: Wide, underfoot: Option<Owner>) -> Option<Owner> {
        let (at, inside) = self.nearby.push_out(&self.hull, self.at);
        let before = std::mem::replace(&mut self.at, at);
        let (crusher, _) = inside.filter(|(_, gap)| gap.distance < -self.hull.radius / 2)?;
        // All of a door may be passed, but of the level only the faces that it is in already.
        let is_door = underfoot.is_some_and(|underfoot| underfoot != crusher.owner);
        if is_door {
            self.at = before;
        }
        self.fetch(delta);
        self.nearby.obstacles.retain(|obstacle| {
            let gap = obstacle.gap(&self.hull, self.at);
            gap.distance >= 0 && !(is_door && obstacle.owner == crusher.owner) || gap.normal.y >= self.flattest
        });
        Some(crusher.owner)
    }

    /// Walks `delta` in pieces no longer than the radius, so that stairs are the same at any speed.
    fn advance(&mut self, delta: Wide, was_grounded: bool) {
        let pieces = (delta.longest() + self.hull.radius - 1) / self.hull.radius;
        for _ in 0..pieces {
            let (piece, start, ground) = (delta.over(pieces), self.at, self.ground);
            let (end, is_blocked) = self.across(start, piece, ground.map(|ground| ground.touch.normal));
            self.at = end;
            // Wedged between steep faces, it has no ground but may still step out.
            let base = ground.map(|ground| ground.height).or(was_grounded.then(|| start.y - to_centre(&self.hull).y));
            let has_climbed = is_blocked && base.is_some_and(|base| self.climb(start, piece, base));
            if !has_climbed && ground.is_some() {
                self.settle(self.step + (end.y - start.y).max(0));
            }
        }
    }

    /// Slides sideways, along a floor with the normal `floor`. Also says whether anything steep was in the way.
    fn across(&mut self, from: Wide, mut delta: Wide, floor: Option<Wide>) -> (Wide, bool) {
        if let Some(floor) = floor.filter(|floor| floor.y >= self.flattest) {
            delta.y = share(-delta.along(floor), floor.y);
        }
        let mut is_blocked = false;
        let end = self.nearby.slide(&self.hull, from, delta, |touch| {
            let wall = touch.normal.flat().split().filter(|_| touch.normal.y < self.flattest)?.0;
            is_blocked = true;
            if touch.obstacle.is_loose() && self.pushed.iter().all(|&(owner, _)| owner != touch.owner) {
                self.pushed.push((touch.owner, -wall));
            }
            // A steep slope counts as an upright wall, or walking at it would climb it.
            Some(wall)
        });
        (end, is_blocked)
    }

    /// Tries the move from `start` again as up, across and down, and takes that way if it gets farther.
    fn climb(&mut self, start: Wide, delta: Wide, base: i64) -> bool {
        let Some((direction, length)) = delta.split() else { return false };
        let (mut farthest, mut best) = ((self.at - start).along(direction) + length / 16, None);
        // The lower lifts are for a sill under a low lintel.
        for lift in [self.step, self.step / 2, self.step / 4] {
            let room = self.nearby.sweep(&self.hull, start, Wide::up(lift)).map_or(WHOLE, |touch| touch.at);
            let (over, is_blocked) = self.across(start + Wide::up(part(lift, room)), delta, None);
            let progress = (over - start).along(direction);
            let landing = (progress > farthest).then(|| self.land(over, over.y - start.y + self.step)).flatten();
            if let Some((at, ground)) = landing {
                let highest = if ground.touch.obstacle.is_loose() { LOW_BODY.min(self.step) } else { self.step };
                if ground.height - base <= highest {
                    (farthest, best) = (progress, Some((at, ground)));
                }
            }
            if !is_blocked && best.is_some() {
                break;
            }
        }
        let Some((at, ground)) = best else { return false };
        self.pushed.retain(|&(owner, _)| owner != ground.touch.owner);
        (self.at, self.ground) = (at, Some(ground));
        true
    }

    /// Goes down to the ground if there is any within `depth`.
    fn settle(&mut self, depth: i64) {
        let landing = self.land(self.at, depth);
        self.ground = landing.map(|(_, ground)| ground);
        self.at = landing.map_or(self.at, |(at, _)| at);
    }

    /// Where a drop of `depth` ends, if that is on something to stand on.
    fn land(&mut self, from: Wide, depth: i64) -> Option<(Wide, Ground<'a>)> {
        let touch = self.nearby.sweep(&self.hull, from, Wide::up(-depth))?;
        let at = from - Wide::up(part(depth, touch.at));
        let point = at - Wide::up(self.hull.half.y) - touch.normal * (self.hull.radius + SKIN);
        let height = if touch.normal.y >= self.flattest { point.y } else { self.ledge(point, touch.normal)? };
        Some((at, Ground { touch, height }))
    }

    /// The height of the floor just behind an edge that the capsule touches at `point`.
    fn ledge(&mut self, point: Wide, normal: Wide) -> Option<i64> {
        let inward = normal.flat().split().filter(|_| normal.y > WHOLE / 32)?.0 * -LEDGE_PROBE;
        let top = point + inward + Wide::up(2 * LEDGE_PROBE);
        let touch = self.nearby.ray(top, Wide::up(-4 * LEDGE_PROBE))?;
        (touch.normal.y >= self.flattest).then(|| top.y - part(4 * LEDGE_PROBE, touch.at))
    }

    /// Rises or falls by `rise`. Returns false if a floor or a ceiling ends that.
    fn fly(&mut self, rise: i64) -> bool {
        if rise < 0 {
            self.settle(-rise);
            if self.ground.is_some() {
                return false;
            }
        }
        let (start, mut flattest) = (self.at, None::<Touch>);
        self.at = self.nearby.slide(&self.hull, start, Wide::up(rise), |touch| {
            flattest = flattest.filter(|old| old.normal.y >= touch.normal.y).or(Some(*touch));
            None
        });
        let Some(touch) = flattest else { return true };
        let is_stopped = (self.at.y - start.y).abs() * 8 < rise.abs();
        // Whatever holds it up is ground, even a crevice of steep faces: otherwise it could never jump out.
        if rise < 0 && (is_stopped || touch.normal.y >= self.flattest) {
            self.ground = Some(Ground { touch, height: self.at.y - to_centre(&self.hull).y });
        }
        !is_stopped && self.ground.is_none()
    }
}
