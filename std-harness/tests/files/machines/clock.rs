//! A clock whose Graham escapement works by contacts: light teeth 2 mm thick, which only turn, against a heavy pendulum.

use super::*;

/// m: of the teeth's tips.
const RADIUS: f64 = 0.04;

/// The wheel has 30 teeth, and the pendulum a period of 2 s. The weight gives the wheel 7.4 mN·m.
fn clock() -> String {
    let tooth = |tip: f64| prism(&[(RADIUS, tip), (0.85 * RADIUS, tip + 1.5), (0.85 * RADIUS, tip + 5.0)], 0.002);
    let teeth = Vec::from_iter((0..30).map(|index| tooth(137.5 - 12.0 * f64::from(index)))).join(", ");
    let [outer, inner] = [2.25_f64, -2.25].map(|degrees| RADIUS * (1.0 + degrees.to_radians()));
    let entry = prism(&[(outer, 224.25), (inner, 226.25), (inner, 218.0), (outer, 218.0)], 0.006);
    let exit = prism(&[(inner, 315.75), (outer, 313.75), (outer, 322.0), (inner, 322.0)], 0.006);
    let disc = |radius: f64, length: f64| {
        format!("cylinder = {{ radius = {radius}, length = {length} }}, rotation = [0, '90 deg', 0]")
    };
    let (bob, hub, pivot) = (disc(0.06, 0.02), disc(0.034, 0.002), RADIUS * 2_f64.sqrt());
    format!(
        "material.friction = 0.15
        joints = [
            {{ name = 'pivot', type = 'hinge', child = 'pendulum', axis = 'z', damping = 0.031 }},
            {{ name = 'escape', type = 'hinge', child = 'wheel', axis = '-z' }},
            {{ name = 'drop', type = 'slider', child = 'weight', axis = '-y' }},
        ]
        gears = [{{ leader = 'drop', follower = 'escape', ratio = 1000 }}]
        [[bodies]]
        name = 'pendulum'
        mass = 1
        position = [0, {pivot}, 0]
        angular_velocity = [0, 0, 0.157]
        linear_velocity = [0.156, 0, 0]
        shapes = [{{ {bob}, position = [0, -1, -0.03] }}, {entry}, {exit}]
        [[bodies]]
        name = 'wheel'
        mass = 0.02
        shapes = [{{ {hub} }}, {teeth}]
        [[bodies]]
        name = 'weight'
        mass = 0.755
        position = [0.2, 0, 0]
        inertia = 0.01"
    )
}

/// Degrees: the wheel's turn in each tick of 4 s.
fn steps(settings: &[&str]) -> Vec<f64> {
    let angles = follow(&clock(), settings, 240, |simulation| twist(simulation, "escape").to_degrees());
    angles.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn one_tooth_escapes_in_each_period_however_light_the_wheel() {
    for (mass, substeps) in [("2 g", 4), ("20 g", 4), ("200 g", 4), ("20 g", 1)] {
        let steps = steps(&[&format!("bodies.wheel.mass={mass}"), &format!("substeps={substeps}")]);
        // From one end of the swing, where the wheel is locked, to the same end.
        let turned: f64 = steps[30..150].iter().sum();
        assert!((turned - 12.0).abs() < 0.2, "a wheel of {mass} turns by {turned} degrees at {substeps} substeps");
    }
}

#[test]
fn a_stiff_wheel_is_nudged_and_never_flung() {
    for (mass, friction) in [("2 g", 0.008), ("20 g", 0.008), ("20 g", 0.08), ("200 g", 0.008)] {
        let steps = steps(&[&format!("bodies.wheel.mass={mass}"), &format!("joints.escape.friction={friction}")]);
        // A pallet's slope turns the wheel 2.25 times as far as the pendulum, which turns by at most 0.15° in a tick.
        let fastest = steps.iter().fold(0.0, |fastest, step| step.abs().max(fastest));
        assert!(
            (0.1..0.4).contains(&fastest),
            "a wheel of {mass} with {friction} N·m turns by {fastest} degrees in a tick"
        );
    }
}

#[test]
fn check_says_that_a_wheel_with_nothing_to_hold_it_runs_away() {
    let folder = Folder::with(&[("a.toml", &clock())]);
    assert!(!folder.sinew(0, "check a.toml").out.contains("saturated"));
    assert_has(&folder.sinew(0, "check a.toml --set contacts_max=0").out, &["flagged", "a speed saturated"]);
}
