//! Each expression becomes a slider and a group of morphs.

use indexmap::IndexMap;
use serde_json::Value;
use sinew_asset::rigging::{ByName, ControlNode, MorphGroup, NodeKind, Rigging, Slider};
use sinew_model::names::unique;
use sinew_model::{Model, Notes};

use super::{CORE_0, CORE_1, Node, Vrm, index, items, name, tidy};

const MOUTH: Option<&str> = Some("overrideMouth");
const BLINK: Option<&str> = Some("overrideBlink");
const GAZE: Option<&str> = Some("overrideLookAt");

/// Each preset's name in VRM 1.0 and in 0.x, and the key by which other expressions override it.
const PRESETS: [(&str, Option<&str>, Option<&str>); 18] = [
    ("happy", Some("joy"), None),
    ("angry", Some("angry"), None),
    ("sad", Some("sorrow"), None),
    ("relaxed", Some("fun"), None),
    ("surprised", None, None),
    ("aa", Some("a"), MOUTH),
    ("ih", Some("i"), MOUTH),
    ("ou", Some("u"), MOUTH),
    ("ee", Some("e"), MOUTH),
    ("oh", Some("o"), MOUTH),
    ("blink", Some("blink"), BLINK),
    ("blinkLeft", Some("blink_l"), BLINK),
    ("blinkRight", Some("blink_r"), BLINK),
    ("lookUp", Some("lookup"), GAZE),
    ("lookDown", Some("lookdown"), GAZE),
    ("lookLeft", Some("lookleft"), GAZE),
    ("lookRight", Some("lookright"), GAZE),
    ("neutral", Some("neutral"), None),
];

const EXPRESSIONS_MAX: usize = 2048;
const WEIGHT_MAX: f64 = 1000.0;
const MATERIAL_KEYS: [&str; 3] = ["materialColorBinds", "textureTransformBinds", "materialValues"];

struct Expression<'a> {
    name: String,
    /// The key by which others override it.
    overridden_by: Option<&'static str>,
    entry: &'a Value,
}

impl<'a> Expression<'a> {
    fn custom(given: Option<&str>, entry: &'a Value) -> Self {
        Self { name: given.and_then(name).unwrap_or_else(|| "expression".to_owned()), overridden_by: None, entry }
    }
}

/// The presets, and then the others.
fn of_version_1(expressions: &Value) -> Vec<Expression<'_>> {
    let presets = PRESETS.iter().filter_map(|&(name, _, overridden_by)| {
        Some(Expression { name: name.to_owned(), overridden_by, entry: expressions["preset"].get(name)? })
    });
    let entries = |key: &str| expressions[key].as_object().into_iter().flatten();
    let unknown = entries("preset").filter(|(name, _)| PRESETS.iter().all(|preset| preset.0 != *name));
    let custom = unknown.chain(entries("custom")).map(|(name, entry)| Expression::custom(Some(name), entry));
    presets.chain(custom).filter(|expression| expression.entry.is_object()).collect()
}

fn of_version_0(groups: &[Value]) -> Vec<Expression<'_>> {
    let preset_of = |entry: &Value| {
        let given = entry["presetName"].as_str()?;
        PRESETS.iter().position(|preset| preset.1.is_some_and(|old| old.eq_ignore_ascii_case(given)))
    };
    let mut groups = Vec::from_iter(groups.iter().filter(|entry| entry.is_object()));
    groups.sort_by_key(|entry| preset_of(entry).unwrap_or(PRESETS.len()));
    let expression = |entry| match preset_of(entry) {
        Some(preset) => Expression { name: PRESETS[preset].0.to_owned(), overridden_by: None, entry },
        None => Expression::custom(entry["name"].as_str(), entry),
    };
    groups.into_iter().map(expression).collect()
}

pub(super) fn add(vrm: &Vrm, model: &Model, rigging: &mut Rigging, notes: &mut Notes) {
    let mut expressions = match vrm.extensions.get(CORE_1) {
        Some(core) => of_version_1(&core["expressions"]),
        None => of_version_0(items(&vrm.extensions[CORE_0]["blendShapeMaster"]["blendShapeGroups"])),
    };
    if expressions.len() > EXPRESSIONS_MAX {
        notes.file(format!("of its {} expressions, only the first {EXPRESSIONS_MAX} were read", expressions.len()));
        expressions.truncate(EXPRESSIONS_MAX);
    }
    let names = unique(expressions.iter().map(|own| own.name.as_str()), &Slider::RESERVED);
    for (expression, name) in expressions.iter().zip(&names) {
        let entry = expression.entry;
        // An override of an expression's own kind does not count.
        let overridden = |how: &str| {
            let is_overridden = |other: &Expression<'_>| {
                other.overridden_by != expression.overridden_by
                    && other.overridden_by.is_some_and(|key| entry[key] == how)
            };
            expressions.iter().zip(&names).filter(|other| is_overridden(other.0)).map(|other| other.1.clone()).collect()
        };
        if MATERIAL_KEYS.iter().any(|&key| !items(&entry[key]).is_empty()) {
            notes.part("expression", name, "changes of colours and textures are not read");
        }
        rigging.sliders.push(Slider { name: name.clone(), ..Slider::default() });
        rigging.nodes.push(ControlNode::new(NodeKind::MorphGroup(MorphGroup {
            slider: name.clone(),
            morphs: morphs(vrm, model, entry, name, notes),
            is_binary: entry["isBinary"] == true,
            blocks: overridden("block"),
            fades: overridden("blend"),
        })));
    }
}

/// A bind of VRM 1.0 names a node. One of 0.x names a mesh, and has its weight in percent.
fn morphs(vrm: &Vrm, model: &Model, entry: &Value, name: &str, notes: &mut Notes) -> ByName<f64> {
    let users = |mesh: usize| vrm.nodes.iter().filter(move |node| node.mesh == Some(mesh));
    let of_nodes =
        items(&entry["morphTargetBinds"]).iter().map(|bind| (bind, Vec::from_iter(vrm.node(&bind["node"])), 1.0));
    let of_meshes = items(&entry["binds"])
        .iter()
        .map(|bind| (bind, index(&bind["mesh"]).into_iter().flat_map(users).collect(), 100.0));
    let mut weights = IndexMap::<usize, f64>::new();
    for (bind, nodes, whole) in of_nodes.chain(of_meshes) {
        let morph = |node: &Node| node.morphs.clone().nth(index(&bind["index"])?);
        let morphs = Vec::from_iter(nodes.into_iter().filter_map(morph));
        if morphs.is_empty() {
            notes.part("expression", name, "a bind to a morph that the model lacks was left out");
        }
        for morph in morphs {
            *weights.entry(morph).or_default() += bind["weight"].as_f64().unwrap_or(whole) / whole;
        }
    }
    let named = |(morph, weight): (usize, f64)| {
        (model.morphs[morph].name.clone(), tidy(weight, -WEIGHT_MAX..=WEIGHT_MAX, notes))
    };
    ByName(weights.into_iter().map(named).collect())
}
