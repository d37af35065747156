//! Cuts polygons along one grid through the whole level, so that neighbours are cut at the same places.

use super::polygon::{Split, area, centre, diameter, edges};
use super::weld::WELD;
use super::{Log, Plane, Point};

/// About the most triangles that cutting may make.
const MAX_TRIANGLES: f64 = 1e6;

/// Planes across each axis, a step apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    /// Metres between planes.
    step: f64,
    /// The longest edge or diagonal that a piece may have.
    max_edge: f64,
}

impl Grid {
    /// The widest grid whose squares' diagonals fit `max_edge` and whose step is a round number of editor units, of
    /// which there are `units_per_metre`: a power of two, or 1.25, 1.5 or 1.75 times one.
    pub fn new(max_edge: f64, units_per_metre: f64) -> Self {
        let max_edge = max_edge.max(1.0 / 16.0);
        let widest = (max_edge - 4.0 * WELD) * std::f64::consts::FRAC_1_SQRT_2 * units_per_metre;
        Self { step: f64::from_bits(widest.to_bits() >> 50 << 50) / units_per_metre, max_edge }
    }

    /// This grid, doubled with a warning if `polygons` would come to more than about [`MAX_TRIANGLES`].
    pub fn within_limit<'a>(self, polygons: impl Iterator<Item = &'a [Point]>, log: &Log) -> Self {
        let (mut surface, mut outline) = (0.0, 0.0);
        for corners in polygons.filter(|corners| !self.fits(corners)) {
            surface += area(corners);
            outline += edges(corners).map(|(a, b)| (b - a).length()).sum::<f64>();
        }
        let mut grid = self;
        while 2.0 * surface / (grid.step * grid.step) + outline / grid.step > MAX_TRIANGLES {
            grid = grid.scaled(2.0);
        }
        if grid.step > self.step {
            let (wanted, edge) = (self.max_edge, grid.max_edge);
            let cause = format!("edges of {wanted:.2} m would add more than {MAX_TRIANGLES} triangles");
            log.warn(None, format!("{cause}, so they are up to {edge:.2} m; split the level or raise `max_edge`"));
        }
        grid
    }

    /// This grid, `factor` times as wide.
    pub fn scaled(self, factor: f64) -> Self {
        Self { step: self.step * factor, max_edge: self.max_edge * factor }
    }

    /// Whether a piece is small enough, even after welding has moved its corners.
    pub(super) fn fits(&self, corners: &[Point]) -> bool {
        diameter(corners) <= self.max_edge - 3.0 * WELD
    }

    /// The cube of the grid that a piece is in.
    pub(super) fn cell(&self, corners: &[Point]) -> [i64; 3] {
        centre(corners).0.map(|at| ((at + WELD) / self.step).floor() as i64)
    }

    /// Cuts a polygon that faces `normal` into pieces that fit.
    pub fn cut(&self, corners: Vec<Point>, normal: Point, piece: &mut impl FnMut(Vec<Point>)) {
        match (!self.fits(&corners)).then(|| self.knife(&corners, normal).split(&corners, WELD)) {
            Some(Split::Across { front, back }) => {
                self.cut(back, normal, piece);
                self.cut(front, normal, piece);
            }
            _ => piece(corners),
        }
    }

    /// The plane of the grid nearest the middle of the polygon's longer side, or one of a finer grid if none crosses it.
    fn knife(&self, corners: &[Point], normal: Point) -> Plane {
        let low = corners.iter().fold(corners[0], |low, &point| low.zip(point, f64::min));
        let high = corners.iter().fold(corners[0], |high, &point| high.zip(point, f64::max));
        let facing = normal.main_axis();
        let length = |axis: usize| (high[axis] - low[axis]) / (1.0 - normal[axis] * normal[axis]).sqrt();
        let mut axes = [(facing + 1) % 3, (facing + 2) % 3];
        if length(axes[1]) > length(axes[0]) {
            axes.swap(0, 1);
        }
        let plane = |axis: usize, step: f64| {
            let distance = ((low[axis] + high[axis]) / 2.0 / step).round() * step;
            let clearance = (distance - low[axis]).min(high[axis] - distance);
            (clearance > step / 16.0).then_some(Plane { normal: Point::axis(axis), distance })
        };
        let finer = (1..8).map(|halvings| (axes[0], self.step / f64::from(1 << halvings)));
        let wide = axes.into_iter().filter(|&axis| 2.0 * length(axis) > length(axes[0]));
        let mut planes = wide.map(|axis| (axis, self.step)).chain(finer).filter_map(|(axis, step)| plane(axis, step));
        planes.next().unwrap_or(Plane { normal: Point::axis(axes[0]), distance: low[axes[0]] })
    }
}
