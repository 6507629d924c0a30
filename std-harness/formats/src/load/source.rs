//! A file that has been read, and is still to be compiled.

use std::path::Path;

use sinew_asset::{Asset, Origin, Syntax, parse};
use sinew_core::RigImage;
use sinew_model::{Error, limits};

use super::world::Host;
use super::{LoadOptions, Loaded, compile, editable_text, model, revision_1, stored_asset};
use crate::inputs::Inputs;
use crate::{Format, file, meshes, text, unity, urdf, xml};

const DEMOS: &[(&str, &str)] = &[
    ("demo:humanoid", include_str!("../../rigs/humanoid.toml")),
    ("demo:head", include_str!("../../rigs/head.toml")),
    ("demo:skull", include_str!("../../rigs/skull.toml")),
    ("demo:glove", include_str!("../../rigs/glove.toml")),
    (crate::MOVES, include_str!("../../rigs/moves.toml")),
];

pub struct Source {
    file: String,
    contents: Contents,
    /// Of its decoding.
    warnings: Vec<String>,
}

enum Contents {
    Rig(String, Syntax),
    Urdf(String),
    Unity(String),
    Compiled(RigImage),
    /// It is read with the other files of a model.
    Model,
    /// Bare triangles, which are read as those of `--level` are.
    Level,
}

impl Source {
    pub fn read(file: &str) -> Result<Self, Error> {
        let (mut warnings, refuse) = (Vec::new(), |problem: String| Error::new(file, problem));
        let contents = match Format::of(file) {
            _ if file.starts_with("demo:") => Contents::Rig(demo(file)?.to_owned(), Syntax::Toml),
            Some(Format::Rig(syntax)) => Contents::Rig(text::read(file, limits::RIG_TEXT, &mut warnings)?, syntax),
            Some(Format::Urdf) => Contents::Urdf(xml::read(file, limits::RIG_TEXT, &mut warnings)?),
            Some(Format::Unity) => {
                Contents::Unity(unity::decode(file, &file::read(file, limits::LONG_TEXT)?, &mut warnings)?)
            }
            Some(Format::Compiled) => {
                let image = RigImage::from_bytes(&file::read(file, limits::BINARY)?)
                    .map_err(|error| refuse(error.to_string()))?;
                sinew_asset::check_memory(image.rig()).map_err(|refusal| refuse(refusal.problem))?;
                Contents::Compiled(image)
            }
            Some(Format::Model(_)) => Contents::Model,
            None if meshes::is_bare(file) && Path::new(file).is_file() => Contents::Level,
            None if meshes::is_bare(file) => return Err(refuse("there is no such file; check the path".into())),
            None if file.to_ascii_lowercase().ends_with(".xacro") => return Err(refuse(urdf::XACRO.into())),
            None => {
                let fix = format!(
                    "give a {} file, a level in .obj, .stl or .dae, or demo:humanoid",
                    Format::extensions(|_| true)
                );
                return Err(refuse(format!("this is not a kind of file that holds a rig; {fix}")));
            }
        };
        Ok(Self { file: file.to_owned(), contents, warnings })
    }

    /// A rig file that has this text, whatever is on disk.
    pub fn of_text(file: &str, text: String, syntax: Syntax) -> Self {
        Self { file: file.to_owned(), contents: Contents::Rig(text, syntax), warnings: Vec::new() }
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    /// The text of a rig file.
    pub fn rig_text(&self) -> Option<&str> {
        let Contents::Rig(text, _) = &self.contents else { return None };
        Some(text)
    }

    /// The asset of a rig file, whether or not it compiles.
    pub fn written_asset(&self) -> Option<Asset> {
        let Contents::Rig(text, syntax) = &self.contents else { return None };
        parse(&self.file, text, *syntax).ok().map(|parsed| parsed.0)
    }

    /// The robot of a URDF file, before the importer has mended it.
    pub fn written_robot(&self) -> Result<Option<urdf::WrittenRobot>, Error> {
        let Contents::Urdf(text) = &self.contents else { return Ok(None) };
        urdf::as_written(&self.file, text).map(Some)
    }

    pub fn load(&self, options: &LoadOptions) -> Result<Loaded, Error> {
        self.load_with(Inputs::new(options.asset_root.as_deref())?, options)
    }

    /// The same, with the models and the sounds that `earlier` has kept, and with its asset root.
    pub fn load_after(&self, earlier: &Loaded, options: &LoadOptions) -> Result<Loaded, Error> {
        self.load_with(earlier.inputs.clone(), options)
    }

    fn load_with(&self, mut inputs: Inputs, options: &LoadOptions) -> Result<Loaded, Error> {
        inputs.keeps_models = options.is_to_be_varied;
        let loaded = self.load_into(None, options, &mut inputs)?;
        inputs.release_models();
        Ok(Loaded { inputs, ..loaded })
    }

    /// `host` is the world of which it is a kind.
    pub(super) fn load_into(
        &self,
        host: Option<&Host<'_>>,
        options: &LoadOptions,
        inputs: &mut Inputs,
    ) -> Result<Loaded, Error> {
        let (file, mut warnings) = (self.file.as_str(), Vec::new());
        inputs.add(file);
        if options.floating && !matches!(self.contents, Contents::Urdf(_)) {
            let fix = "to free a body here, use --set bodies.NAME.kinematic=false";
            warnings.push(format!("--floating is for URDF files; {fix}"));
        }
        warnings.extend_from_slice(&self.warnings);
        let mut model_warnings = Vec::new();
        let mut loaded = 'loaded: {
            let written = match &self.contents {
                Contents::Rig(text, syntax) => parse(file, text, *syntax)?,
                Contents::Urdf(text) => urdf::import(file, text, options.floating, inputs, &mut warnings)?,
                Contents::Unity(text) => unity::import(file, text, inputs, &mut warnings)?,
                Contents::Model if host.is_none() => {
                    let asset = model::own_rig(file, options, inputs, &mut model_warnings)?;
                    (asset, Origin::imported(file, "", Default::default()))
                }
                Contents::Model => (model::bare_rig(file), Origin::imported(file, "", Default::default())),
                Contents::Level if options.wants_model && meshes::is_obj(file) => {
                    (model::bare_rig(file), Origin::imported(file, "", Default::default()))
                }
                Contents::Level => {
                    let (mut options, name) = (options.clone(), Path::new(file).file_stem().unwrap_or_default());
                    options.levels.insert(0, file.into());
                    let asset = Asset { name: name.to_string_lossy().into_owned(), ..Asset::default() };
                    let written = (asset, Origin::imported(file, "", Default::default()));
                    break 'loaded compile(file, written, &options, host, inputs, &mut warnings)?;
                }
                Contents::Compiled(image)
                    if options.has_overrides() || host.is_some_and(|host| host.changes(image.rig())) =>
                {
                    let recompiled_from = Some(image.rig().revision());
                    break 'loaded Loaded {
                        recompiled_from,
                        ..recompile(file, image, options, host, inputs, &mut warnings)?
                    };
                }
                Contents::Compiled(image) => break 'loaded Loaded::new(file, image.clone()),
            };
            compile(file, written, options, host, inputs, &mut warnings)?
        };
        loaded.warnings.splice(..0, warnings.iter().map(|warning| format!("{file}: {warning}")).chain(model_warnings));
        Ok(Loaded { file: file.to_owned(), ..loaded })
    }
}

/// Compiles the text that `image` carries. The files of its model must lie beside it.
pub(super) fn recompile(
    file: &str,
    image: &RigImage,
    options: &LoadOptions,
    host: Option<&Host<'_>>,
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<Loaded, Error> {
    let (image, name) = (revision_1::upgraded(image), format!("{file} (as TOML)"));
    compile(&name, stored_asset(&name, editable_text(file, &image)?, &image)?, options, host, inputs, warnings)
}

/// The text of a rig such as `demo:humanoid`, with its comments.
pub fn bundled_text(name: &str) -> Option<&'static str> {
    DEMOS.iter().find(|demo| demo.0 == name).map(|demo| demo.1)
}

fn demo(name: &str) -> Result<&'static str, Error> {
    bundled_text(name).ok_or_else(|| {
        let names: Vec<&str> = DEMOS.iter().map(|demo| demo.0).collect();
        Error::new(name, format!("no bundled rig has this name; use one of: {}", names.join(", ")))
    })
}
