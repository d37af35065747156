//! A triangle prepared for collision. Both of its sides are solid.

use super::shape::{Gap, Hull};
use super::wide::{WHOLE, Wide, part, share};
use crate::math::{Aabb, Vec3};

/// With directions in Q2.30, a triangle kilometres wide is still flat to a step of Q16.16.
#[derive(Clone, Debug)]
pub(super) struct Triangle {
    pub bounds: Aabb,
    pub corners: [Vec3; 3],
    normal: [i32; 3],
    /// The direction from each corner to the next.
    edges: [[i32; 3]; 3],
    lengths: [i32; 3],
}

#[inline(always)]
fn widen([x, y, z]: [i32; 3]) -> Wide {
    Wide::new(x.into(), y.into(), z.into())
}

impl Triangle {
    /// One without area has no normal and empty bounds, so no query finds it.
    pub fn new(corners: [Vec3; 3]) -> Self {
        let pack = |v: Wide| [v.x as i32, v.y as i32, v.z as i32];
        let sides = [0, 1, 2].map(|at| corners[(at + 1) % 3] - corners[at]);
        let [x, y, z] = sides[0].cross_wide(sides[1]).map(|c| c.max(-i64::MAX));
        let normal = Wide::new(x, y, z).split();
        let sides = sides.map(|side| Wide::from(side).split().unwrap_or_default());
        Self {
            bounds: if normal.is_some() { Aabb::around(corners) } else { Aabb::EMPTY },
            corners,
            normal: pack(normal.unwrap_or_default().0),
            edges: sides.map(|(direction, _)| pack(direction)),
            lengths: sides.map(|(_, length)| length.min(i32::MAX.into()) as i32),
        }
    }

    #[inline(always)]
    pub fn normal(&self) -> Wide {
        widen(self.normal)
    }

    /// The normal on the side of `point`, and the point's height over the plane.
    #[inline(always)]
    pub fn facing(&self, point: Wide) -> Gap {
        let normal = self.normal();
        let distance = (point - self.corners[0].into()).along(normal);
        if distance < 0 { Gap { distance: -distance, normal: -normal } } else { Gap { distance, normal } }
    }

    /// Whether `point` lies over the triangle with its edges moved outward by `margin`.
    #[inline]
    fn covers(&self, point: Wide, margin: i64) -> bool {
        let normal = self.normal();
        let outside = |at: usize| (point - self.corners[at].into()).along(widen(self.edges[at]).cross(normal));
        outside(0) <= margin && outside(1) <= margin && outside(2) <= margin
    }

    /// The share of `delta` at which a ray meets the triangle, widened by `margin`, and the normal on that side.
    pub fn ray(&self, from: Wide, delta: Wide, margin: i64) -> Option<(i64, Wide)> {
        let Gap { distance, normal } = self.facing(from);
        let rate = -delta.along(normal);
        let at = (rate > 0 && distance <= rate + 1).then(|| share(distance.min(rate), rate))?;
        self.covers(from + delta * at, margin).then_some((at, normal))
    }

    /// 1 if a ray straight up from `point` leaves through the front, -1 if it enters there, and 0 if it misses.
    /// Of triangles that share an edge or a corner, exactly one counts.
    pub fn winding(&self, point: Wide) -> i32 {
        let corners = self.corners.map(|corner| Wide::from(corner) - point);
        let crossings = (0..3).filter(|&at| {
            let (a, b) = (corners[at], corners[(at + 1) % 3]);
            let (low, high) = if a.z < b.z { (a, b) } else { (b, a) };
            low.z <= 0 && high.z > 0 && i128::from(low.x) * i128::from(high.z) > i128::from(high.x) * i128::from(low.z)
        });
        if crossings.count() == 1 && self.facing(point).normal.y < 0 { self.normal[1].signum() } else { 0 }
    }

    /// The gap to `hull` at `centre`.
    pub fn gap(&self, hull: &Hull, centre: Wide) -> Gap {
        let plane = self.facing(centre);
        let face = Gap { distance: plane.distance - hull.reach(plane.normal), ..plane };
        if hull.is_box() { self.gap_to_box(hull, centre, face) } else { self.gap_to_round(hull, centre, face) }
    }

    fn gap_to_round(&self, hull: &Hull, centre: Wide, face: Gap) -> Gap {
        let (half, slope) = (hull.half.y, face.normal.y);
        // The point of the axis that is nearest the plane: an end, or where it passes through.
        let through = -(face.distance + hull.radius);
        let drop = if through > 0 && slope != 0 { (half - share(through, slope.abs())).max(0) } else { half };
        if self.covers(centre - Wide::up(drop * slope.signum()), 0) {
            return face;
        }
        let mut nearest = (i64::MAX, Wide::ZERO);
        for at in 0..3 {
            let (edge, length) = (widen(self.edges[at]), i64::from(self.lengths[at]));
            let mut offset = centre - self.corners[at].into();
            if half > 0 {
                let level = edge.flat().along(edge);
                let beside = if level > 16 { share(offset.flat().along(edge), level).clamp(0, length) } else { 0 };
                offset.y += (part(beside, edge.y) - offset.y).clamp(-half, half);
            }
            let away = offset - edge * offset.along(edge).clamp(0, length);
            if away.square() < nearest.0 {
                nearest = (away.square(), away);
            }
        }
        let (normal, distance) = nearest.1.split().unwrap_or((face.normal, 0));
        Gap { distance: distance - hull.radius, normal }
    }

    /// The widest gap on any of the 13 separating axes.
    fn gap_to_box(&self, hull: &Hull, centre: Wide, face: Gap) -> Gap {
        let (normal, half) = (hull.local(face.normal), hull.half);
        let lowest = Wide::new(half.x * normal.x.signum(), half.y * normal.y.signum(), half.z * normal.z.signum());
        if face.distance >= 0 && self.covers(centre - hull.world(lowest), 0) {
            return face;
        }
        let corners = self.corners.map(|corner| hull.local(Wide::from(corner) - centre));
        let on_axis = |axis: Wide| {
            let (a, b, c) = (corners[0].along(axis), corners[1].along(axis), corners[2].along(axis));
            let (ahead, behind, reach) = (a.min(b).min(c), -a.max(b).max(c), half.along(axis.abs()));
            Gap { distance: ahead.max(behind) - reach, normal: if ahead > behind { -axis } else { axis } }
        };
        let mut widest = Gap { normal, ..face };
        for axis in [Wide::UP, Wide::new(WHOLE, 0, 0), Wide::new(0, 0, WHOLE)] {
            widest = widest.or_wider(on_axis(axis));
        }
        for edge in self.edges {
            let Wide { x, y, z } = hull.local(widen(edge));
            for (u, v, axis) in [(y, z, Wide::new(0, z, -y)), (x, z, Wide::new(z, 0, -x)), (x, y, Wide::new(y, -x, 0))]
            {
                // An axis of the box has been tried already, and most others lose before their length is needed.
                let is_new = u.abs().min(v.abs()) > 16;
                if is_new && on_axis(axis).distance >= widest.distance.min(0) {
                    widest = axis.split().map_or(widest, |(axis, _)| widest.or_wider(on_axis(axis)));
                }
            }
        }
        Gap { normal: hull.world(widest.normal), ..widest }
    }
}
