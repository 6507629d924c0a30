//! `sinew wire`, and the servo of a joint, against the straight line of a DC motor's torque and speed.

use std::f64::consts::TAU;

use serde_json::Value;

use super::shows::assert_alike;
use super::*;

/// A row of links of 20 g, each hinged to the base.
fn robot(joints: usize, effort: f64) -> String {
    let link = |k: usize| {
        format!(
            "<link name='l{k}'><inertial><origin xyz='0.05 0 0'/><mass value='0.02'/>\
             <inertia ixx='1e-5' iyy='1e-5' izz='1e-5' ixy='0' ixz='0' iyz='0'/></inertial></link>\
             <joint name='j{k}' type='revolute'><parent link='base'/><child link='l{k}'/><origin xyz='0 {k} 0'/>\
             <axis xyz='0 1 0'/><limit lower='-0.5' upper='1' effort='{effort}' velocity='6'/></joint>"
        )
    };
    format!("<robot name='row'><link name='base'/>{}</robot>", String::from_iter((0..joints).map(link)))
}

/// Where a mock board has its last channel, two seconds into a show that holds `slider` at `value`.
fn position(folder: &Folder, slider: &str, value: f64) -> f64 {
    folder.write("hold.csv", format!("time,{slider}\n0,{value}\n"));
    let options = "--servo-show hold.csv --set board.idle_show=hold --set board.start_interval=0";
    let printed = folder.sinew(0, &format!("board sim out.toml {options} --armed --seconds 2 --pulses log.csv"));
    assert!(!printed.err.contains("would not take it"), "{}", printed.err);
    let [channels, positions] = ["channel", "microseconds"].map(|name| column(&folder.text("log.csv"), name));
    let last = channels.iter().copied().fold(0.0, f64::max);
    positions[channels.iter().rposition(|channel| *channel == last).unwrap()]
}

#[test]
fn a_robot_is_wired_to_fit_a_pico_and_each_servo_turns_by_its_joints_angle() {
    let (pulsed, counted) = (1500.0 + 0.4 * 3600.0 / TAU, 2048.0 + 0.4 * 4096.0 / TAU);
    for (joints, effort, servos, pose, wanted) in [
        (3, 1.0, "pwm", "simulated joints", pulsed),
        // Too weak to hold its links out, which its servos must not copy.
        (3, 0.002, "feetech", "animated pose", counted),
        (20, 1.0, "pwm", "simulated joints", pulsed),
        (25, 1.0, "pca9685", "simulated joints", pulsed),
        (25, 1.0, "dynamixel --substeps 4", "animated pose", counted),
    ] {
        let folder = Folder::with(&[("row.urdf", &robot(joints, effort))]);
        let said = folder.sinew(0, &format!("wire row.urdf --servos {servos} -o out.toml")).out;
        assert_has(&said, &[&format!("{joints} servos, following the {pose} at 50 Hz"), "-29 to 57 deg"]);
        assert_has(&folder.sinew(0, "info out.toml").out, &["pico      fits", &format!("joints    {joints}")]);
        assert_alike(&[position(&folder, &format!("j{}", joints - 1), 0.4)], &[wanted], 5.0);
    }
}

#[test]
fn what_a_board_has_no_room_for_is_refused() {
    let folder = Folder::with(&[("row.urdf", &robot(33, 1.0))]);
    assert_has(&folder.sinew(2, "wire row.urdf --servos feetech -o out.toml").err, &["33 servos", "room for 32"]);
    let printed = folder.sinew(2, "wire row.urdf --servos pwm --joint j1* --joint j2* -o out.toml");
    assert_has(&printed.err, &["22 servos", "pins for 20", "--servos pca9685"]);
    assert_has(&folder.sinew(2, "wire row.urdf --servos pwm --joint k -o out.toml").err, &["--joint k"]);
    assert_eq!(folder.names(), ["row.urdf"]);
}

#[test]
fn a_rig_file_is_wired_in_place_beside_what_it_has() {
    let text = format!(
        "# An arm.\ntriggers = [{{ pin = 0, show = 'a' }}]\nsliders = ['elbow']\nclips = [{{ name = 'a', keys.elbow = 1 }}]{ARM}"
    );
    let folder = Folder::with(&[("out.toml", &text)]);
    assert_has(&folder.sinew(0, "wire out.toml --servos pwm --joint shoulder -o out.toml").out, &["shoulder  GP1"]);
    assert_has(&folder.sinew(0, "wire out.toml --servos pwm -o out.toml").out, &["1 servo,", "elbow_2  GP2"]);
    assert!(folder.text("out.toml").starts_with("# An arm.\ntriggers"));
    assert_alike(&[position(&folder, "elbow_2", -1.0)], &[1500.0 - 3600.0 / TAU], 1.0);
    assert_has(&folder.sinew(2, "wire out.toml --servos pwm -o out.toml").err, &["nothing to wire"]);
}

#[test]
fn a_joint_that_the_rig_aims_already_keeps_its_slider_and_its_shows() {
    for (node, angle) in [
        ("type = 'wire', from = 'lift'", 0.2),
        ("type = 'wire', from = 'lift', factor = -2", -0.4),
        ("type = 'expression', expression = 'lift + 0.1'", 0.3),
    ] {
        let text = format!(
            "sliders = ['lift']\nnodes = [{{ {node}, to = 'shoulder.target_twist' }}]\nclips = [{{ name = 'a', keys.lift = 0.2 }}]{ARM}"
        );
        let folder = Folder::with(&[("out.toml", &text)]);
        folder.sinew(0, "wire out.toml --servos pwm --joint shoulder -o out.toml");
        assert_has(&folder.text("out.toml"), &["sliders = ['lift']\n"]);
        assert_alike(&folder.played("out.toml", "a", "shoulder.target_twist")[50..], &[angle], 1e-4);
        assert_alike(&[position(&folder, "lift", 0.2)], &[1500.0 + angle * 3600.0 / TAU], 5.0);
    }
}

#[test]
fn a_robot_is_wired_for_the_board_that_it_names() {
    let folder = Folder::with(&[("row.urdf", &robot(18, 1.0))]);
    let printed = folder.sinew(0, "wire row.urdf --servos pwm --preset sg90 --set board.preset=servo2040 -o out.toml");
    assert_has(&printed.out, &["header 18", "servo2040 fits"]);
    let moved = "--joint j0 --preset sg90 --set board.pins.stop=0";
    assert_has(&folder.sinew(0, &format!("wire row.urdf --servos pwm {moved} -o out.toml")).out, &["j0      GP1"]);
}

#[test]
fn a_models_bone_is_wired_about_the_axis_that_its_clip_turns_it() {
    let bvh = "HIERARCHY ROOT base { OFFSET 0 0 0 CHANNELS 0 JOINT head { OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation \
               End Site { OFFSET 0 0.5 0 } } }\nMOTION\nFrames: 3\nFrame Time: 0.5\n0 0 0\n0 0 30\n0 0 60\n";
    let folder = Folder::with(&[("nod.bvh", bvh)]);
    assert_has(&folder.sinew(0, "wire nod.bvh --servos pwm -o out.toml").out, &["head    GP0    -45 to 60 deg"]);
    let turned = Vec::from_iter((0..=50).map(|tick| 1500.0 + 12.0 * f64::from(tick)));
    assert_alike(&folder.played("out.toml", "0", "head.position"), &turned, 0.5);
    assert_alike(&[position(&folder, "head", 0.5)], &[1500.0 + 1800.0 / TAU], 1.0);
    assert_has(
        &folder.sinew(0, "wire nod.bvh --servos pwm --joint head.rx --joint head.rz -o out.toml").out,
        &["head_rz  GP1"],
    );
}

/// A mass on a lever of 10 cm, which starts level.
fn lever(kg: f64, joint: &str, rest: &str) -> String {
    format!(
        "rate = 200\n{rest}\nbodies = [{{ name = 'arm', mass = {kg}, position = [0.1, 0, 0], shape.sphere.radius = 0.02 }}]\n\
         joints = [{{ name = 'lift', type = 'hinge', child = 'arm', anchor = [-0.1, 0, 0], axis = 'z', {joint} }}]"
    )
}

#[test]
fn a_servos_torque_falls_on_a_straight_line_to_its_no_load_speed() {
    // The figures of the data sheets, in N·m and rad/s. Dry friction is the load.
    let own = "{ stall_torque = '100 N*m', no_load_speed = '10 rpm' }";
    for (servo, stall, free) in
        [("'sg90'", 0.17652, TAU / 0.72), ("'xm540_w270'", 10.6, TAU / 2.0), (own, 100.0, TAU / 6.0)]
    {
        for share in [0.0, 0.25, 0.75, 1.1] {
            let joint = format!("servo = {servo}, friction = {}, target.angle = '50 rad'", share * stall);
            let folder = Folder::with(&[("lever.toml", &lever(0.05, &joint, "gravity = [0, 0, 0]"))]);
            folder.sinew(0, "run lever.toml --seconds 1 --csv run.csv");
            let angles = column(&folder.text("run.csv"), "lift.twist");
            assert_alike(&[2.0 * (angles[200] - angles[100])], &[free * f64::max(1.0 - share, 0.0)], 0.005 * free);
        }
    }
    for (joint, part) in [("servo = 'sg99'", "`sg90`"), ("servo.stall_torque = 1", "has no `no_load_speed`")] {
        let folder = Folder::with(&[("lever.toml", &lever(1.0, joint, ""))]);
        assert_has(&folder.sinew(2, "check lever.toml").err, &["lever.toml:4", part]);
    }
}

#[test]
fn check_gives_each_shows_load_margin_and_current() {
    let shows = "sliders = [{ name = 'aim', range = [-2, 2] }]\nnodes = [{ type = 'wire', from = 'aim', to = 'lift.target_twist' }]\n\
                 clips = [{ name = 'hold', keys.aim = [[0, 0], [1, 0]] }, { name = 'raise', interpolation = 'smooth', keys.aim = [[0, -0.6], [1, 0.6]] }]";
    let (stall, free, amps) = (1.5, 61.0 * TAU / 60.0, 1.4);
    let folder = Folder::with(&[("lever.toml", &lever(0.3, "servo = 'xl430_w250'", shows))]);
    let report: Value = serde_json::from_str(&folder.sinew(0, "check lever.toml --json").out).unwrap();
    let figure = |path: &str| report.pointer(&format!("/loads/{path}")).unwrap().as_f64().unwrap();
    let weight = 0.3 * 9.81 * 0.1;
    let held = ["peak", "mean", "margin"].map(|key| figure(&format!("0/servos/0/{key}")));
    assert_alike(&held, &[weight, weight, 1.0 - weight / stall], 0.002);
    assert_alike(
        &[figure("0/supply/peak"), figure("0/supply/allow")],
        &[amps * (0.1 + 0.9 * weight / stall), amps],
        0.002,
    );
    // It passes the level at 1.5 times its mean speed.
    assert_alike(&[figure("1/servos/0/margin")], &[1.0 - weight / stall - 1.8 / free], 0.01);
    assert_has(
        &folder.sinew(0, "check lever.toml").out,
        &["Loads in clip \"raise\"", "xl430_w250  0.294 N m", "allow 1.4 A"],
    );
    assert_has(&folder.sinew(0, "check lever.toml --set bodies.arm.mass=0.6").out, &["warning servo-heat"]);
    assert_has(&folder.sinew(1, "check lever.toml --set joints.lift.servo=sg90").out, &["fault servo-torque", " 0%"]);
}

#[test]
#[ignore = "needs the corpus"]
fn each_robot_of_the_corpus_is_wired_and_fits_a_pico() {
    let folder = Folder::with(&[]);
    for (name, joints) in [("so101", 6), ("open_duck_mini_v2", 16), ("phantomx", 18), ("inmoov", 28)] {
        for servos in ["pca9685", "feetech"] {
            let line = format!("wire {} --servos {servos} -o out.toml", corpus(&format!("urdf/{name}.urdf")).display());
            assert_has(&folder.sinew(0, &line).out, &[&format!(" {joints} servos")]);
            assert_has(&folder.sinew(0, "info out.toml").out, &["pico      fits"]);
        }
    }
}

#[test]
fn a_linkages_pivot_gets_no_servo_and_is_named_when_it_jams() {
    let page = include_str!("../../../docs/servos.md");
    let folder = Folder::with(&[("wag.toml", page.split("# wag.toml").nth(1).unwrap().split("```").next().unwrap())]);
    assert_has(&folder.sinew(0, "wire wag.toml --servos pwm -o wag.toml").out, &["1 servo,"]);
    assert!(!folder.sinew(0, "run wag.toml --sweep").err.contains("of the range"));
    let show = |keys: &str| {
        folder.write("show.toml", format!("{}\n[[clips]]\nname = 'a'\nkeys.wag = {keys}", folder.text("wag.toml")))
    };
    assert_has(&show("[[0, '45 deg'], [1, '45 deg']]").sinew(0, "check show.toml").out, &["0 faults"]);
    let jammed = show("[[0, 0], [2, '45 deg']]").sinew(1, "check show.toml --set joints.pivot.limit=0.2");
    assert_has(&jammed.out, &["joint \"pivot\" is on its limit"]);
    assert_has(&show("[[0, 0], [2, 15]]").sinew(0, "info show.toml").err, &["a key of wag is 15"]);
}

#[test]
fn check_finds_a_show_that_topples_a_figure() {
    let rig = r#"
        ground_height = 0
        bodies = [
            { name = "tower", mass = 1, position = [0, 0.15, 0], shape.box.size = [0.04, 0.3, 0.1] },
            { name = "arm", mass = 0.5, position = [0, 0.3, 0], shape.capsule = { radius = 0.01, to = [0, 0.3, 0] } },
        ]
        joints = [{ name = "lean", type = "hinge", parent = "tower", child = "arm", axis = "z", servo = "ds3218" }]
        sliders = [{ name = "lean", range = [-2, 2] }]
        nodes = [{ type = "wire", from = "lean", to = "lean.target_twist" }]
        clips = [{ name = "nod", keys.lean = [[0, 0], [3, 0.05]] }, { name = "bow", keys.lean = [[0, 0], [3, 1]] }]
    "#;
    let printed = Folder::with(&[("a.toml", rig)]).sinew(1, "check a.toml").out;
    assert_has(&printed, &["topples", "body \"tower\", clip \"bow\""]);
    assert!(!printed.contains("body \"tower\", clip \"nod\""), "{printed}");
}
