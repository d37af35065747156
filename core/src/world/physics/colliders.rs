//! Keeps the space's meshes in step with the entities' models and places.

use std::sync::{Arc, LazyLock};

use hecs::Entity;
use rustc_hash::FxHashMap;

use crate::math::{Aabb, Affine, Fixed, Mat3, Transform, Vec3};
use crate::model::{Part, Surface};
use crate::physics::{Body, Character, CollisionMesh, Layers, Shape, Solid, Space};
use crate::world::components::settings;
use crate::world::{Hidden, Identity, Item, Shape as MeasuredModel, Visual, World};

settings! {
    /// `collider`: stops things. Every `model` has one, which an item, a body or a character does not use.
    #[derive(Copy)]
    pub struct Collider {
        /// Its shape; without one, the triangles of its model.
        shape: Option<Shape>,
        /// The middle of the shape, in its entity's space.
        offset: Vec3,
        /// What it is.
        layers: Layers = Layers::LEVEL,
        /// Whether it stops things now.
        solid: bool = true,
    }
}

/// A cube of 1 m about the origin.
pub(super) static CUBE: LazyLock<Arc<CollisionMesh>> = LazyLock::new(|| {
    let half = Vec3::splat(Fixed::HALF);
    Arc::new(CollisionMesh::new(CollisionMesh::box_triangles(Aabb { min: -half, max: half })))
});

/// The map that takes [`CUBE`] to a box of `size` about `offset`.
pub(super) fn box_map(size: Vec3, offset: Vec3) -> Affine {
    Affine { linear: Mat3::from_scale(size), translation: offset }
}

/// The meshes of a model, or of one node of it. Those without triangles are left out.
pub(super) struct Meshes {
    /// Held so that no other model gets its address.
    source: Arc<MeasuredModel>,
    walls: Option<Arc<CollisionMesh>>,
    clips: Option<Arc<CollisionMesh>>,
    pub volume: Option<Arc<CollisionMesh>>,
}

impl Meshes {
    fn new(source: &Arc<MeasuredModel>, node: Option<usize>) -> Self {
        let model = &*source.model;
        // A map's walls are `Clip` surfaces too, being drawn from finer triangles; only its material tells them apart.
        let is_unseen = |part: &Part| {
            let is_clip = || model.materials.get(part.material as usize).is_some_and(|(name, _)| name == "clip");
            part.surface == Surface::Sky || part.surface == Surface::Clip && is_clip()
        };
        let mesh = |wanted: &dyn Fn(&Part) -> bool| {
            Some(CollisionMesh::of_model(model, node, wanted)).filter(|mesh| mesh.triangle_count() > 0).map(Arc::new)
        };
        Self {
            source: source.clone(),
            walls: mesh(&|part| part.surface.collides() && !is_unseen(part)),
            clips: mesh(&is_unseen),
            volume: mesh(&|part| part.surface == Surface::Trigger),
        }
    }
}

/// A model's address and a node of it.
type MeshKey = (usize, Option<usize>);

/// All that an entity's part of the space is made from.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    entity: Entity,
    transform: Transform,
    parent: Affine,
    collider: Collider,
    model: Option<MeshKey>,
}

/// An entity's part of the space.
struct Fixture {
    source: Source,
    order: u64,
    owner: u64,
    place: Affine,
    meshes: [Option<(Arc<CollisionMesh>, Layers)>; 2],
    round: Option<Solid>,
}

#[derive(Default)]
pub(super) struct Colliders {
    meshes: FxHashMap<MeshKey, Meshes>,
    /// In the order of the query that finds them, so that an unchanged one costs one comparison.
    fixtures: Vec<Fixture>,
    /// The fixtures that are spheres or capsules, in the world's order.
    pub round: Vec<Solid>,
}

impl Colliders {
    /// The meshes of a model or of one node, made when they are first asked for.
    pub fn meshes(&mut self, source: &Arc<MeasuredModel>, node: Option<usize>) -> &Meshes {
        self.meshes.entry((Arc::as_ptr(source).addr(), node)).or_insert_with(|| Meshes::new(source, node))
    }

    pub fn refresh(&mut self, world: &World, space: &mut Space) {
        type Parts<'a> = (Entity, &'a Identity, &'a Transform, &'a Collider, Option<&'a Visual>, Option<&'a Hidden>);
        let mut query = world.ecs.query::<(Parts, hecs::Satisfies<&Item>)>().without::<&Body>().without::<&Character>();
        let (mut count, mut changed) = (0, false);
        space.forget_moves();
        // Neighbours mostly share their parent and their model.
        let (mut last_parent, mut last_model) = ((None, Some(Affine::IDENTITY)), ("", None));
        for ((entity, identity, &transform, &collider, visual, hidden), is_item) in query.iter() {
            if last_parent.0 != identity.parent {
                last_parent = (identity.parent, identity.parent.map_or(Some(Affine::IDENTITY), |up| base(world, up)));
            }
            let is_on = collider.solid && !hidden.is_some_and(|hidden| hidden.0);
            let Some(parent) = last_parent.1.filter(|_| is_on) else { continue };
            let model = visual.filter(|_| collider.shape.is_none() && !is_item).and_then(|visual| {
                if last_model.0 != &*visual.file {
                    last_model = (&*visual.file, world.models.get(&*visual.file));
                }
                Some((last_model.1?, visual.node.map(|node| node as usize)))
            });
            let key = model.map(|(model, node)| (Arc::as_ptr(model).addr(), node));
            let source = Source { entity, transform, parent, collider, model: key };
            if self.fixtures.get(count).is_none_or(|fixture| fixture.source != source) {
                let fixture = self.fixture(source, identity, model);
                match self.fixtures.get_mut(count) {
                    Some(old) => *old = fixture,
                    None => self.fixtures.push(fixture),
                }
                changed = true;
            }
            count += 1;
        }
        if changed || count < self.fixtures.len() {
            self.fixtures.truncate(count);
            self.publish(world, space);
        }
    }

    fn fixture(
        &mut self,
        source: Source,
        identity: &Identity,
        model: Option<(&Arc<MeasuredModel>, Option<usize>)>,
    ) -> Fixture {
        let (Collider { shape, offset, layers, .. }, owner) = (source.collider, identity.id.0);
        let place = source.parent * source.transform.to_affine();
        let mut fixture = Fixture { source, order: identity.order, owner, place, meshes: [None, None], round: None };
        match (shape, model) {
            (Some(Shape::Box(size)), _) => {
                (fixture.meshes[0], fixture.place) = (Some((CUBE.clone(), layers)), place * box_map(size, offset));
            }
            (Some(round), _) => {
                let shape = round.scaled(source.transform.scale);
                fixture.round = Some(Solid::new(owner, shape, place * offset, layers));
            }
            (None, Some((model, node))) => {
                let Meshes { walls, clips, .. } = self.meshes(model, node);
                fixture.meshes = [walls.clone().zip(Some(layers)), clips.clone().zip(Some(Layers::CLIP))];
            }
            (None, None) => {}
        }
        fixture
    }

    fn publish(&mut self, world: &World, space: &mut Space) {
        let mut sorted: Vec<_> = self.fixtures.iter().collect();
        sorted.sort_by_key(|fixture| fixture.order);
        let before: FxHashMap<_, _> = self.round.iter().map(|solid| (solid.owner, solid.centre)).collect();
        self.round = sorted.iter().filter_map(|fixture| fixture.round).collect();
        space.set_meshes(sorted.iter().flat_map(|fixture| {
            fixture.meshes.iter().flatten().map(|(mesh, layers)| (fixture.owner, mesh, fixture.place, *layers))
        }));
        space.note_moves(self.round.iter().filter_map(|&solid| Some((solid, *before.get(&solid.owner)?))));
        let mut loaded: Vec<_> = world.models.values().map(Arc::as_ptr).collect();
        loaded.sort_unstable();
        self.meshes.retain(|_, meshes| loaded.binary_search(&Arc::as_ptr(&meshes.source)).is_ok());
    }
}

/// Where a parent is, unless it is hidden or moves under physics, whose own parts must not get in its way.
fn base(world: &World, parent: Entity) -> Option<Affine> {
    let mut chain = std::iter::successors(Some(parent), |&entity| world.parent(entity));
    let is_carried = chain.any(|up| world.get::<Character>(up).is_some() || world.get::<Body>(up).is_some());
    (!is_carried && !world.is_hidden(parent)).then(|| world.global(parent))
}
