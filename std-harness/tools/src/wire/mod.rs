//! A slider and a servo for each joint of a robot or each bone of a model. `docs/servos.md` gives the rules.

mod bones;
mod joints;

use std::f64::consts::{PI, TAU};

use sinew_asset::Asset;
use sinew_asset::rigging::{Amount, Control, NodeKind, Slider};
use sinew_asset::tidy::rounded;
use sinew_core::Rig;
use sinew_formats::Loaded;
use sinew_model::{Error, Notes, names, suggest};

pub use joints::holds_its_pose;
pub(crate) use joints::pivots;

/// How a kind of servo takes an angle.
#[derive(Clone, Copy)]
pub struct Horn {
    /// The position of its middle, and those in a radian.
    middle: f64,
    per_radian: f64,
    /// rad either way from its middle.
    reach: f64,
}

impl Horn {
    /// Half a turn from 600 to 2,400 µs.
    pub const PULSED: Self = Self { middle: 1500.0, per_radian: 1800.0 / PI, reach: PI / 2.0 };
    /// 4,096 counts to a turn, of which the last is the first again.
    pub const ON_BUS: Self = Self { middle: 2048.0, per_radian: 4096.0 / TAU, reach: PI * 2047.0 / 2048.0 };
}

/// One way in which a joint or a bone moves.
struct Freedom {
    /// The joint or the bone.
    part: String,
    /// The coordinate, as a signal spells it, and whether the part has no other that is wired.
    word: &'static str,
    is_only: bool,
    is_angular: bool,
    /// In rad or m. `None` is unlimited.
    range: Option<[f64; 2]>,
    start: f64,
    is_bone: bool,
}

/// What aims a joint or a bone.
#[derive(Clone, PartialEq)]
pub enum Driver {
    /// Nothing yet, so it needs a slider.
    New,
    /// A slider that the rig has, times this factor.
    Slider(String, f64),
    /// Other nodes, which a new wire would override.
    Nodes,
}

/// One servo, and what it is tied to.
pub struct Connection {
    /// The slider that it gets if its driver is new. Its output has this name and this range in any case.
    pub slider: Slider,
    pub driver: Driver,
    /// The joint or the bone.
    pub part: String,
    /// The signal that the slider is wired to, and the one that is then where the part is.
    pub target: String,
    pub pose: String,
    /// The control that its bone needs.
    pub control: Option<Control>,
    pub is_angular: bool,
    /// The servo's positions at the ends of the slider's range.
    pub positions: [f64; 2],
}

/// `picked` names joints or bones, alone or with a coordinate, and may have `*`. With none, all are wired that have no output.
pub fn plan(
    loaded: &Loaded,
    asset: &Asset,
    horn: Horn,
    picked: &[String],
    warnings: &mut Vec<String>,
) -> Result<Vec<Connection>, Error> {
    let (rig, mut notes) = (loaded.image.rig(), Notes::default());
    let mut freedoms = if rig.joint_count() > 0 {
        joints::freedoms(rig, asset)
    } else {
        let fix = "give a URDF, a model with a skeleton, or a rig file with `joints` or `bones`";
        let sources =
            loaded.sources().map_err(|_| loaded.error(format!("it has no joints or bones to wire; {fix}")))?;
        bones::freedoms(&sources.model, picked)
    };
    if let Some(name) = picked.iter().find(|name| !freedoms.iter().any(|freedom| freedom.is_named(name))) {
        let fix = suggest(name, freedoms.chunk_by(|a, b| a.part == b.part).map(|same| same[0].part.as_str()));
        return Err(loaded.error(format!("--joint {name} names nothing that a servo can move; {fix}")));
    }
    freedoms.retain(|freedom| picked.is_empty() || picked.iter().any(|name| freedom.is_named(name)));
    freedoms.retain(|freedom| !freedom.has_output(asset));
    let pivots = Vec::from_iter(pivots(rig, asset).into_iter().map(|id| rig.joint_name(id)));
    for freedom in freedoms.extract_if(.., |freedom| picked.is_empty() && pivots.contains(&freedom.part.as_str())) {
        notes.part(
            "joint",
            &freedom.part,
            "it has no drive, so its linkage is taken to move it; or name it with --joint",
        );
    }
    for freedom in freedoms.extract_if(.., |freedom| !freedom.is_angular && freedom.range.is_none()) {
        notes.part("joint", &freedom.part, "it slides with no limits, so it is left out; give it some");
    }
    if freedoms.is_empty() {
        return Err(loaded.error("nothing that moves lacks a servo, so there is nothing to wire; use the rig as it is"));
    }

    let wanted = Vec::from_iter(freedoms.iter().map(Freedom::name));
    let is_own = |slider: &str| {
        let is_driver = |freedom: &Freedom| matches!(freedom.driver(asset), Driver::Slider(name, _) if name == slider);
        freedoms.iter().any(|freedom| freedom.name() == slider && is_driver(freedom))
    };
    let names = names::unique(wanted.iter().map(String::as_str), &taken_names(rig, is_own));
    let connect = |(freedom, name): (Freedom, String)| freedom.connect(name, horn, asset, &mut notes);
    let connections = freedoms.into_iter().zip(names).map(connect).collect();
    warnings.extend(notes.into_warnings().map(|note| format!("{}: {note}", loaded.file)));
    Ok(connections)
}

/// Those that a new slider and its output may not have. An output may have that of its own slider.
fn taken_names(rig: Rig<'_>, is_own: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut names = vec!["time", "value", "pi"];
    names.extend(rig.outputs().map(|id| rig.output_name(id)));
    if let Some(model) = rig.model() {
        names.extend(model.sliders().map(|id| model.slider_name(id)).filter(|name| !is_own(name)));
        names.extend(model.morphs().map(|id| model.morph_name(id)));
    }
    names
}

/// Whether `name` is `pattern`, in which each `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = name.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    pieces
        .try_fold(rest, |rest, piece| rest.split_once(piece).map(|parts| parts.1))
        .is_some_and(|rest| rest.ends_with(last))
}

impl Freedom {
    fn name(&self) -> String {
        if self.is_only { self.part.clone() } else { format!("{}_{}", self.part, self.word) }
    }

    fn is_named(&self, pattern: &str) -> bool {
        matches(pattern.strip_suffix(&format!(".{}", self.word)).unwrap_or(pattern), &self.part)
    }

    /// The signals that set it and that read it.
    fn signals(&self) -> [String; 2] {
        let prefixes = if self.is_bone { ["", "pose_"] } else { ["target_", ""] };
        prefixes.map(|prefix| format!("{}.{prefix}{}", self.part, self.word))
    }

    fn has_output(&self, asset: &Asset) -> bool {
        let signals = self.signals();
        asset.hardware.outputs.iter().any(|output| signals.iter().any(|signal| asset.stands_for(output, signal)))
    }

    /// A wire sets a joint's target, so a second would override the first. One to a bone's control only adds.
    fn driver(&self, asset: &Asset) -> Driver {
        let [target, _] = self.signals();
        let is_aiming = |kind: &NodeKind| matches!(kind, NodeKind::Wire { to, .. } | NodeKind::Expression { to, .. } if *to == target);
        let nodes = Vec::from_iter(asset.rigging.nodes.iter().filter(|node| is_aiming(&node.kind)));
        if let [node] = nodes[..]
            && let NodeKind::Wire { from, factor, .. } = &node.kind
            && node.weight == Amount::default()
            && (*factor == 1.0 || *factor != 0.0 && !self.is_bone)
            && asset.rigging.sliders.iter().any(|slider| slider.name == *from)
        {
            return Driver::Slider(from.clone(), *factor);
        }
        if nodes.is_empty() || self.is_bone { Driver::New } else { Driver::Nodes }
    }

    fn connect(self, name: String, horn: Horn, asset: &Asset, notes: &mut Notes) -> Connection {
        let (range, positions) = if self.is_angular { self.turning(horn, notes) } else { self.sliding(horn, notes) };
        let rest = self.start.clamp(range[0], range[1]);
        let value = ((rest - 0.0_f64.clamp(range[0], range[1])).abs() > 1e-3).then_some(rounded(rest, 5));
        let [target, pose] = self.signals();
        let lacks_control = self.is_bone && asset.rigging.controls.iter().all(|control| control.bone != self.part);
        Connection {
            slider: Slider { name, range, value },
            driver: self.driver(asset),
            control: lacks_control.then(|| bones::control(&self.part, self.word)),
            part: self.part,
            target,
            pose,
            is_angular: self.is_angular,
            positions,
        }
    }

    /// The horn turns with the joint. Its middle is at 0 if that lets it cover the range.
    fn turning(&self, horn: Horn, notes: &mut Notes) -> ([f64; 2], [f64; 2]) {
        let [low, high] = self.range.unwrap_or([self.start - horn.reach, self.start + horn.reach]);
        let spare = (high - low) / 2.0 - horn.reach;
        let middle = match () {
            () if low.abs().max(high.abs()) <= horn.reach + 1e-3 => 0.0,
            () => {
                self.start.clamp(f64::midpoint(low, high) - spare.max(0.0), f64::midpoint(low, high) + spare.max(0.0))
            }
        };
        // Hundredths of a degree read well, and stay within the joint's limits.
        let hundredths =
            [low.max(middle - horn.reach), high.min(middle + horn.reach)].map(|end| end.to_degrees() * 100.0);
        let degrees = [(hundredths[0] - 0.1).ceil() / 100.0, (hundredths[1] + 0.1).floor() / 100.0];
        if spare > 1_f64.to_radians() {
            notes.part("joint", &self.part, "it turns further than its servo, and keeps to the range below");
        }
        let range = degrees.map(f64::to_radians);
        (range, range.map(|end| (horn.middle + (end - middle) * horn.per_radian).round()))
    }

    /// Nothing says how the horn is geared to the slide, so it is taken to make half a turn.
    fn sliding(&self, horn: Horn, notes: &mut Notes) -> ([f64; 2], [f64; 2]) {
        notes.part("joint", &self.part, "it slides, and is given half a turn of its servo; correct its table");
        let range = self.range.unwrap_or_default().map(|end| rounded(end, 5));
        (range, [-1.0, 1.0].map(|sign| (horn.middle + sign * PI / 2.0 * horn.per_radian).round()))
    }
}
