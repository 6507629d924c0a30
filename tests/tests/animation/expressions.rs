//! The expression language.

use crate::support::*;
use sinew_core::*;

/// Sets slider "out", which rests at 2 and lags by `lag`. "jaw open" rests at 3, and bone "thigh.l" has a control.
fn try_rig(text: &str, lag: f64) -> Result<RigImage, CompileError> {
    let bones = [BoneDef::new("thigh.l", None, Transform::IDENTITY)];
    let mut sliders = ["out", "jaw open"].map(|name| SliderDef::new(name, f(-1e6), f(1e6)));
    (sliders[0].rest, sliders[0].lag, sliders[1].rest) = (f(2.0), f(lag), f(3.0));
    let (nodes, controls) =
        ([NodeDef::new("", NodeKind::Expression(SliderId::new(0).into(), text))], [ControlDef::new(bone(0))]);
    let mut model = ModelDef::new(&bones);
    (model.sliders, model.nodes, model.controls) = (&sliders, &nodes, &controls);
    try_compile(model)
}

#[test]
fn expressions_give_what_f64_does() {
    let cases = [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("10 - 3 - 2", 5.0),
        ("-(1 + 2) * -2", 6.0),
        ("-7 % 3 + fract(-0.25) + floor(-0.25)", 1.75),
        ("value * 'jaw open' + time", 6.5),
        ("thigh.l.ry + \"thigh.l\".bend + thigh.l.pose_ry", 0.75),
        ("sin(30 deg) + cos(pi) + 5cm + 2.5e-1", -0.2),
        ("sqrt(2) * atan2(-3, -4)", 2.0_f64.sqrt() * (-3.0_f64).atan2(-4.0)),
        ("min(1, 2) + max(1, 2) + clamp(5, 0, 4) + abs(-8) + mix(1, 3, 0.25)", 16.5),
        ("smoothstep(0, 4, 1)", 0.15625),
        ("if(1 < 2 && !(2 <= 1) || 0, 7, 9) + (1 == 1) + (1 != 1) + (2 >= 3)", 8.0),
        ("1 / 0 + 1 % 0 + sqrt(-1)", 0.0),
        ("2e9 * 2e9", 1e6),
    ];
    for (text, want) in cases {
        let image = try_rig(text, 0.0).unwrap_or_else(|error| panic!("{text}: {error}"));
        let mut simulation = Simulation::new(image.rig());
        simulation.step(&set(0, 3, scale(Y, 0.25)));
        simulation.run(29);
        assert!((simulation.slider(0) - want).abs() < 1e-6, "{text} gave {}", simulation.slider(0));
    }
    assert_eq!(Simulation::new(try_rig("time", 0.25).unwrap().rig()).slider(0), -0.25);
}

#[test]
fn a_faulty_expression_is_refused_at_its_fault() {
    let (deep, long) = ("(".repeat(10_000), ["1"; 600].join("+"));
    let cases = [
        ("", 1),
        ("1 +", 4),
        ("1 2", 3),
        ("(1", 3),
        ("2 * é", 5),
        ("tan(1)", 1),
        ("min(1)", 6),
        ("sin(1, 2)", 6),
        ("1..2", 1),
        ("'out", 1),
        ("9e99", 1),
        (&deep, 33),
        (&long, 1026),
    ];
    for (text, want) in cases {
        assert!(
            matches!(try_rig(text, 0.0).unwrap_err().problem, Problem::Syntax { at, .. } if at == want),
            "{text}: {:?}",
            try_rig(text, 0.0)
        );
    }
}

#[test]
fn noise_is_smooth_even_and_lively() {
    let image = try_rig("noise(time - 100, 0.3, 7.6)", 0.0).unwrap();
    let mut simulation = Simulation::new(image.rig());
    let values: Vec<_> = (0..30_000).map(|_| (simulation.step(&[]), simulation.slider(0)).1).collect();
    let [mean, square] = [1, 2].map(|power| values.iter().map(|x| x.powi(power)).sum::<f64>() / 30_000.0);
    assert!(mean.abs() < 0.03 && (0.2..0.4).contains(&square.sqrt()), "mean {mean}, spread {}", square.sqrt());
    assert!(values.windows(3).all(|x| x[0].abs() <= 1.0 && (x[0] - 2.0 * x[1] + x[2]).abs() < 0.01));
}
