//! The narrow phase against a brute-force search for the best separating direction, and the broad phase against all pairs.

use super::convex::Convex;
use super::patch::{Patch, Reach};
use super::*;
use crate::geom::{Bounds, Quat, V3, Vec3, W3};
use crate::num::tests::{seeded, value};
use crate::num::{Fx, Q, Wide};
use proptest::prelude::*;
use std::vec::Vec;

type V = [f64; 3];

fn floats<const F: i32>(v: V3<F>) -> V {
    v.0.map(value)
}

fn words(v: V) -> Point {
    Vec3::from(v.map(Fx::from_num)).words()
}

fn dot(a: V, b: V) -> f64 {
    (0..3).map(|k| a[k] * b[k]).sum()
}

fn solid() -> impl Strategy<Value = Solid> {
    let turn = prop_oneof![3 => prop::array::uniform3(-2.0..2.0), 1 => Just([0.0; 3])];
    (0..3, prop::array::uniform3(-0.4..0.4), turn, prop::array::uniform3(0.05..0.4)).prop_map(
        |(kind, center, turn, size): (_, V, V, V)| Solid {
            form: if kind == 0 { Form::BOX } else { Form::ROUNDED },
            center: words(center),
            axes: Quat::from_rotation_vector(turn.map(Fx::from_num).into()).words().axes(),
            size: words([if kind == 1 { 0.0 } else { size[0] }, size[1], size[2]]),
        },
    )
}

/// How far the solid reaches along a unit direction.
fn support(solid: &Solid, n: V) -> f64 {
    let (size, along) = (floats(solid.size), solid.axes.0.map(|axis| dot(floats(axis), n).abs()));
    dot(floats(solid.center), n) + if solid.form == Form::BOX { dot(size, along) } else { size[0] * along[0] + size[1] }
}

fn gap_along(a: &Solid, b: &Solid, n: V) -> f64 {
    -support(b, n.map(|x| -x)) - support(a, n)
}

/// A lower bound on the signed distance: the best of many directions, each a small random step from the best so far.
fn searched_gap(a: &Solid, b: &Solid) -> f64 {
    let (mut best, mut seed) = (([1.0, 0.0, 0.0], f64::MIN), 1u64);
    for step in 0..1500 {
        let reach = if step < 300 { 100.0 } else { 0.5 * 0.993f64.powi(step - 300) };
        let n = best.0.map(|x: f64| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            x + reach * ((seed >> 40) as f64 / f64::from(1 << 23) - 1.0)
        });
        let n = n.map(|x| x / dot(n, n).sqrt());
        best = if gap_along(a, b, n) > best.1 { (n, gap_along(a, b, n)) } else { best };
    }
    best.1
}

/// The signed distance from a point to the solid's surface.
fn distance(solid: &Solid, point: Point) -> f64 {
    let (p, size) = (floats(solid.local(point)).map(f64::abs), floats(solid.size));
    let (core, radius) = if solid.form == Form::BOX { (size, 0.0) } else { ([size[0], 0.0, 0.0], size[1]) };
    let beyond: V = std::array::from_fn(|k| p[k] - core[k]);
    let outside = beyond.map(|x| x.max(0.0));
    dot(outside, outside).sqrt() + beyond.into_iter().fold(f64::MIN, f64::max).min(0.0) - radius
}

const SLOP: Length = Q::ratio(1, 4096);

fn at_rest(a: &Solid, b: &Solid, margin: f64) -> Patch {
    Patch::find(
        &Convex::new(*a, None),
        &Convex::new(*b, None),
        V3::ZERO,
        Reach { margin: words([margin; 3])[0], slop: SLOP, may_swerve: false },
    )
}

proptest! {
    #![proptest_config(seeded())]

    /// Each pair is slid along its best direction until it overlaps by about a millimetre, as a resting pair does.
    #[test]
    fn touching_pairs_give_their_true_depth_and_points_on_both_surfaces(a in solid(), mut b in solid()) {
        for _ in 0..6 {
            let patch = at_rest(&a, &b, 8.0);
            b.center -= V3::of(patch.normal, patch.separation + Q(1 << 14));
        }
        let patch = at_rest(&a, &b, 0.004);
        let proven = searched_gap(&a, &b).max(gap_along(&a, &b, floats(patch.normal)));
        prop_assert!(patch.count != 0);
        let gap = value(*patch.gaps[..patch.count].iter().min().unwrap());
        // The preference for faces and for pairs of points allows 1/128 of the smallest size.
        prop_assert!((gap - proven).abs() < 0.4 / 128.0, "{} against {}", gap, proven);
        for (&point, &gap) in patch.points.iter().zip(&patch.gaps).take(patch.count) {
            prop_assert!(distance(&a, point - V3::of(patch.normal, gap)).abs() < 5e-3 && distance(&b, point).abs() < 5e-3);
        }
    }

    #[test]
    fn deep_pairs_are_pushed_out_by_nearly_the_shortest_way(a in solid(), b in solid()) {
        let (patch, shortest) = (at_rest(&a, &b, 0.0), searched_gap(&a, &b));
        match patch.gaps[..patch.count].iter().min() {
            Some(&gap) => prop_assert!(value(gap) > 1.2 * shortest.min(0.0) - 0.01 && shortest < 1e-6),
            None => prop_assert!(patch.separation > -SLOP.twice() && shortest > -0.03),
        }
    }

    #[test]
    fn the_broad_phase_finds_each_overlapping_pair_once(
        spans in prop::collection::vec((prop::array::uniform3(-50..50i64), prop::array::uniform3(0..30i64)), 0..40),
        unit in 22..44u32,
    ) {
        let wide = |v: [i64; 3]| W3(v.map(|x| Wide(x << unit)));
        let boxes: Vec<_> = spans.iter().map(|&(center, half)| Bounds::around(wide(center), wide(half))).collect();
        let (mut keys, mut tree) = (std::vec![0; boxes.len()], std::vec![bytemuck::Zeroable::zeroed(); 2 * boxes.len().next_power_of_two()]);
        let mut found = Vec::new();
        broad::overlapping_pairs(&boxes, &mut keys, &mut tree, |i, k| found.push((i.min(k), i.max(k))));
        found.sort_unstable();
        let overlap = |&(i, k): &(usize, usize)| (0..3).all(|m| boxes[i].low[m] <= boxes[k].high[m] && boxes[k].low[m] <= boxes[i].high[m]);
        let all = (0..boxes.len()).flat_map(|i| (i + 1..boxes.len()).map(move |k| (i, k)));
        prop_assert_eq!(found, all.filter(overlap).collect::<Vec<_>>());
    }
}

#[test]
fn a_fast_near_miss_is_a_miss_and_a_fast_hit_has_the_normal_of_the_impact() {
    let ball =
        |center| Solid { form: Form::ROUNDED, center: words(center), axes: M3::IDENTITY, size: words([0.0, 0.1, 0.0]) };
    let sweep = words([1.0, 0.0, 0.0]);
    let closes = |offset: f64| {
        let patch = Patch::find(
            &Convex::new(ball([0.0; 3]), None),
            &Convex::new(ball([-0.5, offset, 0.0]), None),
            sweep,
            Reach { margin: Q(2 << 24), slop: SLOP, may_swerve: false },
        );
        (value(patch.gaps[0]) + value(patch.normal[0]) < 0.0).then(|| value(patch.normal[1]))
    };
    assert_eq!(closes(0.21), None);
    assert!((closes(0.1).unwrap() - 0.5).abs() < 1e-3);
}
