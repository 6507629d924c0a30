//! Taking the clips of another file: by bone name if it has the same skeleton, or else from one humanoid to another.

use super::Model;
use crate::Notes;
use crate::humanoid::{Map, Stance, needs_retargeting, retarget};

/// What a rig says about a file of clips.
pub struct Retargeting<'a> {
    /// The bone of each part of its humanoid.
    pub parts: &'a [(String, String)],
    /// With none, the two skeletons decide.
    pub retargets: Option<bool>,
    pub plants_feet: bool,
    pub is_unit_unknown: bool,
}

impl Model {
    /// Whether it retargeted the clips of `donor`. If not, they are still to be bound.
    pub fn retarget_clips(
        &mut self,
        map: &Map,
        donor: &Self,
        Retargeting { parts, retargets, plants_feet, is_unit_unknown }: Retargeting<'_>,
        notes: &mut Notes,
    ) -> Result<bool, String> {
        let theirs = Map::new(donor, parts).map_err(|(key, problem)| format!("humanoid.{key} {problem}"))?;
        let is_asked = retargets.or((!parts.is_empty()).then_some(true));
        if is_asked == Some(false) || donor.clips.is_empty() {
            return Ok(false);
        }
        let (from, to) = match (Stance::of_capture(donor, &theirs), Stance::new(self, map)) {
            (Ok(from), Ok(to))
                if is_asked.is_some() || needs_retargeting((donor, &theirs), (self, map), is_unit_unknown) =>
            {
                (from, to)
            }
            (from, to) => {
                let fault = match (from.err(), to.err()) {
                    (Some(problem), _) => {
                        format!("its skeleton {problem}; in a rig file, name those in `humanoid`, beside its `file`")
                    }
                    (_, Some(problem)) => format!("the model {problem}; name those under [humanoid] in a rig file"),
                    _ => return Ok(false),
                };
                // Between a humanoid and another skeleton, binding the few names that they share would only mislead.
                let has_humanoid = theirs.missing().is_empty() || map.missing().is_empty();
                let is_hopeless = has_humanoid && self.likeness(donor, is_unit_unknown).is_another;
                return if is_asked.is_some() || is_hopeless {
                    Err(format!("cannot be retargeted: {fault}"))
                } else {
                    Ok(false)
                };
            }
        };
        if is_asked.is_none() {
            notes.file("its skeleton is not the model's, so its clips were retargeted from one humanoid to the other");
        }
        let clips: Vec<_> =
            donor.clips.iter().map(|clip| retarget(clip, (donor, &from), (self, &to), plants_feet)).collect();
        self.clips.extend(clips);
        Ok(true)
    }
}
