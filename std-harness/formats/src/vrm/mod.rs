//! A VRM's expressions and spring bones, of version 1.0 or 0.x, as the sliders and nodes of a rig.
//!
//! The model opens whatever these hold, so an entry that is wrong is left out with a warning.

mod expressions;
mod springs;

use std::ops::{Range, RangeInclusive};

use serde_json::Value;
use sinew_asset::rigging::Rigging;
use sinew_model::{Model, Notes};

/// What a glTF file holds of VRM.
pub(crate) struct Vrm {
    /// The `extensions` at the top of the file.
    pub extensions: Value,
    pub nodes: Vec<Node>,
}

/// A node of the file, and what became of it in the model.
pub(crate) struct Node {
    /// `None` if it is in a scene that was not read.
    pub bone: Option<usize>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub morphs: Range<usize>,
}

const CORE_1: &str = "VRMC_vrm";
const SPRINGS_1: &str = "VRMC_springBone";
const CORE_0: &str = "VRM";

impl Vrm {
    pub fn is_in(extensions: &Value) -> bool {
        [CORE_1, SPRINGS_1, CORE_0].iter().any(|&name| extensions.get(name).is_some())
    }

    /// `model` is that of the same file, in metres and Y up.
    pub fn rigging(&self, model: &Model, notes: &mut Notes) -> Rigging {
        let mut rigging = Rigging::default();
        expressions::add(self, model, &mut rigging, notes);
        rigging.nodes.extend(springs::node(self, model, notes));
        rigging
    }

    fn node(&self, given: &Value) -> Option<&Node> {
        self.nodes.get(index(given)?)
    }

    fn bone(&self, node: &Value) -> Option<usize> {
        self.node(node)?.bone
    }
}

/// Empty if it is no list.
fn items(given: &Value) -> &[Value] {
    given.as_array().map_or(&[], Vec::as_slice)
}

/// `None` for the −1 by which VRM 0 says "none".
fn index(given: &Value) -> Option<usize> {
    given.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
}

/// Within its range, and without the digits that 32-bit floats leave behind.
fn tidy(number: f64, range: RangeInclusive<f64>, notes: &mut Notes) -> f64 {
    if !range.contains(&number) {
        notes.file("some numbers of its expressions or spring bones were brought into their ranges");
    }
    (number.max(*range.start()).min(*range.end()) * 1e7).round() / 1e7 + 0.0
}

/// A name that a rig can have, or `None` if there is none.
fn name(given: &str) -> Option<String> {
    /// Well under the limit on a name, which leaves room for a suffix.
    const CHARACTERS_MAX: usize = 200;
    let letters = given.trim().chars().take(CHARACTERS_MAX).map(|own| if own.is_control() { '_' } else { own });
    Some(String::from_iter(letters)).filter(|name| !name.is_empty())
}
