//! Where two recordings part.

use std::collections::HashMap;

use sinew_core::trace::{Replay, Tick, first_difference};
use sinew_core::{BodyId, Command, Place, Rig};

use super::{Opened, distinguish, moment, word_name};
use crate::Error;

/// How `a` and `b` differ, one finding to a line, or no lines if they are the same. `on_tick` is called with the count
/// of steps replayed so far.
pub fn diff(a: Opened<'_>, b: Opened<'_>, on_tick: impl FnMut(u32)) -> Result<Vec<String>, Error> {
    let pair = Pair([a, b]);
    let replays = [a.replay()?, b.replay()?];
    let mut lines = pair.rig_differences();
    let same_rules = a.recording.rig().hash() == b.recording.rig().hash();

    let inputs = pair.ticks().find(|[a, b]| a.commands != b.commands);
    let states = if a.recording.first_state() == b.recording.first_state() {
        let snapshots_differ = |a: &Tick<'_>, b: &Tick<'_>| a.snapshot.zip(b.snapshot).is_some_and(|(a, b)| a != b);
        pair.ticks().find(|[a, b]| a.hash != b.hash || snapshots_differ(a, b)).map(|[a, _]| a.number)
    } else {
        Some(0)
    };

    if let Some(ticks) = &inputs {
        lines.push(pair.input_difference(ticks));
    }
    if let Some(tick) = states {
        let rig = a.recording.rig();
        let field = pair.locate(tick, replays, on_tick);
        lines.push(format!("the states first differ at {}: {field}", moment(rig, tick)));
        let order = match inputs {
            Some([input, _]) if input.number <= tick => "the inputs differed first",
            _ if tick == 0 => "the inputs did not differ first: the recordings start from different states",
            _ if !same_rules => "the inputs did not differ first: the rigs or their settings differ",
            _ => "the inputs did not differ first, nor did the rigs: `sinew verify` shows which recording is at fault",
        };
        lines.push(order.to_owned());
    }
    lines.extend(pair.contrast("the lengths differ:", |one| format!("{} ticks", one.recording.tick_count())));
    if states.is_none() && !lines.is_empty() {
        lines.push("the states are the same on every tick that both hold".to_owned());
    }
    Ok(lines)
}

struct Pair<'a>([Opened<'a>; 2]);

impl<'a> Pair<'a> {
    fn ticks(&self) -> impl Iterator<Item = [Tick<'a>; 2]> + use<'a> {
        self.0[0].recording.ticks().zip(self.0[1].recording.ticks()).map(<[Tick<'a>; 2]>::from)
    }

    fn rigs(&self) -> [Rig<'a>; 2] {
        self.0.map(|one| one.recording.rig())
    }

    fn in_each(&self, [a, b]: [String; 2]) -> String {
        format!("{a} in {} and {b} in {}", self.0[0].name, self.0[1].name)
    }

    fn contrast(&self, subject: &str, value: impl Fn(Opened<'a>) -> String) -> Option<String> {
        let values = self.0.map(value);
        (values[0] != values[1]).then(|| format!("{subject} {}", self.in_each(values)))
    }

    fn rig_differences(&self) -> Vec<String> {
        let [a, b] = self.rigs();
        if a.as_bytes() == b.as_bytes() {
            return Vec::new();
        }
        if a.hash() == b.hash() {
            return vec!["the rigs differ, but only in names, duration or source text".to_owned()];
        }
        let contrast = |subject: &str, value: &dyn Fn(Rig<'a>) -> String| {
            self.contrast(&format!("the rigs differ: {subject} is"), |one| value(one.recording.rig()))
        };
        let mass = |id: BodyId| {
            let value = |rig: Rig<'a>| rig.body(id).map_or_else(String::new, |body| format!("{} kg", body.mass));
            contrast(&format!("the mass of body {:?}", a.body_name(id)), &value)
        };
        let found = [
            contrast("the revision", &|rig| rig.revision().to_string()),
            contrast("the rate", &|rig| format!("{} Hz", rig.rate_hz())),
            contrast("substeps", &|rig| rig.substeps().to_string()),
            contrast("the spring law", &|rig| format!("{:?}", rig.spring_law()).to_lowercase()),
            contrast("the count of bodies", &|rig| rig.body_count().to_string()),
            contrast("the count of joints", &|rig| rig.joint_count().to_string()),
            contrast("the count of bones", &|rig| rig.model().map_or(0, |model| model.bones().len()).to_string()),
            a.bodies().filter(|&id| b.find_body(a.body_name(id)) == Some(id)).find_map(mass),
        ];
        let lines: Vec<String> = found.into_iter().flatten().collect();
        if !lines.is_empty() {
            return lines;
        }
        let by_hash = || contrast("the rig hash", &|rig| format!("{:016x}", rig.hash()));
        self.source_difference().or_else(by_hash).into_iter().collect()
    }

    /// The first line that differs in the editable texts that the rigs carry.
    fn source_difference(&self) -> Option<String> {
        let [a, b] = self.rigs().map(|rig| str::from_utf8(rig.source()).unwrap_or_default());
        let (index, lines) = a.lines().zip(b.lines()).enumerate().find(|(_, (a, b))| a != b)?;
        let lines = <[&str; 2]>::from(lines).map(|line| format!("`{line}`"));
        Some(format!("the rigs differ: line {} of their TOML is {}", index + 1, self.in_each(lines)))
    }

    fn input_difference(&self, ticks: &[Tick<'a>; 2]) -> String {
        let [a, b] = ticks.each_ref().map(|tick| tick.commands.clone());
        let index = a.zip(b).take_while(|(a, b)| a == b).count();
        let rigs = self.rigs();
        let commands = [0, 1].map(|side| match ticks[side].commands.clone().nth(index) {
            Some(command) => describe(rigs[side], command),
            None => "missing".to_owned(),
        });
        let tick = moment(rigs[0], ticks[0].number);
        format!("the inputs first differ in the step to {tick}: command {} is {}", index + 1, self.in_each(commands))
    }

    /// Names a field that differs at `tick`. Only hashes are recorded there, so both states are replayed. If a recording
    /// does not replay to its own hash, the next snapshots that differ have to serve.
    fn locate(&self, tick: u32, mut replays: [Replay<'a>; 2], mut on_tick: impl FnMut(u32)) -> String {
        let faithful = (1..=tick).all(|done| {
            on_tick(done);
            replays.iter_mut().all(|replay| replay.step() == Some(Ok(())))
        });
        if faithful {
            let field = self.field_difference(replays.each_ref().map(|replay| replay.simulation().state()));
            return field.unwrap_or_else(|| "they do not have the same fields".to_owned());
        }
        let from_snapshots = self.ticks().filter(|[a, _]| a.number >= tick).find_map(|[a, b]| {
            let [first, second] = [a.snapshot?, b.snapshot?].map(|state| state.words().collect::<Vec<u32>>());
            Some(format!("in the snapshots of tick {}, {}", a.number, self.field_difference([&first, &second])?))
        });
        from_snapshots.unwrap_or_else(|| "one recording does not replay, and no snapshots show the field".to_owned())
    }

    fn field_difference(&self, states: [&[u32]; 2]) -> Option<String> {
        let [a, b] = self.rigs();
        // Fields are paired by name, since two rigs need not lay their states out alike.
        let mut words_of_b: HashMap<String, Vec<usize>> = HashMap::new();
        for word in (0..states[1].len()).rev() {
            words_of_b.entry(word_name(b, word)).or_default().push(word);
        }
        let partners: Vec<Option<usize>> =
            (0..states[0].len()).map(|word| words_of_b.get_mut(&word_name(a, word))?.pop()).collect();
        let paired = partners.iter().zip(states[0]).map(|(partner, &own)| partner.map_or(own, |word| states[1][word]));
        let word = first_difference(a, paired, states[0])?;
        let values = distinguish([(a, word, states[0]), (b, partners[word]?, states[1])]);
        Some(format!("{} is {}", word_name(a, word), self.in_each(values)))
    }
}

/// A command, with the names of its parts in place of their ids.
fn describe(rig: Rig<'_>, command: Command) -> String {
    let mut places = vec![command.subject()];
    if let Command::Play(_, play) = command {
        places.extend([Place::Clip(play.clip)].into_iter().chain(play.mask.map(Place::Mask)));
    }
    places.into_iter().fold(format!("{command:?}"), |text, place| {
        let id = match place {
            Place::Body(id) => format!("{id:?}"),
            Place::Joint(id) => format!("{id:?}"),
            Place::Morph(id) => format!("Morph({id:?})"),
            Place::Slider(id) => format!("Slider({id:?})"),
            Place::Control(id) => format!("{id:?}"),
            Place::Output(id) => format!("{id:?}"),
            Place::Clip(id) => format!("{id:?}"),
            Place::Mask(id) => format!("{id:?}"),
            _ => return text,
        };
        text.replace(&id, &super::place_name(rig, place))
    })
}
