//! The changes that a page can ask for.

use serde::Deserialize;
use sinew_asset::Asset;

use super::super::Outcome;
use super::mirror::mirrored;
use super::parsed::canonical;
use super::{Step, Tree};

/// Far deeper than any key of a rig.
const DEPTH_MAX: usize = 16;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Sets or removes values of the canonical keys, in turn.
    Set(Vec<(Vec<Step>, Option<Tree>)>),
    /// Renames an entry of a list, wherever it is mentioned.
    Rename(String, usize, String),
    /// Removes an entry of a list, and all that cannot do without it.
    Remove(String, usize),
    /// Gives the part at this path a twin on the other side, or brings that up to date.
    Mirror(Vec<Step>),
    FitRagdoll,
    /// Stores a sound beside the rig, for a show. Of the `name` that it had, only the extension is kept.
    Sound {
        show: String,
        name: String,
        base64: String,
    },
    /// Replaces the whole text.
    Text(String),
}

const SIGNALS: &[&str] = &["follows", "input", "from", "to", "driver", "color"];

/// For each list, where its entries are mentioned: the keys at the top of a rig, and the keys anywhere within those.
const MENTIONS: &[(&str, &[&str], &[&str])] = &[
    (
        "bodies",
        &["bodies", "joints", "rods", "events"],
        &["parent", "child", "body", "connected_body", "body_a", "body_b", "passes_through"],
    ),
    ("joints", &["gears", "events", "glove"], &["joint", "joints", "leader", "follower"]),
    ("joints", &["outputs", "effects", "nodes"], SIGNALS),
    ("sensors", &["triggers"], &["sensor"]),
    ("sliders", &["outputs", "effects", "nodes"], SIGNALS),
    ("sliders", &["bodies", "joints", "nodes", "sensors"], &["blend", "muscle", "weight", "slider"]),
    ("sliders", &["nodes"], &["blocks", "fades"]),
    (
        "clips",
        &["model", "events", "nodes", "states", "triggers", "board"],
        &["clip", "playing", "show", "shows", "idle_show"],
    ),
    ("clips", &["clips"], &["from", "layers"]),
];

/// The keys of which a part that mentions what is removed needs only that mention taken out.
const OPTIONAL: &[&str] = &[
    "passes_through",
    "input",
    "blend",
    "muscle",
    "weight",
    "slider",
    "playing",
    "idle_show",
    "layers",
    "blocks",
    "fades",
];

impl Edit {
    /// For the edits that need nothing but the rig, whose `asset` has the keys `rig`.
    pub fn apply(self, rig: &mut Tree, asset: &Asset) -> Outcome {
        let name_at = |rig: &Tree, list: &str, index: usize| {
            let entry = rig.get(list).and_then(|list| list.items().get(index)).ok_or("the rig has no such part")?;
            Outcome::Ok(entry.name().map(str::to_owned))
        };
        match self {
            Self::Set(changes) if changes.iter().any(|change| change.0.len() > DEPTH_MAX) => {
                return Err("no key is so deep".into());
            }
            Self::Set(changes) => changes.into_iter().for_each(|(path, value)| rig.set(&path, value)),
            Self::Rename(list, index, new) => {
                let old = name_at(rig, &list, index)?;
                if old.as_ref() != Some(&new) && rig.items_mut(&list).any(|other| other.name() == Some(&new)) {
                    return Err(format!("another is called {new:?}; choose another name"));
                }
                old.into_iter().for_each(|old| _ = follow(rig, &list, &old, Some(&new)));
                rig.set(&[Step::Key(list), Step::Index(index), Step::Key("name".into())], Some(Tree::Text(new)));
            }
            Self::Remove(list, index) => {
                let mut gone = Vec::from_iter(name_at(rig, &list, index)?.map(|name| (list.clone(), name)));
                let strip = on_strip(rig);
                keeping_pins(rig, asset, |rig| {
                    rig.set(&[Step::Key(list), Step::Index(index)], None);
                    while let Some((list, name)) = gone.pop() {
                        gone.extend(follow(rig, &list, &name, None));
                    }
                });
                if let Some((moved, gone)) = on_strip(rig).into_iter().zip(strip).find(|(now, before)| now != before) {
                    let fix = "if the strip has changed too, remove that effect under Text";
                    return Err(format!("without {gone:?}, {moved:?} would light other pixels of the strip; {fix}"));
                }
            }
            Self::Mirror(path) => *rig = canonical(&mirrored(asset, &path)?).map_err(|error| error.to_string())?,
            Self::FitRagdoll | Self::Sound { .. } | Self::Text(_) => {}
        }
        Ok(())
    }
}

/// The effects that share the strip. Each starts where the last one ends, and no key can hold it in its place.
fn on_strip(rig: &mut Tree) -> Vec<String> {
    let pixels = rig.items_mut("effects").filter(|effect| effect.get("type").and_then(Tree::text) == Some("pixels"));
    pixels.filter_map(|effect| effect.name().map(str::to_owned)).collect()
}

/// An output with no port has the pin of its channel's number. If `remove` moves it up the list, it gets that pin in writing.
fn keeping_pins(rig: &mut Tree, asset: &Asset, remove: impl FnOnce(&mut Tree)) {
    let unwritten_pin =
        |channel: usize| asset.hardware.outputs[channel].port.is_none().then_some(Tree::Number(channel as f64));
    for (channel, output) in rig.items_mut("outputs").enumerate() {
        if let Some(pin) = unwritten_pin(channel) {
            output.put("pin", Some(pin));
        }
    }
    remove(rig);
    for (channel, output) in rig.items_mut("outputs").enumerate() {
        if output.get("pin") == unwritten_pin(channel).as_ref() {
            output.put("pin", None);
        }
    }
}

/// Follows the change of a name in `list` to `new`, or its removal. It gives the list and the name of each part that went with it.
fn follow(rig: &mut Tree, list: &str, old: &str, new: Option<&str>) -> Vec<(String, String)> {
    let mut gone = Vec::new();
    for (_, sections, keys) in MENTIONS.iter().filter(|mention| mention.0 == list) {
        let change = Change { keys, old, new, is_signal: list == "joints" && *keys == SIGNALS };
        for section in *sections {
            match rig.get_mut(section) {
                Some(Tree::List(parts)) => parts.retain_mut(|part| {
                    let is_kept = change.apply(part, false);
                    gone.extend(part.name().filter(|_| !is_kept).map(|name| (section.to_string(), name.to_owned())));
                    is_kept
                }),
                table => table.into_iter().for_each(|table| _ = change.apply(table, false)),
            }
        }
    }
    if list == "sliders" {
        // A slider's name is also a key: of a clip's tracks, of an event's values, and of the lags.
        let rekey = |table: Option<&mut Tree>| {
            let Some(Tree::Table(entries)) = table else { return };
            entries.retain(|entry| entry.0 != old || new.is_some());
            entries
                .iter_mut()
                .filter(|entry| entry.0 == old)
                .for_each(|entry| entry.0 = new.unwrap_or_default().to_owned());
        };
        rig.items_mut("clips").for_each(|clip| rekey(clip.get_mut("keys")));
        rig.items_mut("events").for_each(|event| rekey(event.get_mut("set")));
        rekey(rig.get_mut("lags"));
    }
    gone
}

struct Change<'a> {
    keys: &'a [&'a str],
    old: &'a str,
    new: Option<&'a str>,
    /// A mention is the name, a dot and a coordinate.
    is_signal: bool,
}

impl Change<'_> {
    /// Whether the value can stay. `is_mention` says whether it is under one of the keys.
    fn apply(&self, value: &mut Tree, is_mention: bool) -> bool {
        match value {
            Tree::Text(text) if is_mention => {
                let name = if self.is_signal { text.rsplit_once('.').unwrap_or_default().0 } else { text.as_str() };
                match self.new {
                    _ if name != self.old => {}
                    Some(new) => *text = format!("{new}{}", &text[name.len()..]),
                    None => return false,
                }
                true
            }
            Tree::List(items) => {
                let was_empty = items.is_empty();
                items.retain_mut(|item| self.apply(item, is_mention));
                was_empty || !items.is_empty()
            }
            Tree::Table(entries) => {
                let mut is_whole = true;
                entries.retain_mut(|(key, inner)| {
                    let is_kept = self.apply(inner, self.keys.contains(&key.as_str()));
                    is_whole &= is_kept || OPTIONAL.contains(&key.as_str());
                    is_kept || !OPTIONAL.contains(&key.as_str())
                });
                is_whole
            }
            _ => true,
        }
    }
}
