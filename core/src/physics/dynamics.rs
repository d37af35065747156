//! One tick for all bodies.

use super::body::TICKS_TO_SLEEP;
use super::nearby::{Nearby, Obstacle, SKIN, SLOP, TOUCH};
use super::pairs::touching_pairs;
use super::shape::{Gap, Hull};
use super::solver::{self, Contact, HOLDING, Motion};
use super::wide::{WHOLE, Wide, fingerprint, part};
use super::{Body, Filter, Footing, Solid, Space, TICKS_PER_SECOND, TOP_SPEED};
use crate::math::{Aabb, Angle, Fixed, Vec3};

/// Nearer than this, two things are in contact.
const CONTACT: i64 = 2 * SKIN;
/// A tick's move at about 4 m/s.
const BRISK: i64 = 1 << 12;
/// Slower than these, a body is still: on its own, and among others, where the solver leaves more behind.
const STILL_SPEEDS: [i64; 2] = [Fixed::lit("0.004").wide(), Fixed::lit("0.06").wide()];

/// A body among others that moves less than this a tick, for that many ticks, is jammed, and is held still.
const CREEP: (i64, u8) = (SKIN / 2, 60);

impl Space {
    /// Runs one tick for `bodies`, which are the first of [`Space::solids`], in that order, and moves those solids.
    /// Returns how far the mesh under each has turned it to the left.
    pub fn step_bodies(&mut self, bodies: &mut [&mut Body]) -> Vec<Angle> {
        let mut solids = std::mem::take(&mut self.solids);
        let mut motions: Vec<_> = bodies.iter().map(|body| Motion::of(body)).collect();
        // One more than there are solids: the last stands for every mesh.
        motions.resize(solids.len() + 1, Motion::default());
        let mut nearby = Nearby::new(self, super::Layers::NONE.into());
        let turns = bodies.iter().zip(&mut solids).map(|(body, solid)| ride(self, &mut nearby, body, solid)).collect();

        let (contacts, near) = (Vec::with_capacity(2 * bodies.len()), Vec::new());
        let mut tick = Tick { space: self, solids: &mut solids, motions, contacts, near };
        let pairs = tick.wake(bodies);
        tick.meet_solids(&pairs);
        let among_solids = tick.contacts.len();
        let ends = tick.meet_meshes(&mut nearby);
        tick.contacts.rotate_left(among_solids);
        solver::solve(&mut tick.contacts, &mut tick.motions);
        tick.advance(&mut nearby, bodies, &ends);
        solver::bounce(&tick.contacts, &mut tick.motions);
        for (body, motion) in bodies.iter_mut().zip(&tick.motions).filter(|(_, motion)| motion.mass != 0) {
            body.velocity = motion.velocity.narrow();
            if motion.is_still && motion.velocity.longest() < STILL_SPEEDS[1] {
                body.velocity = Vec3::ZERO;
            }
            body.footing = motion.footing;
        }
        self.solids = solids;
        turns
    }
}

fn filter_of(solid: &Solid) -> Filter {
    Filter::from(solid.hits).ignoring(solid.owner)
}

fn ride<'a>(space: &'a Space, nearby: &mut Nearby<'a>, body: &Body, solid: &mut Solid) -> Angle {
    let Some(footing) = &body.footing else { return Angle::ZERO };
    let Some((delta, turn)) = footing.ride(space, solid.centre.into()) else { return Angle::ZERO };
    nearby.filter = filter_of(solid);
    solid.centre = nearby.carry(&solid.hull, solid.centre.into(), delta, footing.owner).narrow();
    turn
}

struct Tick<'a, 'b> {
    space: &'a Space,
    solids: &'b mut [Solid],
    motions: Vec<Motion>,
    contacts: Vec<Contact>,
    /// The triangles near each body, one body after another, so that the move need not look them up again.
    near: Vec<Obstacle<'a>>,
}

impl<'a> Tick<'a, '_> {
    /// Finds the solids that may meet, from the bottom up, and gives mass and gravity to the bodies that are awake.
    fn wake(&mut self, bodies: &mut [&mut Body]) -> Vec<(usize, usize)> {
        let fall = |body: &Body| body.gravity.wide() / TICKS_PER_SECOND;
        let reach = |(index, solid): (usize, &Solid)| {
            let margin = SKIN + bodies.get(index).map_or(0, |body| fall(body).abs() / TICKS_PER_SECOND);
            let delta = self.motions[index].velocity.at_most(TOP_SPEED).over(TICKS_PER_SECOND);
            Wide::from(solid.centre).swept(delta, solid.hull.extent(margin))
        };
        let boxes: Vec<_> = self.solids.iter().enumerate().map(reach).collect();
        let (mut pairs, mut around) = (Vec::new(), vec![0u64; boxes.len()]);
        touching_pairs(&boxes, |a, b| {
            let (first, second) = (&self.solids[a], &self.solids[b]);
            if a < bodies.len() && first.hits.meets(second.layers) && second.hits.meets(first.layers) {
                pairs.push((a, b));
                around[a] = around[a].wrapping_add(fingerprint(0, second.centre.to_bits()));
                around[b] = around[b].wrapping_add(fingerprint(0, first.centre.to_bits()));
            }
        });

        for (index, (body, motion)) in bodies.iter_mut().zip(&mut self.motions).enumerate() {
            if motion.velocity == Wide::ZERO {
                let others = around[index].wrapping_add(self.space.fingerprint(&boxes[index]));
                let now = fingerprint(others, self.solids[index].centre.to_bits()) as u32;
                body.still *= u8::from(std::mem::replace(&mut body.surroundings, now) == now);
            } else {
                body.still = 0;
            }
            if !body.is_asleep() {
                motion.velocity = (motion.velocity - Wide::up(fall(body))).at_most(TOP_SPEED);
                (motion.mass, motion.footing) = (body.mass.wide().max(1), None);
            }
        }
        pairs.retain(|&(a, b)| self.motions[a].mass != 0 || self.motions[b].mass != 0);
        pairs.sort_by_cached_key(|&(a, b)| (self.solids[a].centre.y.max(self.solids[b].centre.y), a as u32, b as u32));
        pairs
    }

    /// Adds the contacts between solids that touch now or will within the tick.
    fn meet_solids(&mut self, pairs: &[(usize, usize)]) {
        for &(a, b) in pairs {
            let (first, second) = (&self.solids[a], &self.solids[b]);
            let (other, centre) = (Obstacle::solid(second), Wide::from(first.centre));
            let gap = other.gap(&first.hull, centre);
            // Boxes that are corner to corner pass each other, as when one slides over the tops of two others.
            let are_cornerwise = first.hull.is_box() && second.hull.is_box() && gap.normal.y % WHOLE != 0;
            let (normal, room) = if gap.distance <= CONTACT && !are_cornerwise {
                (gap.normal, gap.distance - SKIN)
            } else {
                let delta = (self.motions[a].velocity - self.motions[b].velocity).over(TICKS_PER_SECOND);
                let Some((at, gap)) = other.approach(&first.hull, centre, delta, TOUCH) else { continue };
                (gap.normal, (part(-delta.along(gap.normal), at) + gap.distance - SKIN).max(0))
            };

            self.contacts.push(Contact::new(&self.motions, [a, b], normal, room));
            (self.motions[a].touches_solid, self.motions[b].touches_solid) = (true, true);
        }
    }

    /// Adds the contacts with meshes. Returns each body that is awake, the region of its part of `near` and where that ends.
    fn meet_meshes(&mut self, nearby: &mut Nearby<'a>) -> Vec<(usize, Aabb, usize)> {
        let metres = |c: Fixed| u64::from(c.floor() as u16);
        let key =
            |(index, solid): (u64, &Solid)| metres(solid.centre.z / 2) << 48 | metres(solid.centre.x) << 32 | index;
        let awake = (0..).zip(&*self.solids).filter(|&(index, _)| self.motions[index as usize].mass != 0);
        let mut awake: Vec<_> = awake.map(key).collect();
        // Their order changes no result, and neighbours walk the same parts of the trees.
        awake.sort_unstable();
        self.near.reserve(6 * awake.len());
        let (level, mut ends, mut touching) = (self.solids.len(), Vec::with_capacity(awake.len()), Vec::new());
        for index in awake.into_iter().map(|key| key as u32 as usize) {
            let (solid, Motion { velocity, touches_solid, .. }) = (&mut self.solids[index], self.motions[index]);

            let (hull, mut centre, delta) = (solid.hull, Wide::from(solid.centre), velocity.over(TICKS_PER_SECOND));
            nearby.filter = filter_of(solid);
            // A body among others will be knocked off its course.
            nearby.fetch(centre.swept(delta, hull.extent(if touches_solid { BRISK } else { 2 * CONTACT })));
            find_touching(nearby, &hull, centre, &mut touching);
            if touching.iter().any(|(_, gap)| gap.distance < TOUCH - SLOP) {
                centre = nearby.push_out(&hull, centre).0;
                solid.centre = centre.narrow();
                find_touching(nearby, &hull, centre, &mut touching);
            }
            let mut add = |normal, room: i64| {
                self.contacts.push(Contact::new(&self.motions, [index, level], normal, room.max(0)));
            };
            touching.iter().for_each(|(_, gap)| add(gap.normal, gap.distance - SKIN));
            // Its neighbours must know if it is about to land, or they would run into it.
            let free = touching.iter().fold(delta, |free, (_, gap)| free - gap.normal * free.along(gap.normal).min(0));
            let may_land = touches_solid && (touching.is_empty() || free.longest() > BRISK);
            if let Some(touch) = may_land.then(|| nearby.sweep(&hull, centre, free)).flatten() {
                add(touch.normal, part(-free.along(touch.normal), touch.at));
            }
            let floor = touching.iter().find(|(_, gap)| gap.normal.y >= HOLDING);
            self.motions[index].footing = floor.and_then(|(obstacle, _)| Footing::on(obstacle));
            ends.push((index, nearby.stow(&mut self.near), self.near.len()));
        }
        ends
    }

    /// Moves each body by its velocity. The move is swept, so none passes through a mesh, whatever the solver did.
    fn advance(&mut self, nearby: &mut Nearby<'a>, bodies: &mut [&mut Body], ends: &[(usize, Aabb, usize)]) {
        let mut next = 0;
        for &(index, region, end) in ends {
            let body = &mut *bodies[index];
            let (solid, motion, near) = (&mut self.solids[index], &mut self.motions[index], next..end);
            next = end;

            let is_slow = motion.velocity.longest() < STILL_SPEEDS[usize::from(motion.touches_solid && motion.is_held)];
            if is_slow && motion.shift == Wide::ZERO && (motion.is_held || body.velocity.y == Fixed::ZERO) {
                hold_still(body, motion);
                continue;
            }
            nearby.filter = filter_of(solid);
            nearby.restore(region, &self.near[near]);
            let delta = motion.velocity.at_most(TOP_SPEED).over(TICKS_PER_SECOND) + motion.shift;
            let end = nearby.slide(&solid.hull, solid.centre.into(), delta, |touch| {
                let speed = (-motion.velocity.along(touch.normal)).max(0);
                motion.velocity += touch.normal * (speed + Motion::rebound(speed, motion.bounce));
                None
            });
            let creeps = motion.touches_solid && (end - solid.centre.into()).longest() < CREEP.0;
            body.creeping = if creeps { body.creeping.saturating_add(1).min(CREEP.1) } else { 0 };
            if body.creeping == CREEP.1 {
                hold_still(body, motion);
            } else {
                (solid.centre, body.still) = (end.narrow(), 0);
            }
        }
    }
}

fn hold_still(body: &mut Body, motion: &mut Motion) {
    (motion.velocity, motion.is_still, body.still) = (Wide::ZERO, true, (body.still + 1).min(TICKS_TO_SLEEP));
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
