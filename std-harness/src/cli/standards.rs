//! What `sinew check` holds an asset to: its options, over a studio's file of the same keys.

use sinew_formats::text;
use sinew_model::{limits, suggest};
use toml_edit::Document;

use super::console::warn;
use crate::Error;

const KEYS: [&str; 5] = ["triangles", "influences", "humanoid", "allow", "strict"];

#[derive(clap::Args, Clone)]
#[group(skip)]
pub struct Args {
    /// Exit with 1 on a warning too
    #[arg(long)]
    pub strict: bool,
    /// Leave out the findings of this check. It may be given again
    #[arg(long, value_name = "CHECK")]
    pub allow: Vec<String>,
    /// More triangles than this are a fault [default: more than 100000 are a warning]
    #[arg(long, value_name = "N")]
    pub triangles: Option<usize>,
    /// More bones on a vertex than this are a fault [default: more than 4 are a warning]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    pub influences: Option<u8>,
    /// The skeleton must be a whole humanoid, in the T-pose or the A-pose
    #[arg(long)]
    pub humanoid: bool,
    /// A TOML file with any of the keys triangles, influences, humanoid, allow and strict. The options go before it
    #[arg(long, value_name = "FILE")]
    pub standards: Option<String>,
}

impl Args {
    /// With what the file adds.
    pub fn settled(&self) -> Result<Self, Error> {
        let (mut all, mut warnings) = (self.clone(), Vec::new());
        let Some(file) = &self.standards else { return Ok(all) };
        let text = text::read(file, limits::RIG_TEXT, &mut warnings)?;
        warnings.iter().for_each(|warning| warn(format_args!("{file}: {warning}")));
        sinew_model::room::TOML.check([text.as_str()]).map_err(|problem| Error::new(file, problem))?;
        let refuse = |problem: String, span: Option<std::ops::Range<usize>>| {
            Error::new(file, problem).at(&text, span.map(|span| span.start))
        };
        let document = Document::parse(text.as_str()).map_err(|error| {
            let fix = sinew_asset::syntax_fix(&text, error.span().map_or(0, |span| span.start));
            refuse(format!("this is not valid TOML: {}; {fix}", error.message()), error.span())
        })?;
        for (key, item) in document.iter() {
            let wants = |what: &str| refuse(format!("{key} has another kind of value; write {what}"), item.span());
            let whole = || {
                item.as_integer().or(item.as_float().filter(|number| number.fract() == 0.0).map(|number| number as i64))
            };
            match key {
                "triangles" => {
                    let count =
                        whole().and_then(|count| count.try_into().ok()).ok_or_else(|| wants("a whole number"))?;
                    all.triangles.get_or_insert(count);
                }
                "influences" => {
                    let count =
                        whole().filter(|count| (1..=8).contains(count)).ok_or_else(|| wants("a number from 1 to 8"))?;
                    all.influences.get_or_insert(count as u8);
                }
                "humanoid" => all.humanoid |= item.as_bool().ok_or_else(|| wants("true or false"))?,
                "strict" => all.strict |= item.as_bool().ok_or_else(|| wants("true or false"))?,
                "allow" => {
                    let names = item.as_array().and_then(|list| {
                        list.iter().map(|name| name.as_str().map(str::to_owned)).collect::<Option<Vec<_>>>()
                    });
                    all.allow.extend(names.ok_or_else(|| wants("a list of checks, such as [\"tearing\"]"))?);
                }
                _ => return Err(refuse(format!("there is no standard {key:?}; {}", suggest(key, KEYS)), item.span())),
            }
        }
        Ok(all)
    }
}
