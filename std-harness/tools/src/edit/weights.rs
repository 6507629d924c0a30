//! Edits to the weights that a mesh has.

use glam::DVec3;
use sinew_model::{Influence, Model, Nearest, Sheet};

use super::{Editor, Report, automatic, keep, mix, within};

/// Smoothing drops weights below this, and keeps as many as the engine does.
const WEIGHT_MIN: f64 = 1e-4;
const INFLUENCES_MAX: usize = 8;
/// Where more than this share of a mesh has no weight, the nearest that has some is too far to go by.
const BARE_MAX: f64 = 1.0 / 3.0;
/// A ramp reaches vertices of the parent that are this many times as far from the axis as the bone's own.
const GIRTH_MARGIN: f64 = 1.25;

impl Editor {
    /// Makes each vertex's weights sum to 1. A vertex with none takes those of the nearest that has some or, where many have none,
    /// automatic ones.
    pub fn normalise(&mut self) -> Report {
        let all = self.all_skinned();
        let (bound, floor_root) = (self.model.bound(&all), self.floor_root());
        self.reweigh(self.skinned()?, |model, sheet| {
            let sums = model.sums_in_file(sheet);
            let bare = Vec::from_iter((0..sums.len()).filter(|&vertex| sums[vertex] <= 0.0));
            let mut bones =
                Vec::from_iter(sheet.bindings.iter().map(|own| own.bone).filter(|&bone| bone != sheet.node));
            bones.retain(|&bone| Some(bone) != floor_root);
            bones.sort_unstable();
            bones.dedup();
            if bare.len() as f64 > BARE_MAX * sums.len() as f64 && !bones.is_empty() {
                let placement = bound.placements[super::place_among(&all, sheet)];
                let mut automatic = automatic::weights(model, sheet, &bones, &bound.bones, placement);
                // A vertex that lies on one with weights must stay on it.
                let welds = sheet.welds();
                (0..sums.len())
                    .filter(|&vertex| sums[vertex] > 0.0)
                    .for_each(|vertex| automatic[welds[vertex]].clone_from(&sheet.influences[vertex]));
                bare.into_iter().for_each(|vertex| sheet.influences[vertex].clone_from(&automatic[welds[vertex]]));
                return Ok(());
            }
            let weighted = (0..).zip(&sums).filter(|(_, sum)| **sum > 0.0).map(|(vertex, _)| [vertex; 3]);
            let nearest = Nearest::new(&sheet.positions, weighted);
            for vertex in bare {
                let foot = nearest.to(sheet.positions[vertex]).ok_or_else(|| {
                    format!("mesh {:?} has no weight at all; give it some with `sinew weights auto --mesh`", sheet.name)
                })?;
                sheet.influences[vertex] = sheet.influences[foot.corners[0] as usize].clone();
            }
            Ok(())
        })
    }

    /// Drops weights under `below`, and all past the strongest `influences`. The strongest always stays.
    pub fn prune(&mut self, below: f64, influences: usize) -> Report {
        within("a weight", below, 0.0..=1.0)?;
        within("a number of influences", influences as f64, 1.0..=INFLUENCES_MAX as f64)?;
        self.reweigh(self.skinned()?, |_, sheet| {
            sheet.influences.iter_mut().for_each(|own| keep(own, below, influences));
            Ok(())
        })
    }

    /// Each weight is rounded down, and the steps left over go to those that lost most, so the sum stays 1.
    pub fn round(&mut self, step: f64) -> Report {
        within("a step", step, 1e-5..=1.0)?;
        let steps = (1.0 / step).round();
        if (steps * step - 1.0).abs() > 1e-3 {
            return Err(format!("no whole number of steps of {step} makes 1; use {:.6}", 1.0 / steps));
        }
        self.reweigh(self.skinned()?, |_, sheet| {
            for own in &mut sheet.influences {
                own.sort_by(|a, b| (b.weight * steps).fract().total_cmp(&(a.weight * steps).fract()));
                own.iter_mut().for_each(|influence| influence.weight = (influence.weight * steps).floor());
                let left = steps - own.iter().map(|influence| influence.weight).sum::<f64>();
                own.iter_mut().take(left as usize).for_each(|influence| influence.weight += 1.0);
                *own = Influence::tidy(std::mem::take(own)).unwrap_or_default();
            }
            Ok(())
        })
    }

    /// Moves each vertex's weights towards the mean of its neighbours', by the share `strength` in each pass.
    pub fn smooth(&mut self, passes: u32, strength: f64) -> Report {
        within("a number of passes", passes.into(), 1.0..=1000.0)?;
        within("a strength", strength, 0.0..=1.0)?;
        self.reweigh(self.skinned()?, |_, sheet| {
            let welds = sheet.welds();
            let mut neighbours = vec![Vec::new(); welds.len()];
            for [a, b] in sheet.edges(&welds) {
                neighbours[a].push(b);
                neighbours[b].push(a);
            }
            for _ in 0..passes {
                let old = &sheet.influences;
                let relaxed = |&vertex: &usize| {
                    let around = neighbours[vertex]
                        .iter()
                        .map(|&other| (&old[other], strength / neighbours[vertex].len() as f64));
                    let mut mixed =
                        mix(around.chain([(&old[vertex], 1.0 - strength)])).unwrap_or_else(|| old[vertex].clone());
                    keep(&mut mixed, WEIGHT_MIN, INFLUENCES_MAX);
                    mixed
                };
                sheet.influences = welds.iter().map(relaxed).collect();
            }
            Ok(())
        })
    }

    /// Gives all the weight of one bone to another.
    pub fn give(&mut self, from: &str, to: &str) -> Report {
        let (from, to) = (self.find_bone(from)?, self.find_bone(to)?);
        self.reassign(self.skinned()?, |_, bone| Some(if bone == from { to } else { bone }))
    }

    /// Gives each weight to the `heir` of its bone, which is also told where the vertex was bound, in model space.
    pub(super) fn reassign(&mut self, sheets: Vec<Sheet>, heir: impl Fn(DVec3, usize) -> Option<usize>) -> Report {
        let all = self.all_skinned();
        let bound = self.model.bound(&all);
        self.reweigh(sheets, |model, sheet| {
            let placement = bound.placements[super::place_among(&all, sheet)];
            for (vertex, mut weights) in super::by_bone(sheet).into_iter().enumerate() {
                for one in &mut weights {
                    let (name, place) =
                        (&model.bones[one.binding].name, placement.transform_point3(sheet.positions[vertex]));
                    let bone = heir(place, one.binding)
                        .ok_or_else(|| format!("{name:?} has weight, and no bone above it to take that; keep it"))?;
                    one.binding = sheet.bind(bone, &bound.bones, placement);
                }
                sheet.influences[vertex] = Influence::tidy(weights).unwrap_or_default();
            }
            Ok(())
        })
    }

    /// A bone that has no weight takes what the nearest above it holds past its origin.
    fn seed(&mut self, bone: usize) -> Report {
        let weighted = self.model.weighted_bones();
        let parent = self.model.lineage(bone).find(|above| weighted.contains(above));
        let Some(parent) = parent.filter(|&parent| parent != bone) else { return Ok(Vec::new()) };
        let bound = self.model.bound(&self.all_skinned()).bones;
        let [start, origin] = [parent, bone].map(|bone| bound[bone].translation);
        let is_past = |place: DVec3| (place - origin).dot(origin - start) > 0.0;
        self.reassign(self.skinned()?, |place, own| Some(if own == parent && is_past(place) { bone } else { own }))
    }

    /// Hands the weight from a bone's parent to the bone in a straight line across their joint, over `width` m.
    /// The default is half of the parent's length.
    pub fn ramp(&mut self, name: &str, width: Option<f64>) -> Report {
        width.map(|width| within("a width", width, 1e-6..=1e6)).transpose()?;
        let bone = self.find_bone(name)?;
        self.seed(bone)?;
        let mut sheets = self.skinned()?;
        sheets.retain(|sheet| Crossing::new(&self.model, sheet, bone).is_some());
        if sheets.is_empty() {
            return Err(format!(
                "no mesh is weighted to bone {name:?}, or past it to a bone above it; name a joint's child"
            ));
        }
        self.reweigh(sheets, |model, sheet| {
            Crossing::new(model, sheet, bone).inspect(|crossing| crossing.ramp(sheet, width));
            Ok(())
        })
    }
}

/// A joint, in a sheet's own space.
struct Crossing {
    /// Of the parent, and of the child.
    bindings: [usize; 2],
    origin: DVec3,
    /// Of unit length, half way between the directions of the two bones.
    axis: DVec3,
    parent_length: f64,
    units_per_metre: f64,
}

impl Crossing {
    fn new(model: &Model, sheet: &Sheet, bone: usize) -> Option<Self> {
        let binding = |bone: usize| sheet.bindings.iter().position(|binding| binding.bone == bone);
        let bindings = [model.lineage(bone).skip(1).find_map(binding)?, binding(bone)?];
        let [start, origin] = bindings.map(|binding| sheet.bindings[binding].inverse_bind.inverse().translation);
        let children =
            (0..model.bones.len()).filter(|&child| model.bones[child].parent == Some(bone)).filter_map(binding);
        let onward: DVec3 =
            children.map(|child| sheet.bindings[child].inverse_bind.inverse().translation - origin).sum();
        let own =
            (0..sheet.positions.len()).map(|vertex| (sheet.positions[vertex] - origin) * sheet.weight(vertex, bone));
        let onward = onward.try_normalize().or_else(|| own.sum::<DVec3>().try_normalize())?;
        let to_model = model.rest_matrix(bone) * sheet.bindings[bindings[1]].inverse_bind;
        let axis = (onward + (origin - start).normalize_or_zero()).normalize_or(onward);
        let units_per_metre = to_model.transform_vector3(axis).length_recip();
        (sheet.loads()[bindings[1]] > 0.0 && units_per_metre.is_finite() && start.is_finite()).then_some(Self {
            bindings,
            origin,
            axis,
            parent_length: start.distance(origin),
            units_per_metre,
        })
    }

    /// Shares out what the two bones hold between them. Other bones keep their weights.
    fn ramp(&self, sheet: &mut Sheet, width: Option<f64>) {
        let width =
            width.map_or(self.parent_length / 2.0, |metres| metres * self.units_per_metre).max(f64::MIN_POSITIVE);
        let [parent, child] = self.bindings.map(|binding| sheet.bindings[binding].bone);
        let place = |point: DVec3| {
            (
                (point - self.origin).dot(self.axis) / width,
                (point - self.origin).reject_from_normalized(self.axis).length(),
            )
        };
        let own = (0..sheet.positions.len()).filter(|&vertex| sheet.weight(vertex, child) > 0.0);
        let own = Vec::from_iter(own.map(|vertex| place(sheet.positions[vertex])));
        let reach = own.iter().map(|place| place.0.abs()).fold(f64::MAX, f64::min).max(0.5);
        let girth = own.iter().filter(|place| place.0.abs() <= reach).map(|place| place.1).fold(0.0, f64::max);
        for vertex in 0..sheet.positions.len() {
            let ((along, out), held) =
                (place(sheet.positions[vertex]), [parent, child].map(|bone| sheet.weight(vertex, bone)));
            if held[1] > 0.0 || held[0] > 0.0 && along.abs() <= 0.5 && out <= GIRTH_MARGIN * girth {
                let (share, mut influences) =
                    ((along + 0.5).clamp(0.0, 1.0), std::mem::take(&mut sheet.influences[vertex]));
                influences.retain(|influence| ![parent, child].contains(&sheet.bindings[influence.binding].bone));
                let shares = self.bindings.into_iter().zip([1.0 - share, share]);
                influences
                    .extend(shares.map(|(binding, share)| Influence { binding, weight: share * (held[0] + held[1]) }));
                sheet.influences[vertex] =
                    Influence::tidy(influences).unwrap_or_else(|| Influence::whole(self.bindings[0]));
            }
        }
    }
}
