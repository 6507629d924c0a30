//! The command streams in Bottango's exports: `AnimationCommands.json`, and the C++ of "Save to Code".

use indexmap::IndexMap;
use serde::Deserialize;
use sinew_model::Error;

/// What is exported for one hardware driver. Each stream has a command to a line.
#[derive(Default)]
pub(super) struct Driver {
    pub setup: String,
    /// By name. The commands that lead back to an animation's start are left out.
    pub animations: IndexMap<String, String>,
    /// Whether it is of `GeneratedCommandStreams.cpp`, which only older versions write.
    pub is_older: bool,
}

#[derive(Deserialize)]
struct JsonDriver {
    #[serde(rename = "Setup")]
    setup: JsonSetup,
    #[serde(rename = "Animations")]
    animations: Vec<JsonAnimation>,
}

#[derive(Deserialize)]
struct JsonSetup {
    #[serde(rename = "Controller Setup Commands")]
    commands: String,
}

#[derive(Deserialize)]
struct JsonAnimation {
    #[serde(rename = "Animation Name")]
    name: String,
    #[serde(rename = "Animation Commands")]
    commands: String,
}

/// `None` if the text is not one of Bottango's.
pub(super) fn read(file: &str, text: &str) -> Result<Option<Vec<Driver>>, Error> {
    if text.contains("\"Controller Setup Commands\"") {
        from_json(text)
            .map(Some)
            .map_err(|error| Error::new(file, format!("this export of Bottango is damaged: {error}; export it again")))
    } else if text.contains("PROGMEM") {
        let cut = || Error::new(file, "this export of Bottango is cut short; export it again");
        // Code that was pasted from a web page has spaces that only look right.
        from_code(&text.replace('\u{a0}', " ")).map(|driver| Some(vec![driver])).ok_or_else(cut)
    } else if ["namespace GeneratedCommandStreams", "namespace GeneratedCodeAnimations"]
        .iter()
        .any(|own| text.contains(own))
    {
        Err(Error::new(file, "this part of Bottango's export holds no animation; give the .cpp file of the same name"))
    } else {
        Ok(None)
    }
}

/// Both kinds of export write a line break as a backslash and an `n`.
fn lines(commands: &str) -> String {
    commands.replace("\\n", "\n")
}

fn from_json(text: &str) -> serde_json::Result<Vec<Driver>> {
    let driver = |JsonDriver { setup, animations }| {
        let names = sinew_model::names::unique(animations.iter().map(|own| own.name.as_str()), &[]);
        let animations = names.into_iter().zip(animations.iter().map(|own| lines(&own.commands))).collect();
        Driver { setup: lines(&setup.commands), animations, is_older: false }
    };
    Ok(serde_json::from_str::<Vec<JsonDriver>>(text)?.into_iter().map(driver).collect())
}

/// Reads each `const char NAME[] PROGMEM = "...";`. A long stream is split over several, as `ANIM_0_DATA0` and `ANIM_0_DATA1`.
fn from_code(text: &str) -> Option<Driver> {
    let (mut driver, mut streams) = (Driver::default(), IndexMap::<&str, String>::new());
    for definition in text.split("const char ").skip(1) {
        let Some((symbol, value)) = definition.split_once("[] PROGMEM") else { continue };
        let Some(mut rest) = value.trim_start_matches(['=', ' ', '\t', '\n']).strip_prefix('"') else { continue };
        let mut commands = String::new();
        loop {
            let (piece, after) = rest.split_once('"')?;
            commands += &lines(piece);
            let Some(next) = after.trim_start().strip_prefix('"') else { break };
            rest = next;
        }
        if symbol.starts_with("SETUP_") {
            driver.setup += &commands;
        } else if !symbol.ends_with("_LOOP") {
            *streams.entry(symbol.rsplit_once("_DATA").map_or(symbol, |parts| parts.0)).or_default() += &commands;
        }
    }
    let names = Vec::from_iter(streams.keys().map(|symbol| animation_name(text, symbol)));
    let names = sinew_model::names::unique(names.iter().map(String::as_str), &[]);
    driver.is_older = text.contains("SETUP_CHAR_STREAM");
    driver.animations = names.into_iter().zip(streams.into_values()).collect();
    Some(driver)
}

/// From the comment `// animation 0, "Wave"` for `ANIM_0`, or from an older export's `STREAM_WAVE_CHAR_STREAM`.
fn animation_name(text: &str, symbol: &str) -> String {
    let commented = symbol.strip_prefix("ANIM_").and_then(|index| {
        let line = text.split_once(&format!("// animation {index}, \""))?.1.lines().next()?;
        line.trim_end().strip_suffix('"').map(str::to_owned)
    });
    commented.unwrap_or_else(|| symbol.trim_start_matches("STREAM_").trim_end_matches("_CHAR_STREAM").to_lowercase())
}
