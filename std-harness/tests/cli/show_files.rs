//! `sinew show import`: Bottango's exports against the Bernstein form of their curves, and tables as spreadsheets save them.

use super::props::PROP;
use super::shows::assert_alike;
use super::voice::SKULL;
use super::*;

/// The neck's servo is reversed. Two curves start together, and the jaw's next one comes after a gap.
const SETUP: &str = r"rSVPin,1,1200,1800,3000,1200\nrSVPin,9,2000,1000,3000,1500\nrECTrig,myMedia,255\n";
const CURVES: &str = r"sSY,sC,1,0,400,0,100,0,8192,-100,0;9,0,1000,4096,500,2000,2048,-250,0;\nsCT,myMedia,0\nsC,1,600,400,8192,100,0,0,-100,0\n";

fn json(setup: &str) -> String {
    let [setup, curves] = [setup, CURVES].map(|text| text.replace('\\', r"\\"));
    format!(
        r#"[{{ "Controller Name": "Default Driver", "Setup": {{ "Controller Setup Commands": "{setup}" }},
        "Animations": [{{ "Animation Name": "Wave", "Animation Commands": "{curves}", "Animation Loop Commands": "" }}] }}]"#
    )
}

/// The movement at `time`, of a curve with these control points.
fn bezier(times: [f64; 4], movements: [f64; 4], time: f64) -> f64 {
    let at = |[a, b, c, d]: [f64; 4], t: f64| {
        a * (1.0 - t).powi(3) + 3.0 * b * (1.0 - t).powi(2) * t + 3.0 * c * (1.0 - t) * t * t + d * t.powi(3)
    };
    let t = (1..30).fold(0.0, |t, bit| Some(t + 0.5_f64.powi(bit)).filter(|&t| at(times, t) <= time).unwrap_or(t));
    at(movements, t) / 8192.0
}

#[test]
fn each_of_bottangos_exports_plays_its_curves() {
    let (first, second) = CURVES.split_at(30);
    let code = format!(
        "const char SETUP_DATA_0[] PROGMEM = \"{SETUP}\";\nconst char *const SETUP_DATAARRAY[] PROGMEM = {{SETUP_DATA_0}};\n\
         // animation 0, \"Wave\"\nconst char ANIM_0_DATA0[] PROGMEM = \"{first}\";\nconst char ANIM_0_DATA1[] PROGMEM = \"{second}\";\n\
         const char ANIM_0_LOOP[] PROGMEM = \"sC,9,1000,90,2048,45,0,4096,-45,0\\n\";"
    );
    let older = format!(
        "const char SETUP_CHAR_STREAM[] PROGMEM = \"{SETUP}\";\nconst char STREAM_WAVE_CHAR_STREAM[] PROGMEM = \"{CURVES}\";"
    );
    let folder = Folder::with(&[("skull.toml", SKULL), ("a.json", &json(SETUP)), ("a.cpp", &code), ("a.h", &older)]);
    folder.write("pasted.cpp", code.replace("char ANIM_0_DATA1", "char\u{a0}ANIM_0_DATA1"));
    let times = (0..=50).map(|tick| f64::from(tick) * 20.0);
    let jaw = Vec::from_iter(times.clone().map(|time| match time < 600.0 {
        true => 1200.0 + 600.0 * bezier([0.0, 100.0, 300.0, 400.0], [0.0, 0.0, 8192.0, 8192.0], time),
        false => 1200.0 + 600.0 * bezier([600.0, 700.0, 900.0, 1000.0], [8192.0, 8192.0, 0.0, 0.0], time),
    }));
    let neck =
        times.map(|time| 2000.0 - 1000.0 * bezier([0.0, 500.0, 750.0, 1000.0], [4096.0, 6096.0, 2048.0, 2048.0], time));
    let neck = Vec::from_iter(neck);
    for (file, show) in [("a.json", "Wave"), ("a.cpp", "Wave"), ("pasted.cpp", "Wave"), ("a.h", "wave")] {
        let printed = folder.sinew(0, &format!("show import skull.toml {file} -o out.toml"));
        assert_has(&printed.out, &[&format!("show \"{show}\", 1.00 s")]);
        assert_has(&printed.err, &["trigger events"]);
        assert_alike(&folder.played("out.toml", show, "jaw.position"), &jaw, 1.1);
        assert_alike(&folder.played("out.toml", show, "neck.position"), &neck, 1.1);
    }
    assert_alike(&folder.played("skull.toml --servo-show a.json", "Wave", "jaw.position"), &jaw, 1.1);

    folder.write("moved.toml", SKULL.replace("pin = 9", "pin = 2"));
    assert_has(
        &folder.sinew(2, "show import moved.toml a.json -o out.toml").err,
        &["servo on pin 9", "--channel 9=NAME"],
    );
    folder.sinew(0, "show import moved.toml a.json --channel 9=neck --channel 1=none --name turn -o out.toml");
    assert_alike(&folder.played("out.toml", "turn", "neck.position"), &neck, 1.1);
    assert_alike(&folder.played("out.toml", "turn", "jaw.position"), &[1200.0; 51], 0.0);
    folder.write("cut.json", &json(SETUP)[..200]).write("bad.json", json(SETUP).replace("600,400", "600,x"));
    for file in ["cut.json", "bad.json"] {
        assert_has(&folder.sinew(2, &format!("show import skull.toml {file} -o out.toml")).err, &[file, "damaged"]);
    }
}

#[test]
fn a_table_is_the_same_show_however_it_was_saved() {
    let folder = Folder::with(&[("skull.toml", SKULL)]);
    let import = |table: &[u8]| {
        folder.write("wave.csv", table).sinew(0, "show import skull.toml wave.csv --fps 24 -o out.toml");
        folder.text("out.toml")
    };
    let clean = "time,mouth (deg),turn\n0,0,-0.25\n0.5,15,\n1.25,30,0.5\n";
    let wanted = import(clean.as_bytes());
    assert_has(
        &wanted,
        &["keys.mouth = [[0, 0], [0.5, 0.2618], [1.25, 0.5236]]\nkeys.turn = [[0, -0.25], [1.25, 0.5]]"],
    );
    let utf16 =
        Vec::from_iter(format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(import(&utf16), wanted);
    for table in [
        "sep=;\r\nMy show;;\r\n;;\r\nTime [s];Mouth °;TURN\r\n0;0;-0,25\r\n0,500;15;\r\n;;\r\n1,250;30;0,5\r\n",
        "Time (ms),jaw,neck (µs),notes\n0,\"1,200\",\"1,625\",start\n500,\"1,500\",,\n\"1,250\",\"1,800\",\"1,250\",bow at 2\n",
        ",time_ms,jaw,neck\n,0,1.200,1.625\n,500,1.500,\n,1.250,1.800,1.250\n",
        "time,mouth,turn\n[ms],deg,-\n0,0,-0.25\n500,15,\n1250,30,0.5\n",
        "time (ms),mouth [DEG],turn\nms,(deg),\n0,0,-0.25\n500,15,\n1250,30,0.5\n",
        "frame|mouth|turn\n0|0%|-25%\n12|50 %\n30|30 deg|50%\n",
        "t,mouth,turn\n0:00,0°,−0.25\n500 ms,15°,\n00:00:01.25,30°,5e-1\n",
    ] {
        assert_eq!(import(table.as_bytes()), wanted, "{table}");
    }
    assert_has(&import(b"time,turn\n0,off\n1,ON\n"), &["[[0, 0], [0.999, 0], [1, 1]]"]);
}

#[test]
fn a_table_that_could_be_misread_is_refused_with_its_cell() {
    let folder = Folder::with(&[("skull.toml", SKULL)]);
    for (table, parts) in [
        ("time,mouth\n0,0\n1,20\n", ["wave.csv:3:2", "(deg)"]),
        ("time,jaw\n0,90\n", ["wave.csv:2:2", "1200 to 1800"]),
        ("time,mouth\n0,0\n\n2,0.1\n1,0.2\n", ["wave.csv:5:1", "make the times rise"]),
        ("time,mouth\n0,#REF!\n", ["wave.csv:2:2", "is no value"]),
        ("time,eyes\n0,#ff0000\n", ["wave.csv:2:2", "is a colour"]),
        ("time,mouth\n0,0\n1,0,5\n", ["wave.csv:1:3", "no title"]),
        ("time,mouth\n1e9,0\n", ["wave.csv:2:1", "86,400 seconds"]),
        ("time,mouth,jaw\n0,0,1200\n", ["wave.csv:1:3", "as another does"]),
        ("frame,mouth\n0,0\n", ["wave.csv:1:1", "--fps"]),
        ("when,mouth\n0,0\n", ["wave.csv:1:1", "title one `time`"]),
        ("0,0\n1,1\n", ["wave.csv", "give it a header"]),
    ] {
        assert_has(
            &folder.write("wave.csv", table).sinew(2, "show import skull.toml wave.csv -o out.toml").err,
            &parts,
        );
    }
}

#[test]
fn a_number_that_a_slider_could_take_either_way_is_not_guessed() {
    let folder = Folder::with(&[(
        "lift.toml",
        "bones = [{ name = 'car' }]\nsliders = [{ name = 'height', range = [0, 2000] }]",
    )]);
    let import = |status, rows: &str| {
        folder.write("a.csv", format!("time;height\n{rows}")).sinew(status, "show import lift.toml a.csv -o -")
    };
    for cell in ["1,500", "1.500"] {
        assert_has(&import(2, &format!("0;0\n1;{cell}\n")).err, &["a.csv:3:2", "may be 1.5 or 1500"]);
    }
    for (rows, key) in
        [("0.5;1,500", "[0.5, 1500]"), ("0,5;1,500", "[0.5, 1.5]"), ("1;2,500", "[1, 2.5]"), ("1;1,5000", "[1, 1.5]")]
    {
        assert_has(&import(0, &format!("0;0\n{rows}\n")).out, &[key]);
    }
}

/// A second's ticks, with `on` from the first of these ticks until the second.
fn pulse(ticks: std::ops::Range<usize>, [off, on]: [f64; 2]) -> Vec<f64> {
    Vec::from_iter((0..=50).map(|tick| if ticks.contains(&tick) { on } else { off }))
}

#[test]
fn relays_lights_and_wheels_are_on_only_from_their_cell_and_off_is_a_stand() {
    let folder = Folder::with(&[("prop.toml", PROP)]);
    let events = "const char SETUP_DATA_0[] PROGMEM = \"rECOnOff,fog,0\\nrECOnOff,spin,0\\nrECC,glow,1,0\";\n\
        const char ANIM_0_DATA0[] PROGMEM = \"sCO,fog,500,1\\nsCO,spin,500,1\\nsCO,fog,800,0\\nsCO,spin,800,0\\n\
        sC,glow,500,0,8192,0,0,8192,0,0\\nsC,glow,800,0,0,0,0,0,0,0\";";
    for (file, text) in [
        ("words.csv", "time,fog,glow,spin\n0,,,\n0.5,on,on,on\n0.8,off,off,off\n"),
        ("numbers.csv", "time,fog,glow,spin\n0,0,,\n0.5,1,100%,1\n0.8,0,off,off\n"),
        ("events.cpp", events),
    ] {
        folder.write(file, text).sinew(0, &format!("show import prop.toml {file} --name cue -o out.toml"));
        for (output, ends) in [("fogger", [0.0, 100.0]), ("lamp", [0.0, 100.0]), ("wheel", [1500.0, 2000.0])] {
            assert_alike(&folder.played("out.toml", "cue", &format!("{output}.position")), &pulse(25..40, ends), 0.01);
        }
    }
}

#[test]
fn an_older_export_of_bottango_has_its_own_scale_and_may_start_before_0() {
    let folder = Folder::with(&[("skull.toml", SKULL)]);
    // A straight line from 700 to 200, which only the servo's start tells apart.
    for (home, full, start) in [(1620, 1000.0, 0), (1620, 1000.0, -77_298), (1251, 8192.0, 0), (1251, 8192.0, -300)] {
        let code = format!(
            "const char SETUP_CHAR_STREAM[] PROGMEM = \"rSVPin,1,1200,1800,3000,{home}\";\n\
             const char STREAM_A_CHAR_STREAM[] PROGMEM = \"sC,1,{start},1000,700,250,-125,200,-250,125\";"
        );
        let printed = folder.write("a.cpp", code).sinew(0, "show import skull.toml a.cpp -o out.toml");
        assert_eq!(printed.err.contains("0 to 1000"), full == 1000.0);
        let jaw = Vec::from_iter((1..=50).map(|tick| 1200.0 + 600.0 * (700.0 - 10.0 * f64::from(tick)) / full));
        assert_alike(&folder.played("out.toml", "a", "jaw.position")[1..], &jaw, 1.1);
    }
    folder.write("a.h", "namespace GeneratedCommandStreams\n{\n}");
    assert_has(&folder.sinew(2, "show import skull.toml a.h -o out.toml").err, &["give the .cpp"]);
}

#[test]
fn a_table_keeps_its_own_keys_and_lines_in_a_clip_of_another_interpolation() {
    for easing in ["step", "cyclic"] {
        let rig = format!("{SKULL}[[clips]]\nname = 'idle'\ninterpolation = '{easing}'\nkeys.mouth = 0\n");
        let folder = Folder::with(&[("skull.toml", &rig), ("ramp.csv", "time,turn\n0,0\n0.5,1\n1,0\n")]);
        folder.sinew(0, "show import skull.toml ramp.csv --name idle -o skull.toml");
        assert_has(&folder.text("skull.toml"), &["keys.turn = [[0, 0, \"linear\"], [0.5, 1, \"linear\"], [1, 0]]"]);
        let ramp = Vec::from_iter((0..=50).map(|tick| 1.0 - (f64::from(tick) / 25.0 - 1.0).abs()));
        assert_alike(&folder.played("skull.toml", "idle", "turn.value"), &ramp, 1e-4);
    }
}
