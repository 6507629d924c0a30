//! The solver's working memory. A step writes each field before it reads it. `docs/solver.md` lists the symbols.

use super::contacts::Contacts;
use super::coupling::Coupling;
use super::declare::pools;
use super::nets::Nets;
use super::records::Slot;
use crate::geom::{Bounds, M3, Position, Scaled, Symmetric, V3, V6, W6};
use crate::num::{FINE, LEVER, Long, Packed, Q, RATIO, Real, SPEED, UNIT, WHOLE, Wide};
use crate::rig::Rig;
use crate::rig::features::HAS_CONTACTS;
use crate::rig::records::Counts;
use bytemuck::{Pod, Zeroable};

pools! {
    pub struct Scratch<'a>(counts, words) if true;
    links: [Link; counts.bodies],
    axes: [Axis; counts.axes],
    rows: [Row; counts.rows],
    /// For each row, a and then k: one word for each free axis of its joint.
    coefficients: [Q; counts.rows.saturating_mul(counts.coefficients_of_a_row())],
    /// The bodies of the island that is being solved, parents first.
    members: [u32; counts.links],
    torques: [Effort; counts.joints],
    forces: [Effort; counts.slides],
    ;
    coupling: Coupling<'a> = Coupling::new(counts, words),
    contacts: Contacts<'a> = Contacts::new(counts, words),
    sensing: Sensing<'a> = Sensing::new(counts, words),
}

pools! {
    pub struct Sensing<'a>(counts, words) if HAS_CONTACTS && counts.overlaps != 0;
    /// Where each body's centre of mass was before it moved in this tick.
    starts: [Position; counts.bodies],
    /// What each shape has swept, and a tree of those.
    bounds: [Bounds; counts.shapes],
    keys: [u64; counts.shapes],
    nodes: [Bounds; 2 * counts.shapes.next_power_of_two()],
    ;
}

impl Counts {
    /// Two for each free axis, of which a joint has at most three unless it slides.
    #[inline(always)]
    pub(crate) fn coefficients_of_a_row(&self) -> u32 {
        if self.slides == 0 { 2 * 3 } else { 2 * 6 }
    }
}

impl Rig<'_> {
    /// The part of a simulation's scratch that the solver takes, in 64-bit words.
    pub(crate) fn solver_scratch_words(&self) -> usize {
        let counts = &self.settings.counts;
        [Coupling::words, Contacts::words, Sensing::words, Nets::words]
            .iter()
            .fold(Scratch::words(counts), |sum, words| sum.saturating_add(words(counts)))
    }
}

/// A body and the joint to its parent. Its vectors are in world axes, at the joint point.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    /// g′ and H′: the joint's impulse on the link is H′·y + g′ if the parent's velocity changes by y. Link units.
    pub residual: W6,
    pub inertia: Inertia,
    /// The dynamic body that it hangs from at this moment, and the list of those that hang from it.
    pub parent: u32,
    pub first_child: u32,
    pub next_sibling: u32,
    /// The joint that holds it at this moment.
    pub joint: u32,
    pub units: Units,
    /// kg, of the whole subtree.
    pub mass: Real,
    pub emitted: Emitted,
    /// The body's principal axes.
    pub axes: M3,
    /// From the parent's joint point to this one: m.
    pub offset: V3<LEVER>,
    /// The body's velocity before the kick.
    pub before: V6,
    /// The spin that it is expected to have after the kick.
    pub spin_ahead: V3<SPEED>,
    /// What the last solve made of its guesses: [`RIGHT`](Self::RIGHT), or one of the constants that follow it.
    pub standing: u32,
    /// δ, what the solve adds to the velocity. Until the first solve of a kick it is that of the last kick.
    pub change: V6,
    pub pushes: Pushes,
    /// The impulse of the joint's locks and limits, in link units times 2^`load_exponent`.
    pub load: V6<WHOLE>,
    pub load_exponent: i32,
    /// The geometric stiffness that the loads call for. While they are being summed, it is divided by h.
    pub stiffening_needed: Real,
}

impl Link {
    pub const RIGHT: u32 = 0;
    pub const WRONG: u32 = 1;
    /// All of its tree was right, so the next solve of its island keeps that tree's factors.
    pub const KEPT: u32 = 2;
    /// Wrong, and one of its rows gave more than its cap.
    pub const OVER_CAP: u32 = 3;
}

/// What three drives have given so far in this tick.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Effort {
    /// The impulses, in [units](Packed::in_units) of this exponent, and how many substeps they are from.
    pub impulses: V3<WHOLE>,
    pub exponent: u16,
    pub substeps: u16,
}

/// Impulses from outside, about the centre of mass: angular, then linear. They wait for a kick, since a drift that came
/// first would tear joints open.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Pushes {
    /// For the next kick, and for each later one in this tick.
    pub next: [Scaled; 2],
    pub steady: [Scaled; 2],
}

/// A link's mass unit is 4^`mass` kg, and its length unit 2^`length` m. In link units a spin counts as the speed at that
/// radius, so every velocity is in m/s, every impulse is too, and every entry of H is below 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Units {
    pub mass: i32,
    pub length: i32,
}

/// A symmetric 6×6 matrix, in three blocks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Inertia {
    pub angular: Symmetric,
    /// Its rows are angular and its columns linear.
    pub mixed: M3,
    pub linear: Symmetric,
}

/// rad: a coarse angle.
pub const CLEARANCE: i32 = 22;

/// What a joint hands to the solver, besides its axes and rows. It describes the child relative to the parent.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Emitted {
    /// rad: the joint can turn this far from where its limits were measured before they need measuring again.
    pub clearance: Q<CLEARANCE>,
    /// kg·m² and kg: stand in for the curvature of the tip of a cone, and of a disc or ball limit.
    pub curvature_inertia: [Packed; 2],
    /// From the centres of mass to the joint point, which is B's origin: m.
    pub lever_parent: V3<LEVER>,
    pub lever_child: V3<LEVER>,
    /// e, the change of relative velocity that the locks demand.
    pub correction: V6,
    /// rad/s: the limits were measured where this spin would take the joint. It is 0 until a solve has found one.
    pub expected_spin: V3<SPEED>,
    /// Where its axes and rows start in their pools.
    pub first_axis: u32,
    pub first_row: u32,
    /// Its free axes, the linear ones first.
    pub axis_count: u8,
    pub linear_count: u8,
    /// Its rows: hard limits, soft limits, drives.
    pub row_count: u8,
    /// Whether the solve has found a row on, so that R is not the identity.
    pub restricted: u8,
    /// Multiplies the torque in the geometric stiffness while the cone pushes.
    pub narrowness: Packed,
}

impl Emitted {
    /// The clearance of a joint with no angular limit, and of one that must be emitted again.
    pub const UNLIMITED: Q<CLEARANCE> = Q::MAX;
    pub const STALE: Q<CLEARANCE> = Q(-1);

    #[inline(always)]
    pub fn axes<'a>(&self, pool: &'a [Axis]) -> &'a [Axis] {
        &pool[self.first_axis as usize..][..self.axis_count as usize]
    }

    #[inline(always)]
    pub fn rows<'a>(&self, pool: &'a [Row]) -> &'a [Row] {
        &pool[self.first_row as usize..][..self.row_count as usize]
    }
}

/// A spring and damper along one direction j, for one substep. With no gain it is [rigid](Self::rigid).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Spring {
    /// κ·x/h: the speed at which the spring alone would close its error x.
    pub bias: Long<FINE>,
    /// D₀ = h²k + hc: kg or kg·m².
    pub gain: Packed,
    /// κ = h²k/D₀.
    pub share: Q,
    /// Along j: the speed before the kick, the speed with gravity and the locks' demands added, and the damper's aim.
    pub before: Q<SPEED>,
    pub speed: Q<SPEED>,
    pub target: Q<SPEED>,
}

impl Spring {
    /// The slack of a hard limit that has no range.
    pub const ALWAYS_ON: Long<FINE> = Long::new(Wide(-Wide::<FINE>::LIMIT.0));

    /// One that holds the speed `target`, whatever that takes.
    pub const fn rigid(before: Q<SPEED>, speed: Q<SPEED>, target: Q<SPEED>) -> Self {
        Self { bias: Long::ZERO, gain: Packed::ZERO, share: Q::ZERO, before, speed, target }
    }

    #[inline(always)]
    pub fn is_rigid(&self) -> bool {
        self.gain.is_zero()
    }

    /// As a hard limit, which keeps its slack and its yielding where a spring has its bias and κ.
    pub fn as_limit(self, slack: Long<FINE>, yielding: Q<RATIO>) -> Self {
        Self { bias: slack, share: yielding.reinterpret(), ..self }
    }

    /// A hard limit is on if the joint would otherwise be slower than its target by more than this.
    #[inline(always)]
    pub fn slack(&self) -> Wide<FINE> {
        self.bias.get()
    }

    /// The least inverse mass that earlier rows can leave a hard limit, over its own.
    #[inline(always)]
    pub fn yielding(&self) -> Q<RATIO> {
        self.share.reinterpret()
    }
}

/// A free axis of a joint: a column of S, with its part of the factorisation.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Axis {
    /// γ.
    pub gamma: Long<FINE>,
    /// The speed along it, with gravity and the locks' demands added.
    pub speed: Q<SPEED>,
    /// The row that holds a linear drive along it, or none. Such rows are taken from the end of the joint's share of the
    /// pool, and only their spring, slot and bound are set.
    pub drive: u32,
    pub direction: V3,
    /// Its row of L, before the diagonal; the reciprocal of the diagonal; its row of V; its column of R.
    pub lower: [Q; 5],
    pub inverse_pivot: Real,
    pub released: V6<UNIT>,
    pub mobility: [Q; 6],
}

/// A limit, friction, damping, or a drive that is capped or lies across the free axes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    /// b, and the shortfall above which a limit is on or the cap of a drive, scaled so that |a| = 1.
    pub offset: Long<FINE>,
    pub threshold: Long<FINE>,
    pub spring: Spring,
    /// 1/|a| before scaling.
    pub inverse_length: Real,
    /// The gain in use.
    pub gain: Real,
    /// What its impulse is judged by. For most rows that is the gain when they are on and within their caps. For a row of
    /// the active set that is both pinned and a damper, it is the least share of its cap that it must give.
    pub reference: Packed,
    /// j. For a limit it points inward.
    pub direction: V3,
    pub slot: Slot,
    /// A limit is on its near side at 1 and on its far side at −1. Any other row then gives just its threshold, with that
    /// sign, whatever the joint does.
    pub sign: i8,
    /// The sign that the last solve showed a limit to need, or [`UNSOLVED`](Self::UNSOLVED). A capped row with a tie or a
    /// contact behind it has [`IN_ACTIVE_SET`](Self::IN_ACTIVE_SET), and with both [`IN_ROUGH_SET`](Self::IN_ROUGH_SET).
    pub sign_needed: i8,
    /// The largest impulse. For a limit, how much faster than its near side a far side lets it go: m/s or rad/s.
    pub bound: Packed,
    /// Of the last solve.
    pub impulse: Packed,
}

impl Row {
    pub const UNSOLVED: i8 = 2;
    pub const IN_ACTIVE_SET: i8 = 3;
    pub const IN_ROUGH_SET: i8 = 4;

    #[inline(always)]
    pub fn is_in_active_set(&self) -> bool {
        self.sign_needed >= Self::IN_ACTIVE_SET
    }

    #[inline(always)]
    pub fn cap(&self) -> Packed {
        if self.slot.is_limit() { Packed::NONE } else { self.bound }
    }
}
