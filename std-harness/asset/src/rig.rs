//! The whole rig: its settings and its lists, its text, and its way to an image. Floats end here.

use std::sync::LazyLock;

use sinew_core::{ModelDef, RigDef, RigImage, SpringLaw};

use crate::board::Hardware;
use crate::fixed::ticks;
use crate::material::RIG_MATERIAL;
use crate::model::ModelNames;
use crate::prelude::*;
use crate::refusal::each;
use crate::rigging::{self, Built, Rigging};
use crate::sleep::{SLEEP, Sleep};
use crate::solids::Solids;
use crate::{Body, Event, Gear, Joint, Material, ModelSource, Part, Pool, Rod, WORLD};
use crate::{blame, check_memory, describe_fault, event, joint, size, world};

keys! {
    pub struct Asset => RigDef<'_> {
        /// What the rig is called.
        name: String;
        /// For those who read the file.
        description: String;
        /// Ticks per second.
        rate: f64 = 60.0, Kind::Frequency => rate_hz;
        /// Solver steps per tick.
        substeps: u32 = 4 => substeps;
        /// How long `sinew run` lasts.
        duration: Option<f64>, Kind::Time;
        /// The acceleration of gravity, in world axes.
        gravity: Vector = [0.0, -9.81, 0.0], Kind::Acceleration => gravity;
        /// `"physx"` gives angular drives PhysX's laws, so gains tuned in Unity carry over.
        spring_law: SpringLaw, Words(&[("linear", SpringLaw::Linear), ("physx", SpringLaw::Physx)]) => spring_law;
        /// The height of a fixed plane that faces +Y.
        ground_height: Option<f64>, Kind::Length => ground_height;
        /// For the ground, and for shapes with none of their own. `"unset"`, which [`convert`](command-line.md#convert)
        /// writes for an old rig, has no friction until `--ground` or `sinew ragdoll` replaces it with the default.
        material: Material, RIG_MATERIAL => material;
        /// Up to 250. Slower impacts between shapes do not bounce. A world's holds for its kinds.
        bounce_threshold: f64 = RigDef::new(&[], &[]).bounce_threshold.to_num::<f64>(), Kind::Speed => bounce_threshold;
        /// Bodies that are connected by joints, however indirectly, collide. The two bodies of one joint also need its
        /// `collide`.
        self_collision: bool = true => self_collision;
        /// `true` lets an island that has come to rest [sleep](contacts.md#sleep). A table sets how slow and how long.
        sleep: Option<Sleep>, SLEEP => sleep;
        /// The most pairs of shapes that touch, or nearly do, at one time. Past it, those with the widest gaps are dropped and a
        /// flag is raised. 0 turns collision off.
        contacts_max [otherwise("8 for each moving shape, and 32 more")]:
            Option<u32> => contacts_max;
        /// The most pairs of a sensor and a shape within it at one time. Past it, no more enter and a flag is raised.
        overlaps_max [otherwise("4 for each shape, and 32 more")]: Option<u32> => overlaps_max;
        /// Keeps its model's [UVs, materials and images](model-rigs.md#appearance) in the compiled rig. A world's holds for its kinds.
        appearance: bool;
        /// Lets a program [change bodies](worlds.md#changing-bodies). An event that does, or a character, turns it on too.
        is_changeable [named("changeable")]: bool => is_changeable;
        + |keys| {
            let help = "In JSON, where an editor finds [the schema](rig-files.md#editors). Sinew ignores it.";
            keys.add(key("$schema", help).unwritten(), &mut String::new(), Plain)
        };
        /// [A skeleton with meshes and clips](model-rigs.md).
        model [section]: Option<ModelSource>, optional(Plain);
        rigging [flat]: Rigging;
        /// [Rigid bodies](rig-files.md#bodies).
        bodies [section]: Vec<Body>, List::parts("bodies").long();
        /// [What joins them](rig-files.md#joints).
        joints [section]: Vec<Joint>, List::parts("joints").long().of(joint::JOINT);
        /// [Each keeps two points at their starting distance](rig-files.md#rods-and-gears).
        rods [section]: Vec<Rod>, List::parts("rods").long();
        /// [Each couples two hinges or sliders](rig-files.md#rods-and-gears).
        gears [section]: Vec<Gear>, List::parts("gears").long();
        /// Pools of instances, which make the rig a [world](rig-files.md#worlds).
        kinds [section]: Vec<Pool>, List::parts("kinds");
        /// [What the rig does to itself at set times](rig-files.md#events).
        events [section]: Vec<Event>, List::parts("events").long();
        hardware [flat]: Hardware;
    }
}

impl Asset {
    /// Every key of a rig file.
    pub(crate) fn format() -> &'static Format {
        static FORMAT: LazyLock<Format> = LazyLock::new(|| Spelling::<Asset>::format(&Plain));
        &FORMAT
    }

    /// Whether the rig itself has the key `name` above its first header, and none of its parts has. Nodes do not count, since
    /// a chain's `gravity` is far rarer than the rig's.
    pub(crate) fn is_setting(name: &str) -> bool {
        let parts = Self::format().keys().into_iter().filter(|own| own.key.name != "nodes");
        let is_of_a_part = parts.flat_map(|own| own.format.all_keys()).any(|described| described.key.name == name);
        !is_of_a_part && Self::format().key(name).is_some_and(|described| !described.key.is_section())
    }

    /// Changes what the table mentions.
    pub(crate) fn update(&mut self, given: &Located) -> Read {
        Plain.read(self, given)
    }

    /// Text that reads back as this asset, and is then written the same again. `model` is the asset's own, with its
    /// paths as they are to be written.
    pub fn to_toml(&self, model: Option<ModelSource>) -> String {
        let mut asset = Self { model, ..self.clone() };
        table::write(&mut |keys| asset.keys(keys, ())).file()
    }

    /// The rig image, with the asset's canonical TOML inside it. `model` is what the files of its model hold.
    pub fn compile(&self, model: Option<(ModelDef<'_>, &Built)>) -> Lowered<RigImage> {
        self.check_counts()?;
        let (arena, rigging) = (bumpalo::Bump::new(), model.map_or(&self.rigging, |model| &model.1.rigging));
        let model = model.map(|(def, built)| rigging::add_parameters(built, def, &arena)).transpose()?;
        let model = self.model.as_ref().zip(model);
        if self.bodies.is_empty() && model.is_none() && self.kinds.is_empty() {
            return Err(Refusal::new(
                "",
                "the rig has no bodies; add one under `bodies`, with a name, a mass and a shape, or give it a `model` or `bones`",
            ));
        }
        let names = Names {
            bodies: Index::new("body", self.bodies.iter().map(|body| body.name.as_str()), Part::Body)?,
            joints: Index::new("joint", self.joints.iter().map(|joint| joint.name.as_str()), Part::Joint)?,
            model: ModelNames::new(model),
            rigging,
        };
        if let Some(&index) = names.bodies.positions.get(WORLD) {
            let problem = "is \"world\", which stands for no body; choose another name";
            return Err(Refusal::new("name", problem).of(Part::Body(index as usize)));
        }
        let mut solids = Solids::new(&arena);
        let bodies = each(&self.bodies, Part::Body, |_, body| body.def(&names, &arena, &mut solids))?;
        let mut joints = each(&self.joints, Part::Joint, |_, joint| joint.def(&names))?;
        let rods = each(&self.rods, Part::Rod, |_, rod| rod.def(&names))?;
        let gears = each(&self.gears, Part::Gear, |_, gear| gear.def(&names))?;
        let (mut cues, mut events_of_cues) = event::cues(self, &names)?;
        joint::make_room(&cues, &mut joints);
        let model = model.map(|(source, _)| source.settle(&names.model, &arena)).transpose()?;
        let mut stored = self.with_kind_paths(ModelSource::without_folders).without_triangles(&solids);
        stored.change_sound_paths(ModelSource::without_folders);
        let source = stored.to_toml(self.model.as_ref().map(ModelSource::without_folders));

        let mut rig = RigDef::new(&bodies, &joints);
        rig.name = &self.name;
        self.fill(&mut rig)?;
        // The pool for a robot's many hulls would not fit a board.
        rig.contacts_max = rig.contacts_max.or((!solids.hulls.is_empty() && self.cannot_touch()).then_some(0));
        rig.duration_ticks = self.duration.map(|seconds| ticks("duration", seconds, self.rate)).transpose()?;
        (rig.rods, rig.gears) = (&rods, &gears);
        (rig.hulls, rig.triangle_meshes) = (&solids.hulls, &solids.meshes);
        rig.model = model;
        rigging::add_graph(self, rigging, &names.model, &mut rig, &arena)?;
        rig.model = rig.model.map(|model| self.with_switch_layers(model, &arena));
        rig.kinds = world::kinds(self, &names, &arena)?;
        size::check_image(&rig)?;
        world::add_cues(self, &names, &rig, &mut cues, &mut events_of_cues)?;
        rig.cues = &cues;
        rig.source = source.as_bytes();
        let outputs = self.hardware.output_defs(&rig, &arena)?;
        rig.outputs = &outputs;
        let image = rig.compile().map_err(|error| {
            let in_model =
                || rig.model.and_then(|model| describe_fault(&model, &error)).map(|fault| Refusal::new("", fault));
            let refusal = rigging::refusal(&error, &rig, rigging).or_else(in_model);
            refusal.unwrap_or_else(|| blame::refusal(&error, self, &solids, &events_of_cues))
        })?;
        check_memory(image.rig())?;
        self.hardware.check(image.rig()).map(|()| image)
    }
}
