//! The records of a rig image. `docs/rig-format.md` gives their order.

use super::def::{Motion, Motions};
use super::heap::Span;
use crate::geom::{Position, Rotation, V3};
use crate::num::{DRIFT, EXTENT, FREQUENCY, FRICTION, FX, LEVER, Long, Packed, Q, Real, SPEED, Wide};
use bytemuck::{Pod, Zeroable};

/// In place of an index: the world, or nothing.
pub const NONE: u32 = u32::MAX;
pub const FORMAT_VERSION: u32 = 2;
/// Names the solver's exact arithmetic. Equal revisions give equal bits.
pub const REVISION: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: u32,
    pub format_version: u32,
    /// Of the whole image.
    pub words: u32,
    /// XXH64 of all that follows it.
    pub checksum: Long,
    pub duration_ticks: u32,
    pub mesh_words: u32,
    pub names: u32,
    pub name_bytes: u32,
    pub source_bytes: u32,
    /// Of the images of its kinds.
    pub kind_words: u32,
    /// Of all that results depend on.
    pub hash: Long,
}

/// The first of the records that results depend on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Settings {
    pub revision: u32,
    pub flags: u32,
    /// Hz.
    pub rate: Long,
    pub substeps: u32,
    /// m/s and rad/s.
    pub sleep_speed: Q<SPEED>,
    pub sleep_spin: Q<SPEED>,
    pub counts: Counts,
    /// m/s: no slower contact bounces.
    pub bounce_threshold: Q<SPEED>,
}

impl Settings {
    pub const PHYSX_SPRINGS: u32 = 1;
    pub const HAS_PROJECTION: u32 = 2;
    /// A model has a pose driver, a bulge, a group of morphs or swaying chains, which an older build would pass over.
    pub const HAS_FLESH: u32 = 4;
    pub const KNOWN_FLAGS: u32 = 7;
    /// What a rig stores if none of its shapes can bounce, so that its hash does not follow a setting that does nothing.
    pub const IDLE_BOUNCE_THRESHOLD: Q<SPEED> = Q::ratio(2, 1);
}

/// A new count goes at the end, and is 0 for a rig that has no use for it. `settings.rs` stores it only if it must.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Counts {
    pub bodies: u32,
    /// Dynamic bodies.
    pub links: u32,
    pub joints: u32,
    /// Joints with a swing unlocked, and with a linear axis unlocked.
    pub swings: u32,
    pub slides: u32,
    pub cues: u32,
    /// The solver's pools of free axes and of rows.
    pub axes: u32,
    pub rows: u32,
    /// Of the state, up to the outputs and the model.
    pub state_words: u32,
    /// Shapes, and how many of the first of them are planes.
    pub shapes: u32,
    pub planes: u32,
    /// Loop joints, rods and gears.
    pub ties: u32,
    /// The pools of revision 1's points of contact, of coupling rows, of their entries, of one row's entries, and of the linkages' matrices.
    pub contacts: u32,
    pub coupling_rows: u32,
    pub entries: u32,
    pub path: u32,
    pub cells: u32,
    /// The heap starts with the outputs. `model` is the offset of the model's record in it, or none.
    pub heap_words: u32,
    pub outputs: u32,
    pub model: u32,
    /// What the model takes in the state.
    pub model_words: u32,
    /// The bodies and joints that belong to no instance. They come first.
    pub own_bodies: u32,
    pub own_joints: u32,
    /// In the heap.
    pub kinds: Span,
    /// Room for instances, and how much of it is for grabs.
    pub slots: u32,
    pub grabs: u32,
    /// How long an island waits before it sleeps, or 0 if none does.
    pub sleep_ticks: u32,
    /// Joints with friction, damping or a drive's speed limit.
    pub resistances: u32,
    /// The pool of pairs of shapes that touch, or nearly do.
    pub manifolds: u32,
    /// In the heap: the pairs of bodies that never collide, and the nodes and the runs of the scenery's tree.
    pub exclusions: Span,
    pub scenery: Span,
    pub scenery_runs: Span,
    /// In the heap, and the pools of their factors.
    pub nets: Span,
    pub net_blocks: u32,
    pub net_cells: u32,
    /// In the heap: the details of the shapes, and the words of [hulls and meshes](super::solids).
    pub details: Span,
    pub solids: Span,
    /// The pool of pairs of a sensor and a shape within it.
    pub overlaps: u32,
    /// The bodies that commands can change, which are all or none. With them comes the rig's gravity: packed m/s².
    pub changes: u32,
    pub gravity: [u32; 3],
}

impl Counts {
    /// No count is above this.
    pub const POOL_MAX: u32 = 1 << 23;
    pub const MANIFOLDS_MAX: u32 = 1 << 20;
    pub const SHAPES_MAX: u32 = 1 << 22;
    /// With more, a pair's key would not fit.
    pub const TOUCHING_SHAPES_MAX: u32 = 1 << 21;
    /// The default pool has so many manifolds for each shape that moves, and some more. Balls in their densest packing need 6
    /// each, and so do bricks in a wall. A heap needs about 3.
    pub const MANIFOLDS_OF_A_SHAPE: u32 = 8;
    pub const SPARE_MANIFOLDS: u32 = 32;
    /// The most manifolds between a mesh and one shape.
    pub const PARTS: u32 = 4;

    /// The pool of a rig that asks for `most`. By default, `manifolds` is what its shapes usually need. It is never more than
    /// all their pairs could need.
    pub fn manifold_pool(&self, most: Option<u32>) -> u32 {
        let pairs = self.shapes.saturating_mul(self.shapes.saturating_sub(1)) / 2;
        let pairs = pairs.saturating_mul(if self.solids.count == 0 { 1 } else { Self::PARTS });
        most.unwrap_or(self.manifolds.saturating_add(Self::SPARE_MANIFOLDS)).min(pairs).min(Self::MANIFOLDS_MAX)
    }

    /// Whether anything but a tree's own joints can act between bodies, or islands are needed for sleep.
    pub fn is_coupled(&self) -> bool {
        self.touching() != 0 || self.ties != 0 || self.sleep_ticks != 0
    }

    /// How many bodies have a word of the state that says whether they take part.
    pub fn activity(&self) -> u32 {
        if self.slots == 0 && self.sleep_ticks == 0 { 0 } else { self.bodies }
    }

    /// The pool of pairs of shapes that touch in one tick.
    pub fn touching(&self) -> u32 {
        self.contacts | self.manifolds
    }
}

/// The solver moves each body's principal frame: at its centre of mass, with its moments in rising order.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BodyRecord {
    pub flags: u32,
    /// The joint that ties it towards its tree's root, and the dynamic body at that joint's other end.
    pub joint: u32,
    pub parent: u32,
    /// Its place in the order of dynamic bodies.
    pub rank: u32,
    /// Where its share of the pool of free axes starts.
    pub first_axis: u32,
    /// kg and kg·m², each multiplied by `weight`.
    pub mass: Packed,
    pub root_of_mass: Packed,
    pub moments: [Packed; 3],
    /// The factor that makes unequal mass scales symmetric.
    pub weight: Packed,
    /// The principal frame in the body's own space: m.
    pub center: V3<LEVER>,
    pub principal: Rotation,
    /// What gravity adds in a substep: m/s.
    pub fall: V3<SPEED>,
    /// The share of each velocity that outlives a substep's damping.
    pub linear_decay: Q,
    pub angular_decay: Q,
    /// m/s and rad/s, or [`UNCAPPED`](Self::UNCAPPED).
    pub linear_speed_max: Q<SPEED>,
    pub angular_speed_max: Q<SPEED>,
    /// Labels: of the bodies that joints connect it to, and of the dynamic ones that its tree and ties do.
    pub assembly: u32,
    pub linkage: u32,
    /// m²/kg: its mean cross-section over its true mass.
    pub area_per_mass: Packed,
    /// The most reflected inertia that coupling rows may put on its drives: kg·m², then kg.
    pub reflected: [Packed; 2],
    /// About the axes of the smallest and of the largest moment.
    pub precession: [Precession; 2],
}

impl BodyRecord {
    pub const DYNAMIC: u32 = 1;
    /// It collides with the other bodies of its assembly.
    pub const SELF_COLLIDES: u32 = 2;
    /// Its shapes, other than planes, are in the scenery's tree.
    pub const SCENERY: u32 = 4;
    /// It is in some pair that never collides.
    pub const EXCLUDES: u32 = 8;
    /// Its linkage is a wide [net](super::nets) of loose joints, which is solved for speed more than for accuracy.
    pub const CLOTH: u32 = 16;
    pub const UNCAPPED: Q<SPEED> = Q::MAX;

    #[inline(always)]
    pub fn is_dynamic(&self) -> bool {
        self.flags & Self::DYNAMIC != 0
    }
}

/// The gyroscopic turn about principal axis k, with (k, m, n) cyclic.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Precession {
    /// (h/4)·(I_mid − I_k)/I_m and the same over I_n: s. Both are 0 if there is no such turn.
    pub rates: [Q<31>; 2],
    /// rad/s: the spin at which the larger rate makes half a radian.
    pub spin_max: Q<SPEED>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JointRecord {
    pub flags: u32,
    /// One bit per axis: X, Y, Z, twist, swing Y, swing Z.
    pub locked: u32,
    pub limited: u32,
    /// A, then B.
    pub bodies: [u32; 2],
    /// In the bodies' principal frames: m. The anchor of an end on the world is zero.
    pub anchors: [V3<LEVER>; 2],
    pub frames: [Rotation; 2],
    /// Where an end on the world is.
    pub origin: Position,
    /// Its records in the state.
    pub swing: u32,
    pub slide: u32,
    pub first_row: u32,
    /// Multiplies gains and caps, and divides loads, to match the bodies' weights.
    pub weight: Packed,
    /// Impulses per substep, weighted and squared.
    pub break_force: Packed,
    pub break_torque: Packed,
    /// m, and the sine of half the angle.
    pub projection_distance: Q<LEVER>,
    pub projection_sine: Q,
}

impl JointRecord {
    pub const CHILD_IS_A: u32 = 1;
    pub const COLLIDES: u32 = 2;
    pub const PROJECTS: u32 = 4;
    /// The flags above this many bits hold one more than [`resistance`](Self::resistance).
    const FLAG_BITS: u32 = 8;
    pub const LINEAR: u32 = 0b000_111;
    pub const TWIST: u32 = 0b001_000;
    pub const SWINGS: u32 = 0b110_000;

    #[inline(always)]
    pub fn child_is_a(&self) -> bool {
        self.flags & Self::CHILD_IS_A != 0
    }

    /// Its record of friction, damping and speed limits in the state, or none.
    #[inline(always)]
    pub fn resistance(&self) -> u32 {
        (self.flags >> Self::FLAG_BITS).wrapping_sub(1)
    }

    #[inline(always)]
    pub fn resists(&self) -> bool {
        self.resistance() != NONE
    }

    pub fn set_resistance(&mut self, index: u32) {
        self.flags = self.flags & ((1 << Self::FLAG_BITS) - 1) | index.wrapping_add(1) << Self::FLAG_BITS;
    }

    /// Values of A and B as those of the parent and the child, or the reverse.
    #[inline(always)]
    pub fn parent_first<T>(&self, [a, b]: [T; 2]) -> [T; 2] {
        if self.child_is_a() { [b, a] } else { [a, b] }
    }

    /// Axes 0 to 2 are linear and 3 to 5 angular.
    #[inline(always)]
    pub fn is_locked(&self, axis: usize) -> bool {
        self.locked >> axis & 1 != 0
    }

    #[inline(always)]
    pub fn is_limited(&self, axis: usize) -> bool {
        self.limited >> axis & 1 != 0
    }

    /// The locked axes among twist, swing Y and swing Z, a bit each.
    #[inline(always)]
    pub fn locked_turns(&self) -> u32 {
        self.locked >> 3
    }

    /// Whether it can turn, but on no axis freely.
    #[inline(always)]
    pub fn is_bounded(&self) -> bool {
        self.limited >> 3 != 0 && (self.limited | self.locked) >> 3 == 7
    }

    #[inline(always)]
    pub fn slides(&self) -> bool {
        self.locked & Self::LINEAR != Self::LINEAR
    }

    #[inline(always)]
    pub fn swings(&self) -> bool {
        self.locked & Self::SWINGS != Self::SWINGS
    }

    /// Whether twist is the only way in which it turns.
    #[inline(always)]
    pub fn is_hinge(&self) -> bool {
        self.locked & (Self::TWIST | Self::SWINGS) == Self::SWINGS
    }

    #[inline(always)]
    pub fn can_break(&self) -> bool {
        self.break_force != Packed::NONE || self.break_torque != Packed::NONE
    }

    /// The free axes that it needs room for. A broken joint leaves all six.
    pub fn axes_max(&self) -> u32 {
        if self.can_break() { 6 } else { 6 - (self.locked & 63).count_ones() }
    }

    /// Three limits, and on each of six axes a drive, friction and damping.
    pub const ROWS_MAX: u32 = 3 + 6 * 3;

    /// The rows that it needs room for: one per limit and per drive, and if it resists, two more per unlocked axis.
    pub fn rows_max(&self) -> u32 {
        let limits = [Self::LINEAR, Self::TWIST, Self::SWINGS].iter().filter(|&&axes| self.limited & axes != 0).count();
        let angular = if self.swings() { 3 } else { u32::from(self.is_hinge()) };
        let resisting = if self.resists() { 2 * (!self.locked & 63).count_ones() } else { 0 };
        limits as u32 + angular + (!self.locked & Self::LINEAR).count_ones() + resisting
    }

    pub fn motion(&self) -> Motions {
        let motion = |axis| match (self.is_locked(axis), self.is_limited(axis)) {
            (true, _) => Motion::Locked,
            (false, true) => Motion::Limited,
            (false, false) => Motion::Free,
        };
        Motions::new([0, 1, 2].map(motion), [3, 4, 5].map(motion))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Form(u32);

impl Form {
    /// A sphere or a capsule.
    pub const ROUNDED: Self = Self(0);
    pub const BOX: Self = Self(1);
    pub const PLANE: Self = Self(2);
    pub const CYLINDER: Self = Self(3);
    pub const HULL: Self = Self(4);
    pub const MESH: Self = Self(5);

    pub fn is_known(self) -> bool {
        self.0 <= Self::MESH.0
    }

    /// Whether its pairs have code of their own, and need no search for their nearest points.
    #[inline(always)]
    pub fn is_primitive(self) -> bool {
        self.0 <= Self::PLANE.0
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ShapeRecord {
    pub form: Form,
    pub body: u32,
    /// Its place in the body's list.
    pub index: u32,
    /// In the body's principal frame.
    pub center: Position,
    pub rotation: Rotation,
    /// A capsule's half length and then its radius. Of any other form, the half extents of the box that holds it.
    pub size: Position,
    /// m: of the ball that holds it, and the lever at which the body's spin can move its surface.
    pub radius: Q<EXTENT>,
    pub reach: Q<EXTENT>,
    pub friction: Q<FRICTION>,
    pub restitution: Q,
    pub layers: u32,
    pub collides_with: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct TieKind(pub u32);

impl TieKind {
    pub const LOOP: Self = Self(0);
    pub const ROD: Self = Self(1);
    pub const GEAR: Self = Self(2);
}

/// A joint that closes a loop, a rod or a gear.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TieRecord {
    pub kind: TieKind,
    /// Its place in the list of joints, rods or gears.
    pub index: u32,
    pub linkage: u32,
    /// A loop's joint, or a gear's leader and follower.
    pub joints: [u32; 2],
    /// Of a loop joint or a rod.
    pub bodies: [u32; 2],
    /// A loop joint's share of the pool of free axes.
    pub first_axis: u32,
    /// Of a rod, as for a joint.
    pub anchors: [V3<LEVER>; 2],
    pub origin: Position,
    /// A rod's length or a gear's offset, and a gear's ratio.
    pub offset: Long,
    pub ratio: Long,
}

/// The bodies that a tie acts on, given those of any joint.
pub fn tied_bodies(tie: &TieRecord, bodies_of: impl Fn(u32) -> [u32; 2]) -> [u32; 4] {
    let [[a, b], [c, d]] = if tie.kind == TieKind::GEAR { tie.joints.map(bodies_of) } else { [tie.bodies, [NONE; 2]] };
    [a, b, c, d]
}

/// The length of a substep, in the forms that the solver needs.
#[derive(Clone, Copy)]
pub struct Clock {
    /// Ticks per second.
    pub rate: Real,
    /// h: s.
    pub step: Real,
    pub step_word: Q<FX>,
    /// 1/h: Hz.
    pub frequency: Real,
    pub frequency_word: Q<FREQUENCY>,
    /// rad/s: 1/2 rad in a tick.
    pub turn_rate_of_a_tick: Q<SPEED>,
    /// rad/s: the fastest that a joint's lever may turn. That is 1/8 rad in a substep, at which a rotor's speed is within
    /// 2%, or `turn_rate_of_a_tick` if that is more.
    pub turn_rate_max: Q<SPEED>,
}

impl Clock {
    /// The default. A rig with fewer substeps has chosen cost over accuracy.
    pub const FULL_SUBSTEPS: u32 = 4;

    pub fn new(rate: Wide, substeps: u32) -> Self {
        let frequency = Wide::<FX>(rate.0.saturating_mul(substeps.into())).max(Wide::ratio(4, 1));
        let step = Wide::<62>(((1u128 << (62 + FX)) / frequency.0 as u128) as i64);
        let turn_rate_of_a_tick = rate.halved().narrow();
        Self {
            rate: rate.to_real(),
            step: step.to_real(),
            step_word: step.round(),
            frequency: frequency.to_real(),
            frequency_word: frequency.narrow(),
            turn_rate_of_a_tick,
            turn_rate_max: turn_rate_of_a_tick.max(frequency.narrow_in(3)),
        }
    }

    /// With the substep halved so many times.
    pub fn halved(&self, times: u32) -> Self {
        Self {
            step: self.step.shift(-(times as i32)),
            step_word: self.step_word.shrink(times),
            frequency: self.frequency.shift(times as i32),
            frequency_word: (self.frequency_word.wide() * (1 << times)).saturate(),
            turn_rate_max: (self.turn_rate_max.wide() * (1 << times)).saturate(),
            ..*self
        }
    }

    /// h/2.
    #[inline(always)]
    pub fn half_step(&self) -> Q<DRIFT> {
        self.step_word.halved()
    }

    /// h, as the time of a drift.
    #[inline(always)]
    pub fn whole_step(&self) -> Q<DRIFT> {
        self.half_step().saturating_add(self.half_step())
    }
}
