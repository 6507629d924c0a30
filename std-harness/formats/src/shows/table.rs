//! A show in a spreadsheet: a column of times, and a column for each slider or servo.

use sinew_asset::board::Output;
use sinew_asset::rigging::{Control, Keyframe, Slider, WrittenClip};
use sinew_asset::{Asset, parse_any, parse_time};
use sinew_model::{Error, limits, suggest};

use super::numbers::{self, split_unit};
use super::{Hints, switch};
use crate::sheet::{self, Row};

/// The titles of a column of times. Those that are a unit need no other.
const TIME_TITLES: [(&str, &str); 12] = [
    ("time", ""),
    ("t", ""),
    ("timestamp", ""),
    ("s", "s"),
    ("sec", "s"),
    ("secs", "s"),
    ("second", "s"),
    ("seconds", "s"),
    ("ms", "ms"),
    ("milliseconds", "ms"),
    ("frame", "frames"),
    ("frames", "frames"),
];
const POSITION_UNITS: [&str; 6] = ["us", "µs", "μs", "microseconds", "counts", "count"];
const OTHER_UNITS: [&str; 8] = ["deg", "degrees", "°", "rad", "%", "m", "cm", "mm"];
/// s in which a channel goes on or off.
const SWITCHING: f64 = 0.001;
/// A value may pass its range by this share of it, as one does that was rounded.
const SLACK: f64 = 0.002;
/// A control with no range is taken to reach a kilometre or 160 turns.
const UNBOUNDED: [f64; 2] = [-1e3, 1e3];

/// A slider or a control's coordinate, and the servo that a column may give the positions of.
struct Channel<'a> {
    name: String,
    range: [f64; 2],
    output: Option<&'a Output>,
    /// Whether a number with no unit is a position of that servo.
    is_in_positions: bool,
}

struct Table<'a> {
    file: &'a str,
    header: Row,
    rows: Vec<Row>,
    decimal_mark: Option<char>,
}

pub(super) fn clip(
    file: &str,
    name: &str,
    text: &str,
    asset: &Asset,
    hints: &Hints,
    warnings: &mut Vec<String>,
) -> Result<WrittenClip, Error> {
    let is_channel = |title: &str| hints.alias(title).is_some() || find_titled(title, asset, hints).is_some();
    let is_title = |title: &str| time_unit(title).is_some() || is_channel(title);
    let (mut header, mut rows) = sheet::split(text, &is_title, |cell| cell).ok_or_else(|| {
        let fix = "give it a header with `time` and then the names of sliders or outputs, and save it as CSV";
        Error::new(file, format!("this is neither an export of Bottango or Blender nor a table of a show; {fix}"))
    })?;
    rows.retain(|row| row.cells != header.cells);
    if rows.first().is_some_and(is_row_of_units) {
        let units = header.cells.iter_mut().zip(rows.remove(0).cells);
        for (title, cell) in units {
            let unit = bare(&cell).to_lowercase();
            if is_unit(&unit) && name_and_unit(title).1 != unit {
                *title += &format!(" ({unit})");
            }
        }
    }
    let cells = rows.iter().flat_map(|row| &row.cells);
    let decimal_mark = cells.map(|cell| split_unit(cell).0).find_map(numbers::decimal_mark);
    let table = Table { file, header, rows, decimal_mark };
    let titles = &table.header.cells;
    let refuse = |column: usize, problem: String| table.error(&table.header, column, problem);
    limits::COLUMNS.check(titles.len()).map_err(|problem| refuse(0, format!("the header {problem}")))?;

    let timed = |(column, title): (usize, &String)| Some((column, time_unit(title).filter(|_| !is_channel(title))?));
    // A table may give frames beside its times.
    let time = titles.iter().enumerate().filter_map(timed).min_by_key(|found| found.1 == "frames");
    let (time_column, unit) =
        time.ok_or_else(|| refuse(0, "no column has the times; title one `time`, or `time (ms)`".into()))?;
    let times = table.times(time_column, &unit, hints)?;

    let mut clip = WrittenClip { name: name.to_owned(), ..WrittenClip::default() };
    let width = table.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    for column in (0..width.min(limits::COLUMNS.max)).filter(|column| *column != time_column) {
        let title = titles.get(column).map_or("", String::as_str);
        let is_left_out = [title, name_and_unit(title).0].iter().any(|name| hints.resolve(name).is_none());
        if is_left_out || table.cells(column).next().is_none() || timed((column, &title.to_owned())).is_some() {
            continue;
        }
        if let Some((_, row, cell)) = table.cells(column).find(|cell| is_color(cell.2)) {
            let fix = "name three sliders as the effect's `color`, and give each a column of numbers";
            return Err(table.error(row, column, format!("{cell:?} is a colour, which a table cannot key; {fix}")));
        }
        let Some(found) = find_titled(title, asset, hints) else {
            let has_values = table.cells(column).any(|(_, _, cell)| switch(cell).is_some() || table.is_number(cell));
            if has_values {
                return Err(refuse(column, unknown(title, asset, hints)));
            }
            warnings.push(format!("{file}: column {title:?} is no channel and has no number, so it is left out"));
            continue;
        };
        let (channel, unit) = found.map_err(|problem| refuse(column, problem))?;
        if clip.keys.0.iter().any(|earlier| earlier.0 == channel.name) {
            return Err(refuse(column, format!("column {title:?} sets {}, as another does; remove one", channel.name)));
        }
        let keys = table.keys(column, &channel, &unit, &times, asset)?;
        clip.keys.0.push((channel.name, keys));
    }
    if clip.keys.0.is_empty() {
        return Err(refuse(0, "no column has a value for a slider or an output; add rows under the header".into()));
    }
    Ok(clip)
}

impl Table<'_> {
    fn error(&self, row: &Row, column: usize, problem: String) -> Error {
        Error::new(self.file, problem).at_line(row.line, column + 1)
    }

    /// Those that are filled, each after its row's index and its row.
    fn cells(&self, column: usize) -> impl Iterator<Item = (usize, &Row, &str)> {
        let cells = self.rows.iter().enumerate().filter_map(move |(k, row)| Some((k, row, &**row.cells.get(column)?)));
        cells.filter(|cell| !cell.2.is_empty())
    }

    fn is_number(&self, cell: &str) -> bool {
        let (number, unit) = split_unit(cell);
        numbers::parse(number, self.decimal_mark, false).is_some() && (unit.is_empty() || is_unit(unit))
    }

    /// Each row's, in s.
    fn times(&self, column: usize, unit: &str, hints: &Hints) -> Result<Vec<f64>, Error> {
        if unit == "frames" && hints.frames_per_second.is_none() {
            let problem = "the table counts frames, and does not say how fast; give `sinew show import` its --fps";
            return Err(self.error(&self.header, column, problem.into()));
        }
        let mut times = Vec::<f64>::new();
        for row in &self.rows {
            let cell = row.cells.get(column).map_or("", String::as_str);
            let refuse = |problem: &str| self.error(row, column, format!("{cell:?} {problem}"));
            let time = self.seconds(cell, unit, hints).filter(|time| *time >= 0.0);
            let time = time.ok_or_else(|| refuse("is no time; write one from 0 up, as in 1.5, 500 ms or 1:02.5"))?;
            if times.last().is_some_and(|last| *last >= time) {
                return Err(refuse("is not later than the row above; make the times rise"));
            }
            limits::SHOW_SECONDS.check(time as usize).map_err(|problem| refuse(&problem))?;
            times.push(time);
        }
        Ok(times)
    }

    fn seconds(&self, cell: &str, unit: &str, hints: &Hints) -> Option<f64> {
        if cell.contains(':') {
            let mut parts = cell.split(':').map(|part| part.replace(',', ".").parse::<f64>().ok());
            return parts.try_fold(0.0, |sum, part| Some(60.0 * sum + part?)).filter(|_| cell.split(':').count() <= 3);
        }
        let (number, own_unit) = split_unit(cell);
        let unit = if own_unit.is_empty() { unit.to_owned() } else { time_unit(own_unit).unwrap_or(own_unit.into()) };
        let number = numbers::parse(number, self.decimal_mark, ["ms", "frames"].contains(&unit.as_str()))?;
        match unit.as_str() {
            "frames" => Some(number / hints.frames_per_second?),
            unit => parse_time(&format!("{number} {unit}")).ok(),
        }
    }

    fn keys(
        &self,
        column: usize,
        channel: &Channel<'_>,
        unit: &str,
        times: &[f64],
        asset: &Asset,
    ) -> Result<Vec<Keyframe>, Error> {
        let (name, mut keys) = (&channel.name, Vec::<Keyframe>::new());
        let (ends, is_switch, is_power) =
            (asset.off_and_on(name, channel.range), asset.is_switch(name), asset.is_power(name));
        let rest = asset.rigging.sliders.iter().find(|slider| slider.name == *name).map_or(0.0, Slider::rest);
        for (index, row, cell) in self.cells(column) {
            let (time, word) = (times[index], switch(cell));
            // A clip holds its first key from its start, which must turn nothing on early.
            if word.is_some() || is_switch || is_power && keys.is_empty() {
                let (since, held) = keys.last().map_or((0.0, rest), |last| (last.time, last.value[0]));
                keys.extend((since < time - SWITCHING).then(|| Keyframe::new(time - SWITCHING, held)));
            }
            let value = match word {
                Some(is_on) => ends[usize::from(is_on)],
                None => self.value(cell, channel, unit).map_err(|problem| {
                    self.error(row, column, format!("{cell:?} in column {:?} {problem}", self.header.cells[column]))
                })?,
            };
            keys.push(Keyframe::new(time, value));
        }
        Ok(keys)
    }

    /// The error is the rest of a sentence about the cell.
    fn value(&self, cell: &str, channel: &Channel<'_>, unit: &str) -> Result<f64, String> {
        let (number, own_unit) = split_unit(cell);
        let unit = if own_unit.is_empty() { unit.to_owned() } else { own_unit.to_lowercase() };
        let is_position = POSITION_UNITS.contains(&unit.as_str()) || unit.is_empty() && channel.is_in_positions;
        let no_number = || "is no value; write a number, on or off, or leave the cell empty".to_owned();
        let [usual, other] =
            [is_position, !is_position].map(|is_large| numbers::parse(number, self.decimal_mark, is_large));
        let number = usual.ok_or_else(no_number)?;
        let within = |value: f64, [low, high]: [f64; 2], what: &str| {
            let slack = SLACK * (high - low);
            let [shown_low, shown_high] = [low, high].map(|end| sinew_asset::tidy::digits(end, 4));
            let fix = "correct it, or put its unit in the title, as in \"jaw (deg)\" or \"jaw (us)\"";
            let is_within = (low - slack..=high + slack).contains(&value);
            is_within
                .then(|| value.clamp(low, high))
                .ok_or(format!("is outside {what}, {shown_low} to {shown_high}; {fix}"))
        };
        let value = |number: f64| match (is_position, channel.output) {
            (true, Some(output)) => Ok(output.signal_at(within(number, output.span(), "the servo's table")?)),
            (true, None) => Err(format!("is a servo's position, and no output has {} as its input", channel.name)),
            // A share of the way from the value nearest 0 to an end of the range.
            _ if unit == "%" => {
                let [low, high] = channel.range;
                let zero = 0.0_f64.clamp(low, high);
                let span = if number < 0.0 && low < zero || zero == high { zero - low } else { high - zero };
                within(zero + span * number / 100.0, channel.range, "its range")
            }
            _ => within(parse_any(&format!("{number} {unit}")).map_err(|_| no_number())?, channel.range, "its range"),
        };
        let found = value(number)?;
        match other.filter(|&other| other != number && channel.range != UNBOUNDED && value(other).is_ok()) {
            Some(other) => {
                Err(format!("may be {number} or {other}; write it with four decimals, or with no separator"))
            }
            None => Ok(found),
        }
    }
}

fn is_color(cell: &str) -> bool {
    cell.strip_prefix('#').is_some_and(|hex| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

fn is_unit(word: &str) -> bool {
    let word = word.to_lowercase();
    POSITION_UNITS.contains(&&*word) || OTHER_UNITS.contains(&&*word) || TIME_TITLES.iter().any(|own| own.0 == word)
}

/// Without brackets or spaces round it.
fn bare(unit: &str) -> &str {
    unit.trim_matches([' ', '(', ')', '[', ']', '（', '）'])
}

fn is_row_of_units(row: &Row) -> bool {
    row.cells.iter().map(|cell| bare(cell)).all(|cell| is_unit(cell) || ["", "-"].contains(&cell))
}

/// Splits `jaw (deg)`, `jaw [deg]`, `jaw deg` or `jaw_deg`.
fn name_and_unit(title: &str) -> (&str, String) {
    let parts = title.trim_end_matches([')', ']', '）']).rsplit_once(['(', '[', '（', ' ', '_', '/']);
    match parts.filter(|parts| is_unit(parts.1.trim())) {
        Some((name, unit)) => (name.trim_end_matches([' ', '(', '[']), unit.trim().to_lowercase()),
        None => (title, String::new()),
    }
}

/// The unit of a column of times, or `None` if the title is not one's.
fn time_unit(title: &str) -> Option<String> {
    let unit_of = |word: &str| TIME_TITLES.iter().find(|own| own.0.eq_ignore_ascii_case(word)).map(|own| own.1);
    let (name, unit) = name_and_unit(title);
    let implied = unit_of(name)?;
    Some(if unit.is_empty() { implied } else { unit_of(&unit)? }.to_owned())
}

/// The channel that a title names, and the unit that it gives.
fn find_titled<'a>(title: &str, asset: &'a Asset, hints: &Hints) -> Option<Result<(Channel<'a>, String), String>> {
    let (name, unit) = name_and_unit(title);
    let whole_unit = if hints.alias(title).is_some() { unit.clone() } else { String::new() };
    let found = |name: &str, unit: String| Some(find(hints.resolve(name)?, asset)?.map(|channel| (channel, unit)));
    found(title, whole_unit).or_else(|| found(name, unit))
}

/// A slider or a control's coordinate, or else an output. Letter case and spaces count only where they tell two apart.
fn find<'a>(name: &str, asset: &'a Asset) -> Option<Result<Channel<'a>, String>> {
    let (outputs, parameters) = (&asset.hardware.outputs, parameters(asset));
    let plain = |name: &str| name.to_lowercase().replace([' ', '-', '\u{a0}'], "_");
    let search = |is_it: &dyn Fn(&str) -> bool| {
        if let Some((name, range)) = parameters.iter().find(|own| is_it(&own.0)).cloned() {
            let output = outputs.iter().find(|output| output.input_name() == name);
            return Some(Ok(Channel { name, range, output, is_in_positions: false }));
        }
        let output = outputs.iter().find(|output| is_it(&output.name))?;
        Some(asset.keyed_input(output).map(|input| {
            let ends = [output.table.first(), output.table.last()].map(|point| point.map_or(0.0, |point| point[0]));
            let range = [ends[0].min(ends[1]), ends[0].max(ends[1])];
            Channel { name: input.to_owned(), range, output: Some(output), is_in_positions: true }
        }))
    };
    search(&|own| own == name).or_else(|| search(&|own| plain(own) == plain(name)))
}

/// Each slider and each coordinate of a control, with its range.
fn parameters(asset: &Asset) -> Vec<(String, [f64; 2])> {
    let sliders = asset.rigging.sliders.iter().map(|slider| (slider.name.clone(), slider.range));
    let coordinates = asset.rigging.controls.iter().flat_map(|control| {
        let ranges = control.ranges.map(|range| range.unwrap_or(UNBOUNDED));
        Control::COORDINATES.map(|word| format!("{}.{word}", control.bone)).into_iter().zip(ranges)
    });
    sliders.chain(coordinates).filter(|(_, [low, high])| low <= high).collect()
}

fn unknown(title: &str, asset: &Asset, hints: &Hints) -> String {
    if title.is_empty() {
        return "this column has values and no title; name its slider or output, or remove it".into();
    }
    let (parameters, name) = (parameters(asset), name_and_unit(title).0);
    let names = parameters.iter().map(|own| &*own.0).chain(asset.hardware.outputs.iter().map(|output| &*output.name));
    let name = hints.resolve(name).unwrap_or(name);
    let fix = suggest(name, indexmap::IndexSet::<_>::from_iter(names));
    format!("the rig has no slider or output {name:?}; {fix}")
}
