//! Baking: whatever moves a rig's skeleton becomes plain keys on its bones.

mod reduce;
mod strip;

use glam::{DQuat, DVec3};
use sinew_core::{ClipId, Command, Flags, Fx, MorphId, Parameter, PlayDef, Pose, Simulation, Transform};
use sinew_formats::{Imported, Loaded, ModelOutput};
use sinew_model::number::vector;
use sinew_model::{Error, Local, Model, Notes, limits};

use crate::csv;
use reduce::Frame;

/// s, for a rig that gives no duration.
const DEFAULT_SECONDS: f64 = 5.0;
/// s for which a cycle is played before the pass that is baked.
const SETTLING: f64 = 10.0;
/// rad. A clip is a cycle if no bone ends further than this from where it began.
const SEAM: f64 = 0.01;

/// Choices for [`bake()`].
#[derive(Clone, Copy, Debug, Default)]
pub struct BakeOptions {
    /// The clip to bake. Default: the rig's own run or, if it does nothing by itself, each clip.
    pub clip: Option<ClipId>,
    /// Bakes each clip, whatever the rig does by itself.
    pub is_each_clip: bool,
    /// Default: one pass of the clip, else the rig's duration, else 5 s.
    pub ticks: Option<u32>,
    /// m: the farthest that dropping keys may move a bone or a vertex at any tick. Default 0.
    pub error: f64,
    /// Default: GLB.
    pub format: ModelOutput,
    /// Keeps only the bones that meshes or a humanoid need.
    pub strips: bool,
    /// Plays each clip round until whatever trails behind it has settled, and bakes the pass after that.
    pub loops: bool,
}

/// A model with baked clips.
pub struct Baked {
    /// The file.
    pub bytes: Vec<u8>,
    /// What it holds.
    pub clips: Vec<BakedClip>,
    /// How many bones it has.
    pub bones: usize,
    /// How many handles of the control rig were left out.
    pub stripped: usize,
    /// What the file could not hold.
    pub warnings: Vec<String>,
}

/// One clip of a bake.
pub struct BakedClip {
    /// That of its source, or of the rig.
    pub name: String,
    /// How many were simulated.
    pub ticks: u32,
    /// How many were kept, in all its tracks.
    pub keys: usize,
    /// m: a bound on how far any bone or vertex is from the simulation, at any tick.
    pub error: f64,
    /// What the simulation raised.
    pub flags: Flags,
}

/// Runs the rig, and keys its bones and morphs at each tick that is needed to stay within the error.
pub fn bake(loaded: &Loaded, options: &BakeOptions) -> Result<Baked, Error> {
    let imported = loaded.sources()?;
    // The engine's lengths are those of the folded model.
    let mut whole = imported.model.clone();
    whole.fold_scales();
    whole.clips.clear();
    let (mut model, kept) = strip::strip(&whole, &imported, options.strips);
    let (mut clips, mut notes) = (Vec::new(), Notes::default());
    for clip in takes(&imported, options) {
        let rig = clip.map_or_else(|| Ok(loaded.clone()), |clip| loaded.starting_with(clip))?;
        let (frames, flags) = record(&rig, clip, options, &whole, &kept)?;
        let own = Some(loaded.image.rig().name()).filter(|name| !name.is_empty()).unwrap_or("baked");
        let name = clip.map_or(own, |clip| &imported.model.clips[clip.index()].name).to_owned();
        let source = clip.map(|clip| &imported.model.clips[clip.index()]).filter(|_| options.ticks.is_none());
        let ends = source.map(|own| [own.start, own.end].map(|time| imported.model.locals(own, time)));
        if ends.is_some_and(|[first, last]| is_closed(&first, &last))
            && !is_closed(&frames[0].bones, &frames[frames.len() - 1].bones)
        {
            let fix =
                if options.loops { "give what trails behind it more damping" } else { "for a cycle, give --loop" };
            notes.part("clip", &name, format!("it ends as it began, but its bake does not; {fix}"));
        }
        let (clip, error) = reduce::reduce(&model, &name, &frames, options.error);
        let keys = clip.key_count();
        clips.push(BakedClip { name, ticks: frames.len() as u32 - 1, keys, error, flags });
        model.clips.push(clip);
    }
    let bytes = options.format.write(&model, loaded.image.rig().rate_hz().to_num(), &mut notes);
    let bytes = bytes.map_err(|problem| loaded.error(format!("its bake {problem}")))?;
    let warnings = notes.into_warnings().map(|warning| loaded.error(warning).to_string()).collect();
    Ok(Baked { bytes, clips, bones: kept.len(), stripped: whole.bones.len() - kept.len(), warnings })
}

fn is_closed(first: &[Local], last: &[Local]) -> bool {
    first.iter().zip(last).all(|(first, last)| first.rotation.angle_between(last.rotation) <= SEAM)
}

/// The pose at each tick of the bones of `model` that are `kept`, with the roots in the world.
fn record(
    loaded: &Loaded,
    clip: Option<ClipId>,
    options: &BakeOptions,
    model: &Model,
    kept: &[usize],
) -> Result<(Vec<Frame>, Flags), Error> {
    let (rig, ids) = (loaded.image.rig(), model.bone_ids());
    let (pass, default) = (clip.map(|clip| loaded.pass(clip)), (DEFAULT_SECONDS / csv::seconds(rig, 1)).round() as u32);
    let ticks = options.ticks.or(pass).or(rig.duration_ticks()).unwrap_or(default);
    limits::BAKED_POSES
        .check((ticks as usize).saturating_mul((kept.len() + model.morphs.len()).max(1)))
        .map_err(|problem| loaded.error(format!("a bake of {ticks} ticks {problem}")))?;
    let mut simulation = Simulation::new(rig);
    let cycle = clip.filter(|_| options.loops);
    let back = cycle.map(|clip| settle(&mut simulation, clip, loaded.pass(clip)));
    let frame = |simulation: &Simulation<'_>, tick: u32| {
        let placement = simulation.placement().map(|pose| back.map_or(pose, |back| back * pose));
        let placement = placement.map(|pose| Transform::new(pose.position, pose.rotation, Transform::IDENTITY.scale));
        let placement = placement.map_or(Local::IDENTITY, local);
        let bone = |&bone: &usize| {
            let own = simulation.local(ids[bone]).map_or(Local::IDENTITY, local);
            let (translation, rotation) =
                (placement.matrix().transform_point3(own.translation), placement.rotation * own.rotation);
            if model.bones[bone].parent.is_none() { Local { translation, rotation, ..own } } else { own }
        };
        let morph =
            |index| simulation.parameter(Parameter::Morph(MorphId::new(index))).map_or(0.0, |weight| weight.to_num());
        let morphs = (0..model.morphs.len() as u32).map(morph).collect();
        Frame { time: csv::seconds(rig, tick), bones: kept.iter().map(bone).collect(), morphs }
    };
    let clip = clip.filter(|_| cycle.is_none());
    // A clip that is started by a command has no pose before the first tick, so one is made with the clip held.
    let held = clip.filter(|&clip| simulation.layer(0).is_none_or(|layer| layer.clip != Some(clip)));
    let mut frames =
        vec![frame(held.map(|clip| loaded.play_until(clip, Default::default())).as_ref().unwrap_or(&simulation), 0)];
    let mut play = clip.map(PlayDef::new).map(|play| if Some(ticks) > pass { play.looped() } else { play });
    for tick in 1..=ticks {
        simulation.step(play.take().map(|play| Command::Play(0, play)).as_slice());
        frames.push(frame(&simulation, tick));
    }
    Ok((frames, simulation.flags()))
}

/// Plays whole passes of a clip, each in just `pass` ticks. Gives what takes the model back to where it started.
fn settle(simulation: &mut Simulation<'_>, clip: ClipId, pass: u32) -> Pose {
    let (rig, start, mut play) = (simulation.rig(), simulation.placement(), PlayDef::new(clip).looped());
    let length = rig.model().and_then(|model| model.clip(clip)).map_or(Fx::ZERO, |clip| clip.duration());
    play.speed = length.saturating_mul(rig.rate_hz()) / Fx::saturating_from_num(pass);
    simulation.step(&[Command::Play(0, play)]);
    (1..(SETTLING / csv::seconds(rig, pass)).ceil() as u32 * pass).for_each(|_| simulation.step(&[]));
    start.zip(simulation.placement()).map_or(Pose::IDENTITY, |(start, now)| start * now.inverse())
}

/// The clips to bake, where `None` is the rig's own run.
fn takes(Imported { asset, model, rigging, .. }: &Imported, options: &BakeOptions) -> Vec<Option<ClipId>> {
    let clips =
        (0..).zip(&model.clips).filter(|clip| !rigging.is_driven(&clip.1.name)).map(|clip| Some(ClipId::new(clip.0)));
    let clips: Vec<_> = clips.collect();
    let acts = !asset.events.is_empty()
        || !rigging.states.is_empty()
        || asset.model.iter().any(|model| !model.playing.is_empty());
    if options.clip.is_some() || clips.is_empty() || acts && !options.is_each_clip { vec![options.clip] } else { clips }
}

fn local(transform: Transform) -> Local {
    let rotation = DQuat::from_array(transform.rotation.to_array().map(|part| part.to_num())).normalize();
    let [translation, scale]: [DVec3; 2] = [transform.translation, transform.scale].map(vector);
    Local { translation, rotation, scale }
}
