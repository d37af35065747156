//! One tick for an island: bodies that are awake and near each other, and that no other body affects.

use std::ops::Range;

use super::nearby::{Nearby, Obstacle, SKIN, SLOP, TOUCH};
use super::pairs::Pair;
use super::shape::{Gap, Hull};
use super::sleep::{self, STILL_SPEEDS};
use super::solver::{self, Contact, HOLDING, Motion};
use super::wide::{WHOLE, Wide, part};
use super::{Body, Footing, Solid, Space, TICKS_PER_SECOND, TOP_SPEED};
use crate::math::{Aabb, Fixed, Vec3};

/// Nearer than this, two things are in contact.
const CONTACT: i64 = 2 * SKIN;
/// A tick's move at about 4 m/s.
const BRISK: i64 = 1 << 12;
/// The slot of a solid that is not in the island.
const OUTSIDE: u32 = u32::MAX;

/// The room in which one island after another is worked out. The order of its members changes no result.
pub(super) struct Island<'a, 'b, 'c> {
    space: &'a Space,
    nearby: Nearby<'a>,
    solids: &'b mut [Solid],
    bodies: &'b mut [&'c mut Body],
    /// Each solid's place in `members` and `motions`.
    slots: Vec<u32>,
    members: Vec<Member>,
    /// Those of the members, one that stands for every mesh, and those of the unmoved solids that are met.
    motions: Vec<Motion>,
    meetings: Vec<Meeting>,
    contacts: Vec<Contact>,
    /// The triangles near each member, so that the move need not look them up again.
    near: Vec<Obstacle<'a>>,
    touching: Vec<(Obstacle<'a>, Gap)>,
}

struct Member {
    index: usize,
    /// Where it is before its move.
    start: Vec3,
    /// Its part of `near`, and the region that this covers.
    near: Range<usize>,
    region: Aabb,
}

/// Two solids that touch now or will within the tick.
struct Meeting {
    height: Fixed,
    pair: Pair,
    normal: Wide,
    room: i64,
}

impl<'a, 'b, 'c> Island<'a, 'b, 'c> {
    pub fn new(space: &'a Space, nearby: Nearby<'a>, solids: &'b mut [Solid], bodies: &'b mut [&'c mut Body]) -> Self {
        let slots = vec![OUTSIDE; solids.len()];
        let (members, motions, meetings, contacts, near, touching) = Default::default();
        Self { space, nearby, solids, bodies, slots, members, motions, meetings, contacts, near, touching }
    }

    /// Moves the bodies of `indices`. `pairs` are all that may meet in which one of them has a part.
    pub fn step(&mut self, indices: &[u32], pairs: &[Pair]) {
        self.motions.clear();
        for (slot, &index) in (0..).zip(indices) {
            self.slots[index as usize] = slot;
            self.motions.push(Motion::awake(self.bodies[index as usize]));
        }
        self.motions.push(Motion::default());
        self.meet_solids(pairs);
        self.meet_meshes(indices);
        self.add_meetings();
        solver::solve(&mut self.contacts, &mut self.motions);
        self.advance();
        solver::bounce(&self.contacts, &mut self.motions);

        let results = self.members.iter().zip(&self.motions);
        let is_jammed = sleep::is_jammed(results.clone().map(|(member, motion)| (&*self.bodies[member.index], motion)));
        for (member, motion) in results {
            let body = &mut *self.bodies[member.index];
            let stops = motion.is_still && motion.velocity.longest() < STILL_SPEEDS[1];
            body.velocity = if stops { Vec3::ZERO } else { motion.velocity.narrow() };
            body.footing = motion.footing;
        }
        if is_jammed {
            self.put_to_sleep(pairs);
        }
    }

    /// Lists the meetings, from the bottom up.
    fn meet_solids(&mut self, pairs: &[Pair]) {
        self.meetings.clear();
        for &pair in pairs {
            let [first, second] = pair.map(|index| &self.solids[index as usize]);
            let slots = pair.map(|index| (self.slots[index as usize] as usize).min(self.motions.len() - 1));
            let offset = Wide::from(first.centre) - second.centre.into();
            let gap = first.hull.gap(offset, &second.hull);
            // Boxes that are corner to corner pass each other, as when one slides over the tops of two others.
            let are_cornerwise = || first.hull.is_box() && second.hull.is_box() && gap.normal.y % WHOLE != 0;
            let (normal, room) = if gap.distance <= CONTACT && !are_cornerwise() {
                (gap.normal, gap.distance - SKIN)
            } else {
                let delta = (self.motions[slots[0]].velocity - self.motions[slots[1]].velocity).over(TICKS_PER_SECOND);
                let gap_after = |moved| first.hull.gap(offset + moved, &second.hull);
                let Some((at, gap)) = gap.approach(delta, TOUCH, gap_after) else { continue };
                (gap.normal, (part(-delta.along(gap.normal), at) + gap.distance - SKIN).max(0))
            };
            self.meetings.push(Meeting { height: first.centre.y.max(second.centre.y), pair, normal, room });
            slots.into_iter().for_each(|slot| self.motions[slot].touches_solid = true);
        }
        self.meetings.sort_unstable_by_key(|meeting| (meeting.height, meeting.pair));
    }

    /// Lists the members, and starts the contacts with those that they have with meshes.
    fn meet_meshes(&mut self, indices: &[u32]) {
        let Self { nearby, touching, .. } = self;
        self.members.clear();
        self.contacts.clear();
        self.near.clear();
        for (slot, index) in indices.iter().map(|&index| index as usize).enumerate() {
            let (solid, Motion { velocity, touches_solid, .. }) = (&mut self.solids[index], self.motions[slot]);
            let (hull, mut centre, delta) = (solid.hull, Wide::from(solid.centre), velocity.over(TICKS_PER_SECOND));
            nearby.filter = solid.filter();
            // A body among others will be knocked off its course.
            nearby.fetch(centre.swept(delta, hull.extent(if touches_solid { BRISK } else { 2 * CONTACT })));
            find_touching(nearby, &hull, centre, touching);
            if touching.iter().any(|(_, gap)| gap.distance < TOUCH - SLOP) {
                centre = nearby.push_out(&hull, centre).0;
                solid.centre = centre.narrow();
                find_touching(nearby, &hull, centre, touching);
            }
            let mut add = |normal, room: i64| {
                self.contacts.push(Contact::new(&mut self.motions, [slot, indices.len()], normal, room.max(0)));
            };
            touching.iter().for_each(|(_, gap)| add(gap.normal, gap.distance - SKIN));
            if touches_solid {
                // Its neighbours must know if it is about to land, or they would run into it.
                let slide = |free: Wide, (_, gap): &(_, Gap)| free - gap.normal * free.along(gap.normal).min(0);
                let free = touching.iter().fold(delta, slide);
                let may_land = touching.is_empty() || free.longest() > BRISK;
                if let Some(touch) = may_land.then(|| nearby.sweep(&hull, centre, free)).flatten() {
                    add(touch.normal, part(-free.along(touch.normal), touch.at));
                }
            }
            let floor = touching.iter().find(|(_, gap)| gap.normal.y >= HOLDING);
            self.motions[slot].footing = floor.and_then(|(obstacle, _)| Footing::on(obstacle));
            let (first, region) = (self.near.len(), nearby.stow(&mut self.near));
            self.members.push(Member { index, start: solid.centre, near: first..self.near.len(), region });
        }
    }

    fn add_meetings(&mut self) {
        for meeting in &self.meetings {
            let slots = meeting.pair.map(|index| match self.slots[index as usize] {
                OUTSIDE => {
                    self.motions.push(self.bodies.get(index as usize).map(|body| Motion::of(body)).unwrap_or_default());
                    self.motions.len() - 1
                }
                slot => slot as usize,
            });
            self.contacts.push(Contact::new(&mut self.motions, slots, meeting.normal, meeting.room));
        }
    }

    /// Moves each body by its velocity. The move is swept, so none passes through a mesh, whatever the solver did.
    fn advance(&mut self) {
        for (member, motion) in self.members.iter().zip(&mut self.motions) {
            let (body, solid) = (&mut *self.bodies[member.index], &mut self.solids[member.index]);
            let is_slow = motion.velocity.longest() < STILL_SPEEDS[usize::from(motion.touches_solid && motion.is_held)];
            if is_slow && motion.shift == Wide::ZERO && (motion.is_held || body.velocity.y == Fixed::ZERO) {
                (motion.velocity, motion.is_still) = (Wide::ZERO, true);
            } else {
                self.nearby.filter = solid.filter();
                self.nearby.restore(member.region, &self.near[member.near.clone()]);
                let delta = motion.velocity.at_most(TOP_SPEED).over(TICKS_PER_SECOND) + motion.shift;
                let end = self.nearby.slide(&solid.hull, member.start.into(), delta, |touch| {
                    let speed = (-motion.velocity.along(touch.normal)).max(0);
                    motion.velocity += touch.normal * (speed + Motion::rebound(speed, motion.bounce));
                    None
                });
                solid.centre = end.narrow();
            }
            body.count_rest(Wide::from(solid.centre) - member.start.into(), motion.is_still);
        }
    }

    /// Takes back the move, and gives each member the surroundings that the next tick will find if nothing changes.
    #[cold]
    fn put_to_sleep(&mut self, pairs: &[Pair]) {
        for member in &self.members {
            self.solids[member.index].centre = member.start;
            self.bodies[member.index].fall_asleep();
        }
        let reach = |index: usize| sleep::reach(&self.solids[index], self.bodies.get(index).map(|body| &**body));
        let mut around = vec![0; self.members.len()];
        for [a, b] in pairs.iter().map(|pair| pair.map(|index| index as usize)) {
            for (own, other) in [(a, b), (b, a)].into_iter().filter(|_| reach(a).touches(&reach(b))) {
                if let Some(around) = around.get_mut(self.slots[own] as usize) {
                    sleep::notice(around, &self.solids[other]);
                }
            }
        }
        for (&Member { index, .. }, around) in self.members.iter().zip(around) {
            let (body, solid) = (&mut *self.bodies[index], &self.solids[index]);
            body.surroundings = sleep::surroundings(self.space, solid, &sleep::reach(solid, Some(body)), around);
        }
    }
}

/// The triangles that `hull` touches, without those that another's plane hides: the seams of a floor are no bumps.
fn find_touching<'a>(nearby: &mut Nearby<'a>, hull: &Hull, centre: Wide, touching: &mut Vec<(Obstacle<'a>, Gap)>) {
    touching.clear();
    for obstacle in nearby.within(centre.swept(Wide::ZERO, hull.extent(CONTACT))) {
        let is_hidden = || touching.iter().any(|(_, gap)| obstacle.is_behind(gap, hull, centre));
        if obstacle.stays_clear(hull, centre, Wide::ZERO, CONTACT) || is_hidden() {
            continue;
        }
        let gap = obstacle.gap(hull, centre);
        if gap.distance < CONTACT {
            touching.retain(|(other, _)| !other.is_behind(&gap, hull, centre));
            touching.push((*obstacle, gap));
        }
    }
}
