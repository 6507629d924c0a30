//! However people save a text file, it gives what the clean one does, or a message that names the cause.

use super::samples::*;
use super::*;

const NAME: &str = "Épaule gauche 左肩";

/// Each sample, and a name in it. [`NAME`] takes the place of that.
const RIGS: [(&str, &str, &str); 8] = [
    ("toml", TOML, "rail"),
    ("json", JSON, "hand"),
    ("urdf", URDF, "carriage"),
    ("prefab", PREFAB, "knob"),
    ("unity", SCENE, "post"),
    ("bvh", BVH, "forearm"),
    ("fbx", FBX, "rig:forearm"),
    ("gltf", GLTF, "forearm"),
];

fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        ("UTF-16 LE", utf16(&windows, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&windows, u16::to_be_bytes)),
        ("a mark and CRLF", windows.into()),
        ("CR", text.replace('\n', "\r").into()),
        ("blank lines", format!("\n{}", text.replace('\n', "\n\n")).into()),
        ("spaces at the ends of lines", text.replace('\n', "  \n").into()),
        ("no last line end", text.trim_end().into()),
    ]
}

fn has_part(loaded: &Loaded, name: &str) -> bool {
    let rig = loaded.image.rig();
    rig.find_body(name).is_some() || rig.model().is_some_and(|model| model.find_bone(name).is_some())
}

#[test]
fn every_rig_and_model_compiles_to_the_same_bytes_however_it_is_saved() {
    let folder = Folder::new();
    for (extension, sample, name) in RIGS {
        let (text, file) = (replaced(sample, name, NAME), format!("{NAME}.{extension}"));
        let clean = folder.load(&file, &text).unwrap();
        assert!(has_part(&clean, NAME), "{extension}");
        let mut forms = forms(&text);
        // YAML forbids tabs.
        forms.extend((!text.starts_with("%YAML")).then(|| ("tabs", text.replace("  ", "\t").into())));
        for (form, bytes) in forms {
            let saved = folder.load(&file, bytes).unwrap_or_else(|error| panic!("{form}: {error}"));
            assert!(saved.image.as_bytes() == clean.image.as_bytes(), "{extension}: {form}");
            assert_eq!(saved.warnings, clean.warnings, "{extension}: {form}");
        }
        let shouted = folder.load(&format!("{NAME}.{}", extension.to_uppercase()), &text).unwrap();
        assert_eq!(shouted.image.rig().hash(), clean.image.rig().hash(), "{extension}");
    }
}

#[test]
fn a_table_and_a_show_read_the_same_however_they_are_saved() {
    let folder = Folder::new();
    let model = folder.load("named.gltf", replaced(GLTF, "forearm", NAME)).unwrap();
    let table = replaced(WEIGHTS, "forearm", NAME);
    for text in [table.clone(), table.replace(',', ";").replace('.', ","), table.replace(',', "\t")] {
        for (form, bytes) in forms(&text) {
            let written = folder.weigh(&model, "poids 权重.CSV", bytes).unwrap().table().unwrap();
            assert!(written.starts_with(&table), "{form}: {written}");
        }
    }
    let clean = folder.load_show("wave.json", SERVO_SHOW).unwrap();
    for (form, bytes) in forms(SERVO_SHOW) {
        assert!(folder.load_show("wave.JSON", bytes).unwrap().image.as_bytes() == clean.image.as_bytes(), "{form}");
    }
}

#[test]
fn whole_numbers_may_have_a_point_or_not() {
    let folder = Folder::new();
    let indices = replaced(&replaced(GLTF, "[3]}", "[3.0]}"), "\"count\": 6,", "\"count\": 6.00,");
    let dotted = |text: &str| replaced(text, "forearm", "a\\\"1.0\\\"");
    for (file, clean, other) in [
        ("a.bvh", BVH.to_owned(), replaced(BVH, ".0", "")),
        ("a.json", JSON.to_owned(), replaced(JSON, "\"rate\": 50", "\"rate\": 50.0, \"substeps\": 4.0")),
        ("a.urdf", URDF.to_owned(), replaced(URDF, "\"1\"", "\"1.0\"")),
        ("a.prefab", PREFAB.to_owned(), replaced(PREFAB, "Motion: 1", "Motion: 1.0")),
        ("a.gltf", dotted(GLTF), dotted(&indices)),
    ] {
        let [clean, other] = [clean, other].map(|text| folder.load(file, text).unwrap());
        assert!(clean.image.as_bytes() == other.image.as_bytes(), "{file}");
    }
}

#[test]
fn a_decimal_comma_is_never_read_as_two_numbers() {
    for (file, text, parts) in [
        ("a.toml", arm("break_force = 2,5"), ["a.toml:10:", "2,5 has a comma", "decimal point"]),
        ("a.toml", arm("anchor = [0,5, 0, 0]"), ["a.toml:10:", "a list of 4", "3 numbers"]),
        ("a.json", replaced(JSON, "0.3", "0,3"), ["a.json:4:", "0,3 has a comma", "decimal point"]),
        ("a.urdf", replaced(URDF, "0 0.2 0", "0 0,2 0"), ["a.urdf:14:", "0 0,2 0", "a point for decimals"]),
        ("a.prefab", replaced(PREFAB, "2.5", "2,5"), ["a.prefab:23:", "2,5", "a point for decimals"]),
        ("a.bvh", replaced(BVH, "25.0", "25,0"), ["a.bvh:20:", "25,0", "decimal points"]),
        ("a.fbx", replaced(FBX, "0.5,0.5", "0,5,0,5"), ["a.fbx:78:", "4 numbers in place of 2", "with a point"]),
        ("a.fbx", replaced(FBX, "\",0,0,100", "\",0,5,0,100"), ["a.fbx:31:", "4 numbers in place of 3", "a point"]),
        ("a.gltf", replaced(GLTF, "n\": [0, 1, 0]", "n\": [0, 1,5, 0]"), ["a.gltf:8:", "nodes[0].translation", "mend"]),
    ] {
        assert_has(&refusal(file, text), &parts);
    }
}

#[test]
fn older_encodings_are_read_and_damaged_text_is_placed() {
    let with_name = |text: &str, name: &[u8]| Vec::from_iter(text.split("carriage").map(str::as_bytes)).join(name);
    let latin = loaded("a.urdf", with_name(URDF, b"\xC9paule"));
    assert!(has_part(&latin, "Épaule"));
    assert_has(&latin.warnings[0], &["windows-1252", "save it as UTF-8"]);
    let chinese = loaded("a.urdf", with_name(&replaced(URDF, "?>", " encoding='GB2312'?>"), b"\xD7\xF3\xBC\xE7"));
    assert!(has_part(&chinese, "左肩") && !chinese.warnings[0].contains("UTF-8"));
    assert_has(&refusal("a.urdf", with_name(&format!("\u{feff}{URDF}"), b"\xC9")), &["damaged on line 14"]);
    let stale = replaced(&replaced(URDF, "?>", " encoding='ISO-8859-1'?>"), "carriage", NAME);
    assert!(has_part(&loaded("a.urdf", stale), NAME));
    let unmarked = Vec::from_iter(URDF.encode_utf16().flat_map(u16::to_le_bytes));
    assert_has(&refusal("a.urdf", unmarked), &["not text", "save it as UTF-8"]);
}

#[test]
fn names_are_right_in_the_encodings_of_japan_china_and_russia() {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251};
    let folder = Folder::new();
    // The second byte of ソ is a backslash.
    let names = [
        (SHIFT_JIS, "左ひじ"),
        (SHIFT_JIS, "ソケット"),
        (GBK, "左前臂"),
        (GBK, "机械手臂"),
        (WINDOWS_1251, "Предплечье"),
    ];
    for (encoding, name) in names {
        for (extension, sample, old) in RIGS {
            let sample = sample.replace('²', "^2").replace('³', "^3").replace('°', " deg").replace('·', "*");
            let (text, file) = (replaced(&sample, old, name), format!("a.{extension}"));
            let saved = folder.load(&file, encoding.encode(&text).0).unwrap();
            assert!(has_part(&saved, name), "{name} in {extension}: {:?}", saved.warnings);
            assert_has(&saved.warnings.join("\n"), &[encoding.name()]);
        }
        let model = folder.load("named.gltf", replaced(GLTF, "forearm", name)).unwrap();
        let table = replaced(WEIGHTS, "forearm", name);
        assert!(folder.weigh(&model, "a.csv", encoding.encode(&table).0).unwrap().table().unwrap().starts_with(&table));
    }
}

#[test]
fn paths_may_have_spaces_accents_and_backslashes() {
    let folder = Folder::new();
    folder.write("mes modèles/手臂 1.GLTF", GLTF);
    let rig = folder.load("a.toml", r"model = 'mes modèles\手臂 1.GLTF'").unwrap();
    assert!(has_part(&rig, "forearm"));
    let world = folder.load("b.toml", r"kinds = [{ name = 'arm', capacity = 1, file = 'mes modèles\手臂 1.GLTF' }]");
    assert_eq!(world.unwrap().image.rig().kinds().len(), 1);
    assert_has(&refusal("a.toml", r#"model = "C:\models\arm.glb""#), &["a.toml:1:", "a path with /"]);
}

#[test]
fn a_code_block_of_markdown_is_named_in_every_format() {
    for (extension, text, ..) in RIGS {
        assert_has(&refusal(&format!("a.{extension}"), format!("```{extension}\n{text}```\n")), &["Markdown"]);
    }
}

#[test]
fn a_git_lfs_pointer_is_named_in_every_format() {
    for (extension, ..) in RIGS {
        assert_has(
            &refusal(&format!("a.{extension}"), "version https://git-lfs.github.com/spec/v1\n"),
            &["git lfs pull"],
        );
    }
}

#[test]
fn a_repeated_link_name_gives_both_places() {
    let text = replaced(URDF, "<link name=\"palm\">", "<link name=\"base\">");
    assert_has(&refusal("a.urdf", text), &["a.urdf:37:3: link \"base\"", "on line 8", "rename one"]);
}
