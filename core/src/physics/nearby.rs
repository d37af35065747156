//! The triangles and solids around one moving thing, and sweeps against them.
//!
//! All of it works on offsets from the moving thing, so it gives the same bits anywhere in the world.

use super::shape::{Gap, Hull};
use super::triangle::Triangle;
use super::wide::{WHOLE, Wide, part, share};
use super::{Filter, Layers, Owner, PlacedMesh, Solid, Space};
use crate::math::{Aabb, Affine, Fixed};

/// Things rest this far apart: 4 mm.
pub(super) const SKIN: i64 = 256;
/// A move is stopped only if it would come nearer than this. Being less than the skin, it lets a resting thing
/// slide across the seams between triangles.
pub(super) const TOUCH: i64 = SKIN / 2;
/// More than any rounding of a gap.
pub(super) const SLOP: i64 = 8;

#[derive(Clone, Copy)]
enum Form<'a> {
    Triangle(&'a Triangle, &'a Affine),
    Solid(&'a Solid),
}

/// A triangle or a solid.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    pub owner: Owner,
    bounds: Aabb,
    form: Form<'a>,
}

impl<'a> Obstacle<'a> {
    pub fn solid(solid: &'a Solid) -> Self {
        Self { owner: solid.owner, bounds: solid.bounds(), form: Form::Solid(solid) }
    }

    /// Where its mesh is, if it is a triangle.
    pub fn transform(&self) -> Option<&'a Affine> {
        if let Form::Triangle(_, transform) = self.form { Some(transform) } else { None }
    }

    /// Whether it is a body.
    pub fn is_loose(&self) -> bool {
        matches!(self.form, Form::Solid(solid) if solid.loose)
    }

    #[inline]
    pub fn gap(&self, hull: &Hull, centre: Wide) -> Gap {
        match self.form {
            Form::Triangle(triangle, place) => triangle.gap(hull, centre - place.translation.into()),
            Form::Solid(solid) => hull.gap(centre - solid.centre.into(), &solid.hull),
        }
    }

    /// Whether the triangle's plane alone shows that the hull stays `margin` away all along `delta`.
    #[inline(always)]
    pub fn stays_clear(&self, hull: &Hull, from: Wide, delta: Wide, margin: i64) -> bool {
        let Form::Triangle(triangle, place) = self.form else { return false };
        let plane = triangle.facing(from - place.translation.into());
        plane.distance + delta.along(plane.normal).min(0) - hull.reach(plane.normal) >= margin
    }

    /// Whether the obstacle is a triangle wholly behind the plane that `gap` puts under the hull.
    #[inline]
    pub fn is_behind(&self, gap: &Gap, hull: &Hull, centre: Wide) -> bool {
        let Form::Triangle(triangle, place) = self.form else { return false };
        let (centre, depth) = (centre - place.translation.into(), gap.distance + hull.reach(gap.normal) - SLOP);
        triangle.corners.iter().all(|&corner| (centre - corner.into()).along(gap.normal) >= depth)
    }

    /// The share of `delta` at which the gap has shrunk to `level`, and the gap there.
    pub fn approach(&self, hull: &Hull, from: Wide, delta: Wide, level: i64) -> Option<(i64, Gap)> {
        self.gap(hull, from).approach(delta, level, |moved| self.gap(hull, from + moved))
    }
}

/// Where a move is stopped.
#[derive(Clone, Copy)]
pub(super) struct Touch<'a> {
    /// The Q2.30 share of the move that is free.
    pub at: i64,
    pub normal: Wide,
    pub owner: Owner,
    pub obstacle: Obstacle<'a>,
}

/// The obstacles in a region, which is fetched anew whenever a question reaches outside it.
pub(super) struct Nearby<'a> {
    pub obstacles: Vec<Obstacle<'a>>,
    /// What a fetch takes.
    pub filter: Filter,
    /// The solids that a fetch looks through.
    pub solids: &'a [Solid],
    /// The layers of the moving thing, which a solid must collide with.
    pub own_layers: Layers,
    space: Option<&'a Space>,
    region: Aabb,
    /// Scratch space for a fetch.
    meshes: Vec<(u32, &'a PlacedMesh)>,
}

impl Default for Nearby<'_> {
    fn default() -> Self {
        let (filter, own_layers) = (Layers::ALL.into(), Layers::ALL);
        Self {
            obstacles: Vec::new(),
            filter,
            solids: &[],
            own_layers,
            space: None,
            region: Aabb::EMPTY,
            meshes: Vec::new(),
        }
    }
}

impl<'a> Nearby<'a> {
    pub fn new(space: &'a Space, filter: Filter) -> Self {
        Self { space: Some(space), solids: &space.solids, filter, ..Self::default() }
    }

    /// Replaces the obstacles with those that touch `region`.
    pub fn fetch(&mut self, region: Aabb) {
        let Some(space) = self.space else { return };
        self.region = region;
        self.obstacles.clear();
        let mut meshes = std::mem::take(&mut self.meshes);
        space.meshes_touching(&region, |index, mesh| {
            if self.filter.accepts(mesh.owner, mesh.layers) {
                meshes.push((index, mesh));
            }
        });
        // Order breaks ties, and the trees' order depends on what has moved before, which a save does not hold.
        meshes.sort_unstable_by_key(|&(index, _)| index);
        meshes.drain(..).for_each(|(_, mesh)| self.add_mesh(mesh, &region));
        self.meshes = meshes;
        for solid in self.solids {
            let collides = self.filter.accepts(solid.owner, solid.layers) && solid.hits.meets(self.own_layers);
            if collides && solid.bounds().touches(&region) {
                self.add_solid(solid);
            }
        }
    }

    /// Makes the next question fetch anew.
    pub fn forget(&mut self) {
        self.region = Aabb::EMPTY;
    }

    /// Adds the obstacles to `store`, and returns their region, for [`Nearby::restore`].
    pub fn stow(&self, store: &mut Vec<Obstacle<'a>>) -> Aabb {
        store.extend_from_slice(&self.obstacles);
        self.region
    }

    /// Takes back what was stowed, in place of a fetch.
    pub fn restore(&mut self, region: Aabb, obstacles: &[Obstacle<'a>]) {
        self.region = region;
        self.obstacles.clear();
        self.obstacles.extend_from_slice(obstacles);
    }

    pub fn add_mesh(&mut self, mesh: &'a PlacedMesh, region: &Aabb) {
        let origin = mesh.transform.translation;
        mesh.touching(region, |triangle| {
            let bounds = Aabb { min: triangle.bounds.min + origin, max: triangle.bounds.max + origin };
            self.obstacles.push(Obstacle {
                owner: mesh.owner,
                bounds,
                form: Form::Triangle(triangle, &mesh.transform),
            });
        });
    }

    pub fn add_solid(&mut self, solid: &'a Solid) {
        self.obstacles.push(Obstacle::solid(solid));
    }

    /// The obstacles whose boxes touch `bounds`.
    #[inline]
    pub fn within(&mut self, bounds: Aabb) -> impl Iterator<Item = &Obstacle<'a>> {
        if self.region.union(&bounds) != self.region {
            self.fetch(bounds.grown(Fixed::ratio(1, 8)));
        }
        self.obstacles.iter().filter(move |obstacle| obstacle.bounds.touches(&bounds))
    }

    /// The first obstacle in the way of `hull`, which then stops a skin away from it.
    pub fn sweep(&mut self, hull: &Hull, from: Wide, delta: Wide) -> Option<Touch<'a>> {
        let mut first = None::<(i64, Gap, &Obstacle)>;
        for obstacle in self.within(from.swept(delta, hull.extent(TOUCH))) {
            if !obstacle.stays_clear(hull, from, delta, TOUCH) {
                let limit = first.map_or(WHOLE, |(at, ..)| at);
                // Of two that are met together, the one that is met more squarely is the surface; the other is a seam.
                let Some((at, gap)) = obstacle.approach(hull, from, delta, TOUCH) else { continue };
                let squarer = |old: &Gap| delta.along(gap.normal) < delta.along(old.normal);
                if at < limit || at == limit && first.is_none_or(|(_, old, _)| squarer(&old)) {
                    first = Some((at, gap, obstacle));
                }
            }
        }
        let (at, gap, &obstacle) = first?;
        let back = share(SKIN - gap.distance, (-delta.along(gap.normal)).max(1));
        Some(Touch { at: (at - back).clamp(0, at), normal: gap.normal, owner: obstacle.owner, obstacle })
    }

    /// The first surface on a line.
    pub fn ray(&mut self, from: Wide, delta: Wide) -> Option<Touch<'a>> {
        let touches = self.within(from.swept(delta, Wide::splat(SLOP))).filter_map(|&obstacle| {
            let (at, normal) = match obstacle.form {
                Form::Triangle(triangle, place) => triangle.ray(from - place.translation.into(), delta, SLOP / 2)?,
                Form::Solid(_) => obstacle.approach(&Hull::POINT, from, delta, 0).map(|(at, gap)| (at, gap.normal))?,
            };
            Some(Touch { at, normal, owner: obstacle.owner, obstacle })
        });
        touches.min_by_key(|touch| touch.at)
    }

    /// The obstacle with the least gap to `hull`, if that is under `margin`.
    pub fn deepest(&mut self, hull: &Hull, centre: Wide, margin: i64) -> Option<(Obstacle<'a>, Gap)> {
        self.within(centre.swept(Wide::ZERO, hull.extent(margin)))
            .filter(|obstacle| !obstacle.stays_clear(hull, centre, Wide::ZERO, margin))
            .map(|&obstacle| (obstacle, obstacle.gap(hull, centre)))
            .filter(|(_, gap)| gap.distance < margin)
            .min_by_key(|(_, gap)| gap.distance)
    }

    /// Whether `hull` overlaps an obstacle at `to`, or has gone clean through one since `from`.
    pub fn meets(&mut self, hull: &Hull, from: Wide, to: Wide) -> bool {
        let through = |obstacle: &Obstacle| {
            obstacle.gap(hull, from).distance > SLOP && obstacle.approach(hull, from, to - from, 0).is_some()
        };
        self.obstacles.iter().any(|obstacle| obstacle.gap(hull, to).distance <= 0 || from != to && through(obstacle))
    }

    /// The heights of the triangles no steeper than `flattest` (a normal's Y) within `margin` of a vertical line.
    pub fn floors(&mut self, line: Wide, margin: i64, flattest: i64) -> Vec<i64> {
        let column = line.swept(Wide::ZERO, Wide::new(margin, 1 << 32, margin));
        self.fetch(column);
        let height = |obstacle: &Obstacle| {
            let Form::Triangle(triangle, place) = obstacle.form else { return None };
            (triangle.normal().y.abs() >= flattest).then_some(())?;
            // The margin takes the line past a sloping triangle's edge, where its plane is higher or lower.
            let (top, depth) =
                (obstacle.bounds.max.y.wide() + (1 << 16), 2 * obstacle.bounds.half_size().y.wide() + (2 << 16));
            let (at, _) = triangle.ray(Wide { y: top, ..line } - place.translation.into(), Wide::up(-depth), margin)?;
            Some(top - part(depth, at))
        };
        self.obstacles.iter().filter_map(height).collect()
    }
}
