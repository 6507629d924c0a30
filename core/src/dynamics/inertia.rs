//! A subtree's inertia H and residual impulse g at its joint point, and the units that keep H below 1.
//!
//! Units are chosen afresh in every solve, from what the children actually pass on. So precision does not fall with the
//! length of a chain, and neither sliding nor breaking needs a bound fixed in advance.

use crate::geom::{M3, V3, V6, W3, W6};
use crate::num::{Q, Real, Wide};
use crate::rig::records::BodyRecord;
use crate::state::records::BodyState;
use crate::state::scratch::{Inertia, Link, Units};

/// Added to H's diagonal, and the least that a pivot can be: it outweighs all rounding.
pub const FLOOR: Q = Q(16);
/// The length unit lies between about 1 mm and 4 m, so that a spin in link units fits a word.
const LENGTH_MIN: i32 = -10;
const LENGTH_MAX: i32 = 2;

impl Units {
    /// A spin as the speed at the length unit.
    #[inline(always)]
    pub fn velocity(self, velocity: V6) -> V6 {
        let angular = if self.length <= 0 {
            velocity.angular.map(|x| x.shrink(self.length.unsigned_abs() & 15))
        } else {
            velocity.angular.widen(self.length as u32).saturate()
        };
        V6 { angular, linear: velocity.linear }
    }

    /// The exponent of the length unit for an angular quantity, and 0 for a linear one.
    #[inline(always)]
    pub fn arm(self, linear: bool) -> i32 {
        if linear { 0 } else { self.length }
    }

    /// The exponent of the unit of impulse.
    #[inline(always)]
    pub fn impulse(self, linear: bool) -> i32 {
        2 * self.mass + self.arm(linear)
    }

    /// The exponent of the unit of mass, or of inertia.
    #[inline(always)]
    pub fn inertia(self, linear: bool) -> i32 {
        2 * (self.mass + self.arm(linear))
    }
}

/// The least e with 4^e ≥ `value`.
#[inline(always)]
fn power_of_four(value: Real) -> i32 {
    (value.magnitude().clamp(-200, 200) + 1) >> 1
}

/// The links that hang from `link`.
#[inline(always)]
fn children<'a>(links: &'a [Link], link: &Link) -> impl Iterator<Item = &'a Link> {
    core::iter::successors(links.get(link.first_child as usize), |child| links.get(child.next_sibling as usize))
}

/// A link before its own joint has had any say.
pub struct Subtree {
    pub units: Units,
    pub mass: Real,
    pub inertia: Inertia,
    pub residual: W6,
}

impl Subtree {
    /// The body, plus what each child passes on.
    #[inline(always)]
    pub fn gather(record: &BodyRecord, body: &BodyState, link: &Link, links: &[Link]) -> Self {
        let stiffening = body.stiffening.get();
        let moments = record.moments.map(|moment| moment.get().larger(stiffening));
        let (units, mass) = choose_units(record, moments[2], link, links);
        let inertia = Inertia::of_body(record, moments, link, units);
        let mut subtree = Self { units, mass, inertia, residual: W6::ZERO };
        if stiffening.exceeds(record.moments[0].get()) {
            subtree.accrete(record, body, link);
        }
        let [torque, force] = link.pushes.next;
        if !(torque.is_zero() && force.is_zero()) {
            subtree.residual.angular -=
                (torque + force.moment(-link.emitted.lever_child)).to_wide(40 - units.impulse(false));
            subtree.residual.linear -= force.to_wide(40 - units.impulse(true));
        }
        for child in children(links, link) {
            subtree.absorb(child);
        }
        subtree
    }

    /// Inertia that geometric stiffness adds arrives at rest. Otherwise it would bring energy with it.
    fn accrete(&mut self, record: &BodyRecord, body: &BodyState, link: &Link) {
        for (axis, moment) in link.axes.0.into_iter().zip(record.moments) {
            let had = moment.get().larger(body.stiffening_before.get());
            if body.stiffening.get().exceeds(had) {
                let added = (body.stiffening.get() - had).shift(-12 - self.units.impulse(false));
                self.residual.angular += W3::of(axis, axis.dot(body.velocity.angular).times(added));
            }
        }
    }

    /// Moves a child's H′ and g′ to this joint point and into these units.
    //   σ = √(child's mass unit/ours);   ρ = √(child's inertia unit/ours);   D = [σ·offset/length unit]×
    //   X = [ρ D; 0 σ];   H += X·H′·Xᵀ;   g += σ·X·g′
    #[inline(always)]
    fn absorb(&mut self, child: &Link) {
        let sigma = (self.units.mass - child.units.mass) as u32;
        let rho = (self.units.mass + self.units.length - child.units.mass - child.units.length) as u32;
        let d = child.offset.times_within(Real::power_of_two(5 - sigma as i32 - self.units.length));
        let (sum, part) = (&mut self.inertia, &child.inertia);

        let [by_rho, by_rho_squared, by_sigma, by_sigma_squared] = [rho, 2 * rho, sigma, 2 * sigma].map(|bits| {
            let (bits, half) = (bits.min(30), (1 << bits.min(30)) >> 1);
            move |x: Q| Q(x.0.wrapping_add(half) >> bits)
        });
        // B = ρ·mixed, and then B + D·linear, column by column.
        let scaled = M3(part.mixed.0.map(|row| row.map(by_rho)));
        let levered = M3([0, 1, 2].map(|k| d.cross(part.linear.0[k]).round(30)));
        let moved = M3([0, 1, 2].map(|i| scaled.0[i] + levered.column(i)));
        for i in 0..3 {
            sum.mixed.0[i] += moved.0[i].map(by_sigma);
            for k in 0..=i {
                let turned = (cross_part(d, scaled.0[k], i) + cross_part(d, moved.0[i], k)).round(30);
                sum.angular.add_mirrored(i, k, by_rho_squared(part.angular.0[i][k]) + turned);
                sum.linear.add_mirrored(i, k, by_sigma_squared(part.linear.0[i][k]));
            }
        }
        let (torque, force) = (child.residual.angular, child.residual.linear);
        self.residual.angular += (torque.lower(rho) + force.moment(d)).lower(sigma);
        self.residual.linear += force.lower(2 * sigma);
    }
}

/// Component `i` of a × b.
#[inline(always)]
fn cross_part(a: V3, b: V3, i: usize) -> Wide {
    a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]
}

/// The units, and the subtree's mass.
//   inertia ≤ own moment + m·|lever|² + Σ 2·(trace of the child's angular block + its mass·|offset|²)
// No unit is finer than a child's, whose rounding would otherwise outgrow the floor.
#[inline(always)]
fn choose_units(record: &BodyRecord, moment_max: Real, link: &Link, links: &[Link]) -> (Units, Real) {
    let (mut mass, lever) = (record.mass.get(), link.emitted.lever_child);
    let mut inertia = moment_max + mass * lever.dot(lever).to_real(50);
    let (mut mass_unit, mut inertia_unit) = (-200, -200);
    for child in children(links, link) {
        let trace = (0..3).fold(Wide::ZERO, |sum, k| sum + child.inertia.angular.0[k][k].widen(0)).max(Wide::ZERO);
        let levered = child.mass.larger(Real::power_of_two(2 * child.units.mass - 2));
        inertia +=
            trace.to_real(29 - child.units.inertia(false)) + levered * child.offset.dot(child.offset).to_real(49);
        mass += child.mass;
        mass_unit = mass_unit.max(child.units.mass);
        inertia_unit = inertia_unit.max(child.units.mass + child.units.length);
    }
    let inertia_unit = inertia_unit.max(power_of_four(inertia));
    let mass_unit = mass_unit.max(power_of_four(mass)).max(inertia_unit - LENGTH_MAX);
    (Units { mass: mass_unit, length: (inertia_unit - mass_unit).max(LENGTH_MIN) }, mass)
}

impl M3 {
    /// Adds to entry (i, k) and copies it to (k, i): rounding the two apart would grow from link to link.
    #[inline(always)]
    fn add_mirrored(&mut self, i: usize, k: usize, value: Q) {
        self.0[i][k] += value;
        self.0[k][i] = self.0[i][k];
    }
}

impl Inertia {
    /// One body, with its centre of mass at c from the joint point, its moments rising and its axes r.
    //   s = √m·c;   angular = I₀ + Σ (I_k − I₀)·r_k·r_kᵀ + |s|² − s·sᵀ;   mixed = √m·[s]×;   linear = m
    #[inline(always)]
    fn of_body(record: &BodyRecord, moments: [Real; 3], link: &Link, units: Units) -> Self {
        let root = record.root_of_mass.get().shift(-units.mass);
        let s = (-link.emitted.lever_child).times_within(root.shift(5 - units.length));
        let (root, moments) = (root.to_word(30), moments.map(|moment| moment.to_word(30 - units.inertia(false))));
        let [_, middle, largest] = link.axes.0;
        let extra = [middle.scale(moments[1] - moments[0]), largest.scale(moments[2] - moments[0])];
        let diagonal = (moments[0] + FLOOR).widen(30) + s.dot(s);
        let mut angular = M3::default();
        for i in 0..3 {
            for k in 0..=i {
                let entry = extra[0][i] * middle[k] + extra[1][i] * largest[k] - s[i] * s[k];
                angular.add_mirrored(i, k, if i == k { entry + diagonal } else { entry }.round(30));
            }
        }
        let ([x, y, z], m, o) = (s.scale(root).0, root.scale(root) + FLOOR, Q::ZERO);
        Self {
            angular,
            mixed: M3([V3([o, -z, y]), V3([z, o, -x]), V3([-y, x, o])]),
            linear: M3([V3([m, o, o]), V3([o, m, o]), V3([o, o, m])]),
        }
    }

    /// H·v for a vector that is all linear or all angular.
    #[inline(always)]
    pub fn times_part(&self, v: V3, linear: bool) -> W6 {
        if linear {
            W6 { angular: self.mixed.project(v), linear: self.linear.project(v) }
        } else {
            W6 { angular: self.angular.project(v), linear: self.mixed.combine(v) }
        }
    }

    /// The impulse H·v for a velocity in link units: Q40.
    #[inline(always)]
    pub fn impulse(&self, v: V6) -> W6 {
        let mut sum = self.times_part(v.linear, true);
        if !v.angular.is_zero() {
            sum = sum + self.times_part(v.angular, false);
        }
        W6 { angular: sum.angular.drop_bits(12), linear: sum.linear.drop_bits(12) }
    }

    /// H −= Wᵀ·W.
    #[inline(always)]
    pub fn yield_to(&mut self, w: &[V6]) {
        let product = |left: bool, i: usize, right: bool, k: usize| {
            -w.iter().fold(Wide::ZERO, |sum, row| sum + row.part(left)[i] * row.part(right)[k]).round(30)
        };
        for i in 0..3 {
            self.mixed.0[i] += V3::from_fn(|k| product(false, i, true, k));
            for k in 0..=i {
                self.angular.add_mirrored(i, k, product(false, i, false, k));
                self.linear.add_mirrored(i, k, product(true, i, true, k));
            }
        }
    }
}
