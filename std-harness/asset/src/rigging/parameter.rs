//! Sliders, controls and lags, and the keys of sliders and controls.

use bumpalo::Bump;
use sinew_core::{
    BoneId, ControlDef, EulerOrder, Fx, Interpolation, ModelDef, Parameter, RigDef, Signal, SliderDef, TrackDef,
};
use sinew_model::suggest;

use super::clip::ParameterKeys;
use super::shapes::morph_groups;
use super::{Built, Rigging, each};
use crate::prelude::*;

keys! {
    pub struct Slider by name {
        /// What signals and events call it. A name alone will do for the table.
        name [required, short]: String;
        /// Its least and its most.
        range: [f64; 2] = [0.0, 1.0], Kind::Any;
        /// At rest.
        value [engine_name("rest"), otherwise("nearest to 0")]: Option<f64>, Kind::Any;
    }
}

keys! {
    pub struct Control by bone => ControlDef {
        /// The bone that it moves. A name alone will do for the table.
        bone [required, short]: String;
        /// The order of its turns about fixed axes: `"xyz"` is X first.
        order: EulerOrder, ORDERS => order;
        /// For a root bone that stays put while the model moves.
        in_world: bool => in_world;
        /// In the order of [`Control::COORDINATES`]. `None` is free.
        ranges [no_key]: [Option<[f64; 2]>; 6];
        + |keys| range_keys(&Control::COORDINATES, ranges, keys);
    }
}

impl Slider {
    /// The names that mean something else in an expression.
    pub const RESERVED: [&str; 3] = ["time", "value", "pi"];
}

impl Control {
    pub const COORDINATES: [&str; 6] = ["x", "y", "z", "rx", "ry", "rz"];
}

pub const ORDERS: Words<EulerOrder> = Words(&[
    ("xyz", EulerOrder::Xyz),
    ("yzx", EulerOrder::Yzx),
    ("zxy", EulerOrder::Zxy),
    ("xzy", EulerOrder::Xzy),
    ("yxz", EulerOrder::Yxz),
    ("zyx", EulerOrder::Zyx),
]);

/// A key for each of these coordinates.
pub fn range_keys(names: &[&'static str], ranges: &mut [Option<[f64; 2]>], keys: &mut Visit<'_>) {
    for (name, range) in names.iter().zip(ranges) {
        keys.add(key(name, "The range of this coordinate.").otherwise("free"), range, kind_of_coordinate(name));
    }
}

fn kind_of_coordinate(word: &str) -> Kind {
    match word {
        "x" | "y" | "z" | "position" => Kind::Length,
        "rx" | "ry" | "rz" | "rotation" => Kind::BoneAngle,
        _ => Kind::Any,
    }
}

/// What the values of a parameter or a channel measure, which follows from the end of its name.
pub fn kind_of(name: &str) -> Kind {
    kind_of_coordinate(name.rsplit_once('.').unwrap_or_default().1)
}

/// s.
const LAG_MAX: f64 = 1000.0;

pub(crate) fn add_parameters<'a>(built: &'a Built, mut model: ModelDef<'a>, arena: &'a Bump) -> Lowered<ModelDef<'a>> {
    let rigging = &built.rigging;
    let mut names: std::collections::HashSet<&str> = model.morphs.iter().map(|morph| morph.name).collect();
    // An avatar often calls an expression and its morph the same.
    morph_groups(&rigging.nodes).for_each(|group| _ = names.remove(group.slider.as_str()));
    let mut sliders = each("sliders", &rigging.sliders, |slider| {
        check_name(&slider.name, (!names.insert(&slider.name)).then_some("another slider or morph"))?;
        if Slider::RESERVED.contains(&slider.name.as_str()) {
            return Err(Refusal::new("name", "means something else in an expression; choose another"));
        }
        let [min, max] = range("range", slider.range)?;
        let mut def = SliderDef::new(&slider.name, min, max);
        def.rest = slider.value.map_or(Ok(def.rest), |value| fx("value", value))?;
        Ok(def)
    })?;
    let (bones, mut controlled) = (Index::of_unique("bone", model.bones.iter().map(|bone| bone.name)), Vec::new());
    let controls = each("controls", &rigging.controls, |control| {
        let mut def = ControlDef::new(BoneId::new(bones.find("bone", &control.bone)?));
        if controlled.contains(&def.bone) {
            return Err(Refusal::new("bone", "has a control already; keep one"));
        }
        controlled.push(def.bone);
        control.fill(&mut def)?;
        for ((key, given), own) in Control::COORDINATES.into_iter().zip(control.ranges).zip(&mut def.ranges) {
            if given.is_some_and(|[min, max]| min > 0.0 || max < 0.0 || min.abs().max(max) > ModelDef::RANGE) {
                return Err(Refusal::new(
                    key,
                    "is out of range, since 0 is rest; write a range from 0 or less to 0 or more, within ±1048576",
                ));
            }
            *own = given.map_or(Ok(*own), |given| range(key, given))?;
        }
        Ok(def)
    })?;
    model.controls = arena.alloc_slice_copy(&controls);
    add_lags(rigging, &mut model, &mut sliders, arena)?;
    model.sliders = arena.alloc_slice_copy(&sliders);

    let clips = arena.alloc_slice_copy(model.clips);
    for (clip, keys) in clips.iter_mut().zip(&built.parameter_keys).filter(|pair| !pair.1.is_empty()) {
        let added = keys.iter().map(|keys| track(&model, keys, clip.start, arena));
        let tracks = clip.tracks.iter().copied().map(Ok).chain(added).collect::<Lowered<Vec<_>>>()?;
        clip.tracks = arena.alloc_slice_copy(&tracks);
    }
    model.clips = clips;
    Ok(model)
}

pub(crate) fn range(field: &str, [min, max]: [f64; 2]) -> Lowered<[Fx; 2]> {
    if min > max {
        return Err(Refusal::new(field, format!("runs from {min} down to {max}; write the least first")));
    }
    Ok([fx(field, min)?, fx(field, max)?])
}

fn add_lags<'a>(
    rigging: &Rigging,
    model: &mut ModelDef<'a>,
    sliders: &mut [SliderDef<'a>],
    arena: &'a Bump,
) -> Lowered<()> {
    let (bones, morphs) = (arena.alloc_slice_copy(model.bones), arena.alloc_slice_copy(model.morphs));
    let mut lags: Vec<(&str, &mut Fx)> = (sliders.iter_mut().map(|slider| (slider.name, &mut slider.lag)))
        .chain(morphs.iter_mut().map(|morph| (morph.name, &mut morph.lag)))
        .chain(bones.iter_mut().map(|bone| (bone.name, &mut bone.lag)))
        .collect();
    for (name, seconds) in &rigging.lags.0 {
        let field = format!("lags.{name}");
        let Some(index) = lags.iter().position(|lag| lag.0 == name) else {
            let fix = suggest(name, lags.iter().map(|lag| lag.0));
            return Err(Refusal::new(&field, format!("names no bone, slider or morph; {fix}")));
        };
        if seconds.abs() > LAG_MAX {
            return Err(Refusal::new(&field, format!("is {seconds} s; keep it within ±{LAG_MAX}")));
        }
        *lags[index].1 = fx(&field, *seconds)?;
    }
    (model.bones, model.morphs) = (bones, morphs);
    Ok(())
}

fn track<'a>(model: &ModelDef<'_>, keys: &ParameterKeys, start: Fx, arena: &'a Bump) -> Lowered<TrackDef<'a>> {
    let (field, track) = ("clips", &keys.track);
    let time = |&time: &f64| Ok(fx(field, time)?.saturating_sub(start).max(Fx::ZERO));
    let times: Vec<Fx> = track.times.iter().map(time).collect::<Lowered<_>>()?;
    let values: Vec<Fx> = track.values.iter().map(|value| fx(field, value.x)).collect::<Lowered<_>>()?;
    let interpolation = match track.interpolation {
        sinew_model::Interpolation::Step => Interpolation::Step,
        sinew_model::Interpolation::Linear => Interpolation::Linear,
        sinew_model::Interpolation::CubicSpline => Interpolation::Cubic,
    };
    let channel = find_parameter(model, field, &keys.name)?.into();
    Ok(TrackDef::new(channel, interpolation, arena.alloc_slice_copy(&times), arena.alloc_slice_copy(&values)))
}

fn parameter_names(model: &ModelDef<'_>) -> Vec<String> {
    let coordinates =
        |def: &ControlDef| Control::COORDINATES.map(|word| format!("{}.{word}", model.bones[def.bone.index()].name));
    let names = model.sliders.iter().map(|slider| slider.name).chain(model.morphs.iter().map(|morph| morph.name));
    names.map(str::to_owned).chain(model.controls.iter().flat_map(coordinates)).collect()
}

/// A slider, a morph or a control's coordinate.
pub(crate) fn find_parameter(model: &ModelDef<'_>, field: &str, name: &str) -> Lowered<Parameter> {
    let mut rig = RigDef::new(&[], &[]);
    rig.model = Some(*model);
    let fix = match rig.find_signal(name) {
        Some(Signal::Parameter(parameter)) => return Ok(parameter),
        Some(Signal::Bone(..)) => "add its bone to `controls`".to_owned(),
        _ => suggest(name, parameter_names(model).iter().map(String::as_str)),
    };
    Err(Refusal::new(field, format!("names {name:?}, which is no slider, morph or coordinate of a control; {fix}")))
}

/// The fix for a name that is no signal.
pub(crate) fn suggest_signal(rig: &RigDef<'_>, name: &str) -> String {
    let mut names = vec!["time".to_owned()];
    names.extend(rig.model.iter().flat_map(parameter_names));
    for bone in rig.model.iter().flat_map(|model| model.bones) {
        names.extend(Control::COORDINATES.iter().chain(&["bend"]).map(|word| format!("{}.{word}", bone.name)));
    }
    for (joint, prefix) in rig.joints.iter().flat_map(|joint| [(joint.name, ""), (joint.name, "target_")]) {
        let words = ["twist", "swing_y", "swing_z", "slide_x", "slide_y", "slide_z"];
        names.extend(words.map(|word| format!("{joint}.{prefix}{word}")));
    }
    suggest(name, indexmap::IndexSet::<_>::from_iter(names.iter().map(String::as_str)))
}

pub(crate) fn find_signal(rig: &RigDef<'_>, field: &str, name: &str) -> Lowered<Signal> {
    let unknown =
        || Refusal::new(field, format!("is {name:?}, but no signal has that name; {}", suggest_signal(rig, name)));
    rig.find_signal(name).ok_or_else(unknown)
}
