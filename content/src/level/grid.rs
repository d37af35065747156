//! Cuts polygons along one grid through the whole level, so that neighbours are cut at the same places.

use super::polygon::{Split, area, centre, diameter, edges};
use super::weld::WELD;
use super::{Keys, Log, Plane, Point};
use crate::import::ImportOptions;

/// The longest edge at which a flashlight is a round spot on a wall 2 m away.
const FINE_EDGE: f64 = 0.75;
/// A level that would have more triangles than this with such edges gets longer ones, to keep frames quick.
const FINE_TRIANGLES: f64 = 60_000.0;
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

    /// The grid for a level of `polygons` whose own settings are `keys`.
    pub fn choose<'a>(
        polygons: impl Iterator<Item = &'a [Point]> + Clone,
        options: &ImportOptions,
        keys: Keys,
        units_per_metre: f64,
    ) -> Self {
        let asked =
            [Some(options.max_edge.to_f64()), keys.number("max_edge")].into_iter().flatten().find(|&edge| edge > 0.0);
        let max_edge = asked.unwrap_or_else(|| {
            let small = Self::new(FINE_EDGE, units_per_metre).triangles(polygons.clone()) <= FINE_TRIANGLES;
            if small { FINE_EDGE } else { 2.0 * FINE_EDGE }
        });
        Self::new(if options.finer { max_edge / 2.0 } else { max_edge }, units_per_metre)
            .within_limit(polygons, keys.log)
    }

    /// About how many triangles cutting makes of `polygons`.
    fn triangles<'a>(&self, polygons: impl Iterator<Item = &'a [Point]>) -> f64 {
        let outline = |corners| edges(corners).map(|(a, b): (Point, Point)| (b - a).length()).sum::<f64>();
        let count = |corners| (2.0 * area(corners) / self.step + outline(corners) / 2.0) / self.step;
        polygons.filter(|corners| !self.fits(corners)).map(count).sum()
    }

    /// This grid, doubled with a warning if `polygons` would come to more than about [`MAX_TRIANGLES`].
    pub fn within_limit<'a>(self, polygons: impl Iterator<Item = &'a [Point]> + Clone, log: &Log) -> Self {
        let mut grid = self;
        while grid.triangles(polygons.clone()) > MAX_TRIANGLES {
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
