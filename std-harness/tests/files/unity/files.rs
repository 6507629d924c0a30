//! However a file was saved or damaged, it is read rightly or refused with the place and the fix.

use super::*;

fn door() -> String {
    let script = ("MonoBehaviour", "anything: [ 'that a script saves");
    let hinge = ("HingeJoint", "m_UseLimits: 1; m_Limits: {min: -90, max: 90}");
    let parts = [("Rigidbody", "m_Mass: 2.5"), BALL, hinge, script, ("WheelCollider", "")];
    PREAMBLE.to_owned() + &object(10, "m_Name: door; m_IsActive: 0", "m_LocalPosition: {x: 1.5, y: 0, z: 0}", &parts)
}

#[test]
fn what_was_left_out_is_reported() {
    assert_has(&loaded("a.prefab", door()).warnings.join("\n"), &["1 WheelCollider", "1 MonoBehaviour"]);
}

#[test]
fn line_ends_encodings_and_hexadecimal_floats_change_nothing() {
    let plain = loaded("a.prefab", door());
    let utf16: Vec<u8> = format!("\u{feff}{}", door()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [door().replace('\n', "\r\n").into_bytes(), utf16, door().replace("2.5", "0x40200000(2.5)").into()] {
        assert!(loaded("a.prefab", bytes).image.as_bytes() == plain.image.as_bytes());
    }
}

#[test]
fn faults_are_placed_and_explained() {
    for (from, to, place, fix) in [
        ("m_Mass: 2.5", "m_Mass: 2,5", "14:11: Rigidbody: m_Mass", "a point for decimals"),
        ("m_Mass: 2.5", "m_Mass: NaN", "14:11: ", "write a number"),
        ("x: 1.5", "x: 1,5", "10:", "a comma splits"),
        ("x: 1.5", "x: 1e7", "11:1: body \"door\": position", ";"),
        ("max: 90}", "max: 90", "2", "not valid YAML"),
        ("&12", "12", "11:1: ", "--- !u!CLASS &ID"),
        ("  m_Mass", "<<<<<<< HEAD\n  m_Mass", "14:1: ", "merge conflict"),
        ("  m_LocalPosition", "  m_Father: {fileID: 11}\n  m_LocalPosition", "10:", "leads to no root"),
        ("!u!54", "!u!50", " there is no active Rigidbody", "add one"),
    ] {
        assert_has(&refusal("a.prefab", door().replacen(from, to, 1)), &[&format!("a.prefab:{place}"), fix]);
    }
}

#[test]
fn files_that_are_not_unitys_text_say_what_to_do() {
    assert_has(&refusal("a.unity", b"\0\0\x01\x9c\0\0\x10\0\0\0\0\x112019.4.1f1\0"), &["binary", "Force Text"]);
    assert_has(&refusal("a.prefab", "version https://git-lfs.github.com/spec/v1\n"), &["git lfs pull"]);
    assert_has(&refusal("a.prefab", ""), &["no Unity objects"]);
}

#[test]
fn no_cut_or_extreme_value_panics() {
    let text = door();
    for end in 0..text.len() {
        let _ = try_load("a.prefab", &text[..end], &LoadOptions::default());
    }
    for extreme in ["0", "-Infinity", "Infinity", "1e-300"] {
        let scale = format!("m_LocalScale: {{x: {extreme}, y: {extreme}, z: 1}}\n  m_LocalPosition");
        for (from, to) in [("2.5", extreme), ("0.5", extreme), ("-90", extreme), ("m_LocalPosition", &scale)] {
            let _ = try_load("a.prefab", text.replacen(from, to, 1), &LoadOptions::default());
        }
    }
}
