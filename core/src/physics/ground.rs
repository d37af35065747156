//! Where a character of one size can stand, sampled from the collision meshes as searches come to need it.
//!
//! Each tile of the ground plan remembers the meshes that it was sampled from, and is sampled again when one of them
//! moves. So an answer depends only on where the meshes are now, and nothing here needs saving.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::nearby::{Nearby, SKIN};
use super::shape::Hull;
use super::wide::{WHOLE, Wide, share};
use super::{Character, Filter, Shape, Space};
use crate::math::{Fixed, Vec3};

/// The side of a cell: a quarter of a metre. It is less than a character's width, so no wall fits between two spots.
pub(super) const CELL: i64 = 1 << 14;
/// Cells along the side of a tile.
const TILE: i32 = 8;
/// A gap between planks of twice this width is still floor.
const PLANK_GAP: i64 = CELL / 4;
/// Floors in one column that are nearer than this are one.
const SAME_FLOOR: i64 = CELL;
/// Tiles that are kept from search to search: 65,000 m².
const MOST_TILES: usize = 1 << 14;

/// What about a character decides where it can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Build {
    /// The part of its capsule above a step.
    torso: Hull,
    /// From the floor to the middle of the torso.
    lift: i64,
    /// The greatest difference in height between neighbouring spots.
    pub climb: i64,
    flattest: i64,
    filter: Filter,
}

impl Build {
    pub fn of(character: &Character) -> Self {
        let whole = Hull::new(character.shape());
        let (height, step, flattest) =
            (2 * (whole.half.y + whole.radius), character.step_height(), character.flattest());
        let radius = (whole.radius + SKIN).max(CELL * 3 / 4);
        let tall = (height - step).max(2 * radius);
        let torso = Hull::new(Shape::Capsule([radius, tall].map(Fixed::from_wide)));
        let slope = CELL * share((WHOLE * WHOLE - flattest * flattest).isqrt(), flattest) / WHOLE;
        let lift = (height - tall / 2).max(tall / 2 + CELL / 2);
        Self { torso, lift, climb: step.max(slope), flattest, filter: character.hits.into() }
    }
}

/// A floor in the middle of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    pub x: i32,
    pub z: i32,
    pub height: i32,
}

impl Spot {
    /// The cell of `point`, at the point's own height.
    pub fn around(point: Vec3) -> Self {
        let cell = |c: Fixed| c.wide().div_euclid(CELL) as i32;
        Self { x: cell(point.x), z: cell(point.z), height: point.y.to_bits() }
    }

    pub fn position(self) -> Wide {
        Wide::new(i64::from(self.x) * CELL + CELL / 2, self.height.into(), i64::from(self.z) * CELL + CELL / 2)
    }
}

#[derive(Debug)]
struct Tile {
    fingerprint: u64,
    /// The last search that found the fingerprint current.
    checked: u64,
    /// Each cell's part of `floors`, once it is sampled.
    cells: Vec<Option<Range<u32>>>,
    /// Heights, each with whether there is room to stand, once that is known.
    floors: Vec<(i32, Option<bool>)>,
}

/// The spots for one [`Build`].
#[derive(Debug)]
pub(super) struct Ground {
    pub build: Build,
    tiles: FxHashMap<[i32; 2], Tile>,
    search: u64,
}

impl Ground {
    pub fn new(build: Build) -> Self {
        Self { build, tiles: FxHashMap::default(), search: 0 }
    }

    /// Starts a search of `space`.
    pub fn survey<'a>(&'a mut self, space: &'a Space) -> Survey<'a> {
        self.search += 1;
        if self.tiles.len() > MOST_TILES {
            self.tiles.clear();
        }
        let mut nearby = Nearby::new(space, self.build.filter);
        nearby.solids = &[];
        Survey { ground: self, space, nearby }
    }
}

/// A [`Ground`] during one search.
pub(super) struct Survey<'a> {
    ground: &'a mut Ground,
    space: &'a Space,
    nearby: Nearby<'a>,
}

impl Survey<'_> {
    /// The spot that one walks onto from `from` in the cell `[dx, dz]` away.
    pub fn beside(&mut self, from: Spot, [dx, dz]: [i32; 2]) -> Option<Spot> {
        let climb = self.ground.build.climb;
        self.highest(Spot { x: from.x + dx, z: from.z + dz, ..from }, climb, climb)
    }

    /// The spot in or near the cell of `point` that is best for someone there, or up to 3 m above it.
    pub fn nearest(&mut self, point: Vec3) -> Option<Spot> {
        let (home, climb) = (Spot::around(point), self.ground.build.climb);
        let cells = (-3..=3).flat_map(|dx| (-3..=3).map(move |dz| Spot { x: home.x + dx, z: home.z + dz, ..home }));
        let mut spots: Vec<_> = cells.filter_map(|cell| self.highest(cell, climb, 3 << 16)).collect();
        spots.sort_by_key(|spot| (spot.position() - point.into()).square());
        // The nearest may be on the other side of a thin wall.
        let lift = Wide::up(self.ground.build.lift);
        let eye = Wide::from(point) + lift;
        spots.into_iter().find(|spot| self.nearby.ray(eye, spot.position() + lift - eye).is_none())
    }

    /// The highest spot of a cell from `above` over its height to `below` under it.
    fn highest(&mut self, cell: Spot, above: i64, below: i64) -> Option<Spot> {
        let Self { ground: Ground { build, tiles, search }, space, nearby } = self;
        let key = [cell.x, cell.z].map(|at| at.div_euclid(TILE));
        let tile = tiles.entry(key).or_insert(Tile { fingerprint: 0, checked: 0, cells: vec![], floors: vec![] });
        if std::mem::replace(&mut tile.checked, *search) != *search {
            let corner = Spot { x: key[0] * TILE, z: key[1] * TILE, height: 0 }.position();
            let side = i64::from(TILE) * CELL;
            let column = corner.swept(Wide::new(side, 0, side), build.torso.extent(CELL) + Wide::up(1 << 32));
            let now = space.fingerprint(&column);
            if std::mem::replace(&mut tile.fingerprint, now) != now || tile.cells.is_empty() {
                (tile.cells, tile.floors) = (vec![None; (TILE * TILE) as usize], Vec::new());
            }
        }
        let index = (cell.x.rem_euclid(TILE) * TILE + cell.z.rem_euclid(TILE)) as usize;
        let places = tile.cells[index].get_or_insert_with(|| {
            let first = tile.floors.len();
            let mut heights = nearby.floors(cell.position(), PLANK_GAP, build.flattest);
            heights.sort_unstable_by(|a, b| b.cmp(a));
            heights.dedup_by(|lower, upper| *upper - *lower < SAME_FLOOR);
            tile.floors.extend(heights.into_iter().map(|height| (Fixed::from_wide(height).to_bits(), None)));
            first as u32..tile.floors.len() as u32
        });
        let floors = &mut tile.floors[places.start as usize..places.end as usize];
        floors.iter_mut().find_map(|(height, has_room)| {
            let spot = Spot { height: *height, ..cell };
            let is_in_reach = (-below..=above).contains(&(i64::from(*height) - i64::from(cell.height)));
            let look = || nearby.deepest(&build.torso, spot.position() + Wide::up(build.lift), 0).is_none();
            (is_in_reach && *has_room.get_or_insert_with(look)).then_some(spot)
        })
    }
}
