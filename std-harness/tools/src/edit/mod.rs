//! Weight, mesh and skeleton tools. `docs/weights.md` and `docs/skeletons.md` say what each does.

mod automatic;
mod facets;
mod fit;
mod freeze;
mod geometry;
mod levels;
mod multigrid;
mod normal_map;
mod partition;
mod pose;
mod reduce;
mod seams;
mod sides;
mod skeleton;
mod subdivide;
mod table;
mod weights;
mod weld;
mod wrap;

use std::ops::{Range, RangeInclusive};

use sinew_formats::{Loaded, gltf};
use sinew_model::humanoid::{Map, Part, Role, Side};
use sinew_model::{Error, Influence, Model, Notes, Sheet, suggest};

pub use fit::FitOptions;
pub(crate) use levels::names_a_level;
pub use normal_map::MapOptions;
pub(crate) use partition::Partition;
pub(crate) use pose::{trial_bones, trial_turns};
pub use skeleton::Convention;

/// Of the model's size: the most that an edit may move a vertex that it is to leave where it is.
const DEPARTURE_MAX: f64 = 1e-4;

/// A model that is being changed.
pub struct Editor {
    file: String,
    model: Model,
    map: Map,
    /// The nodes whose meshes to change. If there are none, each edit takes those that suit it.
    picked: Vec<usize>,
    notes: Notes,
}

/// A line for each part that changed, or what is wrong and its fix.
pub type Report = Result<Vec<String>, String>;

impl Editor {
    /// Starts from the model of `loaded`.
    pub fn new(loaded: &Loaded) -> Result<Self, Error> {
        let sources = loaded.sources()?;
        let (model, map) = (sources.model.clone(), sources.map.clone());
        Ok(Self { file: loaded.file.clone(), model, map, picked: Vec::new(), notes: Notes::default() })
    }

    /// Adds a mesh, with all else on its node, to those that edits change.
    pub fn pick(&mut self, mesh: &str) -> Result<(), Error> {
        let mesh = self.find_mesh(mesh).map_err(|problem| Error::new(&self.file, problem))?;
        self.picked.push(self.model.meshes[mesh].bone);
        Ok(())
    }

    /// Brings in the meshes of another model, and picks them.
    pub fn add_meshes(&mut self, other: &Loaded) -> Result<(), Error> {
        let first = self.model.meshes.len();
        self.model.wear(&other.sources()?.model).map_err(|problem| other.error(problem))?;
        self.model.name_parts();
        self.picked.extend(self.model.meshes[first..].iter().map(|mesh| mesh.bone));
        Ok(())
    }

    /// The model as a GLB file, and the warnings of the edits and of writing it.
    pub fn into_glb(mut self) -> Result<(Vec<u8>, Vec<String>), Error> {
        self.model.check_numbers().map_err(|problem| Error::new(&self.file, format!("after the edit, {problem}")))?;
        for mesh in &self.model.meshes {
            if mesh.skin.iter().flat_map(|skin| &skin.sums_in_file).any(|sum| *sum <= 0.0) {
                let fix = "to give them their neighbours' weights, run `sinew weights normalise` on the input first";
                self.notes.object(&mesh.name, format!("its vertices with no weight now have its first joint's; {fix}"));
            }
        }
        let bytes = gltf::glb(&self.model, &mut self.notes)
            .ok_or_else(|| Error::new(&self.file, "is over the 4 GB that a GLB holds; split the model"))?;
        Ok((bytes, self.into_warnings()))
    }

    /// Those of the edits.
    pub fn into_warnings(self) -> Vec<String> {
        self.notes.into_warnings().map(|warning| format!("{}: {warning}", self.file)).collect()
    }

    fn find_mesh(&self, name: &str) -> Result<usize, String> {
        find("mesh", name, self.model.meshes.iter().map(|mesh| mesh.name.as_str()))
    }

    fn find_bone(&self, name: &str) -> Result<usize, String> {
        find("bone", name, self.model.bones.iter().map(|bone| bone.name.as_str()))
    }

    /// The picked sheets or, if none is, those that `suit`.
    fn sheets(&self, suit: impl Fn(&Sheet) -> bool) -> Vec<Sheet> {
        let is_wanted =
            |sheet: &Sheet| if self.picked.is_empty() { suit(sheet) } else { self.picked.contains(&sheet.node) };
        self.model.sheets().into_iter().filter(is_wanted).collect()
    }

    /// The bone that a humanoid's legs hang from, if that lies on the floor between its feet and so within none of its flesh.
    fn floor_root(&self) -> Option<usize> {
        let (hips, rest) = (self.map.get(Role::HIPS)?, self.model.rest_matrices());
        let [thigh, knee] = [Part::UpperLeg, Part::LowerLeg].map(|part| self.map.get(Role(Side::Left, part)));
        let [root, thigh, knee] = [hips, thigh?, knee?].map(|bone| rest[bone].translation);
        ((root - knee).dot(thigh - knee) < 0.0).then_some(hips)
    }

    /// Whether or not they are picked.
    fn all_skinned(&self) -> Vec<Sheet> {
        self.model.sheets().into_iter().filter(Sheet::is_skinned).collect()
    }

    /// Fails if a vertex is not where it was `before`: in these meshes or in all, at rest and, if `in_clips`, in the clips.
    fn check_kept(&self, before: &Model, meshes: Option<Range<usize>>, in_clips: bool) -> Result<(), String> {
        let moved = self.model.departure(before, meshes, in_clips);
        if moved.share <= DEPARTURE_MAX {
            return Ok(());
        }
        Err(format!(
            "this would move {} by {:.3} mm, so nothing was written; a scale that is uneven or 0 is the usual cause",
            moved.place,
            moved.distance * 1e3
        ))
    }

    fn skinned(&self) -> Result<Vec<Sheet>, String> {
        const FIX: &str = "give it weights first, with `sinew weights auto` or `sinew weights wrap`";
        let sheets = self.sheets(Sheet::is_skinned);
        match sheets.iter().find(|sheet| !sheet.is_skinned()) {
            Some(bare) => Err(format!("mesh {:?} has no skin; {FIX}", bare.name)),
            None if sheets.is_empty() => Err(format!("no mesh has a skin; {FIX}")),
            None => Ok(sheets),
        }
    }

    fn unskinned(&self) -> Result<Vec<Sheet>, String> {
        Some(self.sheets(|sheet| !sheet.is_skinned()))
            .filter(|sheets| !sheets.is_empty())
            .ok_or_else(|| "no mesh lacks a skin; to replace one, name its mesh with --mesh".into())
    }

    /// As [`Self::set_weights`], for meshes that stay as they were bound. It says if the stored pose bends them otherwise now.
    fn reweigh(&mut self, sheets: Vec<Sheet>, change: impl FnMut(&Model, &mut Sheet) -> Result<(), String>) -> Report {
        let (before, rest) = (self.model.clone(), self.model.rest_matrices());
        let mut lines = self.set_weights(sheets, change)?;
        let is_posed = |model: &Model| model.sheets().iter().any(|sheet| !sheet.is_bound_in(&rest));
        if !is_posed(&before) && !is_posed(&self.model) {
            return self.check_kept(&before, None, false).map(|()| lines);
        }
        let moved = self.model.departure(&before, None, false);
        lines.extend((moved.share > DEPARTURE_MAX).then(|| {
            format!(
                "the stored pose is not the bind pose, and follows the new weights by up to {:.1} mm",
                moved.distance * 1e3
            )
        }));
        Ok(lines)
    }

    /// Stores what `change` makes of each sheet's weights, and says how much that was.
    fn set_weights(
        &mut self,
        sheets: Vec<Sheet>,
        mut change: impl FnMut(&Model, &mut Sheet) -> Result<(), String>,
    ) -> Report {
        let mut lines = Vec::new();
        for mut sheet in sheets {
            let (old, sums) = (sheet.influences.clone(), self.model.sums_in_file(&sheet));
            let old_bones = Vec::from_iter(sheet.bindings.iter().map(|binding| binding.bone));
            change(&self.model, &mut sheet)?;
            let is_whole = |own: &Vec<Influence>| (Influence::sum(own) - 1.0).abs() < 1e-6;
            if let Some(vertex) = sheet.influences.iter().position(|own| !is_whole(own)) {
                return Err(format!(
                    "mesh {:?}: vertex {vertex} would be left with no weight; check its bones",
                    sheet.name
                ));
            }
            let has_changed = |&vertex: &usize| {
                let is_kept = |was: &Influence| {
                    (sheet.weight(vertex, old_bones[was.binding]) - was.weight * sums[vertex]).abs() < 1e-4
                };
                !old.get(vertex).is_some_and(|old| old.iter().all(is_kept))
            };
            let (count, most) = (sheet.positions.len(), sheet.influences.iter().map(Vec::len).max().unwrap_or(0));
            let changed = (0..count).filter(has_changed).count();
            lines.push(format!("mesh {:?}: {changed} of {count} vertices changed; most influences {most}", sheet.name));
            self.model.set_weights(sheet);
        }
        Ok(lines)
    }
}

/// By the whole name, or else by the only name that ends so after a namespace.
fn find<'a>(noun: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize, String> {
    let mut endings = names.clone().enumerate().filter(|(_, whole)| whole.rsplit([':', '|']).next() == Some(name));
    let only_ending = || endings.next().filter(|_| endings.next().is_none()).map(|found| found.0);
    let found = names.clone().position(|whole| whole == name).or_else(only_ending);
    found.ok_or_else(|| format!("there is no {noun} {name:?}; {}", suggest(name, names)))
}

fn within(what: &str, value: f64, range: RangeInclusive<f64>) -> Result<(), String> {
    let (low, high) = (range.start(), range.end());
    if range.contains(&value) {
        Ok(())
    } else {
        Err(format!("{what} of {value} is out of range; give {low} to {high}"))
    }
}

/// The index of a sheet among `all`, which are in the model's order.
fn place_among(all: &[Sheet], sheet: &Sheet) -> usize {
    all.partition_point(|other| other.meshes.start < sheet.meshes.start)
}

/// A sheet's weights, with each bone's own index in place of its binding's.
fn by_bone(sheet: &Sheet) -> Vec<Vec<Influence>> {
    let of_bone = |one: &Influence| Influence { binding: sheet.bindings[one.binding].bone, ..*one };
    sheet.influences.iter().map(|own| own.iter().map(of_bone).collect()).collect()
}

/// A weighted mean of several vertices' weights, or `None` if that leaves none.
fn mix<'a>(parts: impl IntoIterator<Item = (&'a Vec<Influence>, f64)>) -> Option<Vec<Influence>> {
    let scaled = |(influences, share): (&'a Vec<Influence>, f64)| {
        influences.iter().map(move |influence| Influence { weight: influence.weight * share, ..*influence })
    };
    Influence::tidy(parts.into_iter().flat_map(scaled).collect())
}

/// Keeps the strongest `most` of tidy weights, and of those the first and all that reach `least`.
fn keep(influences: &mut Vec<Influence>, least: f64, most: usize) {
    influences.truncate(influences.iter().take(most).filter(|influence| influence.weight >= least).count().max(1));
    let sum: f64 = influences.iter().map(|influence| influence.weight).sum();
    influences.iter_mut().for_each(|influence| influence.weight /= sum);
}
