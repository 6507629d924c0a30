//! From the name of a file to a compiled rig.

use std::path::Path;

use sinew_core::RigImage;

use crate::Error;
use crate::asset::{self, Asset, Origin, Syntax};
use crate::import::{text, urdf};

const DEMOS: &[(&str, &str)] = &[("demo:humanoid", include_str!("../rigs/humanoid.toml"))];

/// Changes to make to a rig as it is loaded.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Ticks per second, in place of the rig's own.
    pub rate: Option<f64>,
    /// Solver steps per tick, in place of the rig's own.
    pub substeps: Option<u32>,
    /// Overrides of the form `dotted.path=value`, applied in order.
    pub set: Vec<String>,
    /// Leaves the root of a URDF robot free to move.
    pub floating: bool,
}

impl LoadOptions {
    fn has_overrides(&self) -> bool {
        self.rate.is_some() || self.substeps.is_some() || !self.set.is_empty()
    }
}

/// A rig that is ready to simulate.
#[derive(Clone)]
pub struct Loaded {
    /// The compiled rig.
    pub image: RigImage,
    /// What was mended or left out. Each names the file.
    pub warnings: Vec<String>,
    file: String,
}

impl Loaded {
    /// The rig as editable TOML, which compiles to the same bytes.
    pub fn to_toml(&self) -> Result<String, Error> {
        editable_text(&self.file, &self.image).map(str::to_owned)
    }
}

/// Reads and compiles `file`: a `.toml`, `.json`, `.urdf` or `.rig` file, or a bundled rig such as `demo:humanoid`.
pub fn load(file: &str, options: &LoadOptions) -> Result<Loaded, Error> {
    let extension = Path::new(file).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut warnings = Vec::new();
    if options.floating && extension != "urdf" {
        warnings
            .push("--floating is for URDF files; to free a body here, use --set bodies.NAME.kinematic=false".into());
    }
    let image = match extension.as_str() {
        _ if file.starts_with("demo:") => from_text(file, demo(file)?, Syntax::Toml, options, &mut warnings)?,
        "toml" | "json" => {
            let syntax = if extension == "toml" { Syntax::Toml } else { Syntax::Json };
            let text = text::decode(file, &read(file)?, &mut warnings)?;
            from_text(file, &text, syntax, options, &mut warnings)?
        }
        "urdf" => {
            let text = text::decode(file, &read(file)?, &mut warnings)?;
            let (asset, origin) = urdf::import(file, &text, options.floating, &mut warnings)?;
            compile(asset, origin, options, &mut warnings)?
        }
        "rig" => {
            let image = RigImage::from_bytes(&read(file)?).map_err(|error| Error::new(file, error.to_string()))?;
            if options.has_overrides() {
                let name = format!("{file} (as TOML)");
                from_text(&name, editable_text(file, &image)?, Syntax::Toml, options, &mut warnings)?
            } else {
                image
            }
        }
        "xacro" => return Err(Error::new(file, urdf::XACRO)),
        _ => {
            let message = "this is not a kind of file that holds a rig; \
                           give a .toml, .json, .urdf or .rig file, or demo:humanoid";
            return Err(Error::new(file, message));
        }
    };
    let warnings = warnings.iter().map(|warning| format!("{file}: {warning}")).collect();
    Ok(Loaded { image, warnings, file: file.to_owned() })
}

fn read(file: &str) -> Result<Vec<u8>, Error> {
    std::fs::read(file).map_err(|error| Error::new(file, format!("cannot be read: {error}; check the path")))
}

fn demo(name: &str) -> Result<&'static str, Error> {
    DEMOS.iter().find(|demo| demo.0 == name).map(|demo| demo.1).ok_or_else(|| {
        let names: Vec<&str> = DEMOS.iter().map(|demo| demo.0).collect();
        Error::new(name, format!("no bundled rig has this name; use one of: {}", names.join(", ")))
    })
}

fn editable_text<'a>(file: &str, image: &'a RigImage) -> Result<&'a str, Error> {
    std::str::from_utf8(image.rig().source()).ok().filter(|text| !text.is_empty()).ok_or_else(|| {
        Error::new(file, "this rig was compiled without its editable text; use the file that it was made from")
    })
}

fn from_text(
    file: &str,
    text: &str,
    syntax: Syntax,
    options: &LoadOptions,
    warnings: &mut Vec<String>,
) -> Result<RigImage, Error> {
    let (asset, origin) = asset::parse(file, text, syntax)?;
    compile(asset, origin, options, warnings)
}

fn compile(
    mut asset: Asset,
    mut origin: Origin<'_>,
    options: &LoadOptions,
    warnings: &mut Vec<String>,
) -> Result<RigImage, Error> {
    for setting in &options.set {
        origin.set(&mut asset, setting, format!("--set {setting}"))?;
    }
    if let Some(rate) = options.rate {
        origin.set(&mut asset, &format!("rate={rate:?}"), format!("--rate {rate}"))?;
    }
    if let Some(substeps) = options.substeps {
        origin.set(&mut asset, &format!("substeps={substeps}"), format!("--substeps {substeps}"))?;
    }
    warnings.extend(asset.doubts());
    asset.compile().map_err(|refusal| origin.explain(&asset, &refusal))
}
