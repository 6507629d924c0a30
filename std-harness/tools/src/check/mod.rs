//! Finding faults in an asset, stage by stage. `docs/checking.md` lists the checks.

mod animation;
mod balance;
mod bodies;
mod controls;
mod deformation;
mod feet;
mod finding;
mod floor;
mod loads;
mod mesh;
mod parking;
mod relays;
mod scenery;
mod servos;
mod skeleton;
mod skin;

use sinew_asset::Syntax;
use sinew_formats::{Imported, LoadOptions, Loaded, Source};
use sinew_model::Error;
use sinew_model::humanoid::Stance;

use finding::Findings;
pub use finding::{Finding, Severity, Stage};
pub use loads::{Load, Loads, Supply};
pub use scenery::bodies_inside;

/// What an asset is held to. To pass a budget that is given is a fault, and to pass the usual one a warning.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standards {
    /// The most triangles in all meshes. Usually 100,000.
    pub triangles: Option<usize>,
    /// The most bones on one vertex. Usually 4.
    pub influences: Option<usize>,
    /// Whether the skeleton must be a whole humanoid, bound in the T-pose or the A-pose.
    pub humanoid: bool,
}

/// What the checks came to.
#[derive(Clone, Default)]
pub struct Report {
    /// The stages that had anything to check.
    pub stages: Vec<Stage>,
    /// By stage, faults first, and then by check.
    pub findings: Vec<Finding>,
    /// What loading mended or left out, and what could not be checked. Each names the file.
    pub warnings: Vec<String>,
    /// What the servos carry in each run.
    pub loads: Vec<Loads>,
    /// The rig, if it compiles.
    pub loaded: Option<Loaded>,
}

impl Report {
    /// Adds findings to a stage.
    pub fn add(&mut self, stage: Stage, list: Vec<Finding>) {
        self.run(stage, |findings| findings.list = list);
    }

    fn run(&mut self, stage: Stage, checks: impl FnOnce(&mut Findings)) {
        let mut findings = Findings::new(stage);
        checks(&mut findings);
        self.findings.append(&mut findings.list);
        self.findings.sort_by_key(|finding| (finding.stage, finding.severity, finding.check));
        self.stages.extend(Some(stage).filter(|stage| !self.stages.contains(stage)));
    }
}

/// Checks any file that [`sinew_formats::load`] takes. An error means that it could not be read at all.
pub fn check(file: &str, options: &LoadOptions, standards: Standards) -> Result<Report, Error> {
    check_source(&Source::read(file)?, options, standards)
}

/// The same, for a file that has been read.
pub fn check_source(source: &Source, options: &LoadOptions, standards: Standards) -> Result<Report, Error> {
    let (file, mut report) = (source.file(), Report::default());
    let mut options = options.clone();
    options.is_to_be_varied = true;
    let loaded = match source.load(&options) {
        Ok(loaded) => loaded,
        Err(error) => {
            // The compiler stops at the first limit that is reversed, and the checks name them all.
            if let Some(asset) = source.written_asset().filter(|_| !options.has_overrides()) {
                report.run(Stage::Rig, |findings| bodies::check_asset(&asset, findings));
            }
            if report.findings.iter().all(|finding| finding.severity != Severity::Fault) {
                return Err(error);
            }
            report.warnings.push(format!("nothing else was checked, since the rig does not compile: {error}"));
            return Ok(report);
        }
    };
    report.warnings.clone_from(&loaded.warnings);
    let rig = loaded.image.rig();
    for kind in rig.kinds().filter(|&kind| rig.kind(kind).is_some()).map(|kind| rig.kind_name(kind)) {
        report.warnings.push(format!("{file}: kind {kind:?} was not checked; check its own file"));
    }
    let sources = rig.model().map(|_| loaded.sources()).transpose()?;
    if let Some(sources) = &sources {
        let (model, sheets) = (&sources.model, sources.model.sheets());
        if !sheets.is_empty() {
            report.run(Stage::Mesh, |findings| mesh::check(model, rig, standards, findings));
        }
        report.run(Stage::Skeleton, |findings| skeleton::check(model, &sources.map, &sheets, standards, findings));
        if sheets.iter().any(|sheet| sheet.is_skinned()) {
            report.run(Stage::Skin, |findings| {
                skin::check(model, &sheets, standards, findings);
                deformation::check(model, &sources.map, &sheets, findings);
            });
        }
    } else if standards.humanoid {
        return Err(loaded.error("this rig has no skeleton for --humanoid to check; leave that out"));
    }

    let asset = sinew_asset::parse(file, &String::from_utf8_lossy(rig.source()), Syntax::Toml)?.0;
    let robot = source.written_robot()?;
    let quiet = animation::without_later_events(&loaded, &asset)?;
    let stance = |sources: &Imported| Stance::new(&sources.model, &sources.map).ok();
    let soles = sources.as_deref().and_then(|sources| floor::Soles::new(&sources.model, &stance(sources)?));
    soles.iter().for_each(|soles| report.run(Stage::Skeleton, |findings| soles.check_rest(findings)));
    let runs = animation::runs(&loaded, &quiet, &asset, soles.as_ref())?;
    let idle = sources.as_deref().map(|sources| controls::idle(&loaded, sources)).transpose()?;
    let mut parking = Ok(());
    report.run(Stage::Rig, |findings| {
        parking = parking::check(quiet.image.rig(), &asset, findings);
        match &robot {
            Some(robot) => bodies::check_robot(robot, findings),
            None => bodies::check_asset(&asset, findings),
        }
        bodies::check_rest(rig, findings);
        findings.list.extend(bodies_inside(rig));
        idle.iter().for_each(|idle| controls::check_zero(idle.image.rig(), findings));
        runs.iter().for_each(|run| run.turns.report(&run.name, findings));
    });
    report.warnings.extend(parking.err().map(|problem| format!("{file}: parking was not checked, since {problem}")));
    report.loads = runs.iter().filter_map(|run| run.loads.clone()).collect();
    if !runs.is_empty() {
        report
            .run(Stage::Animation, |findings| runs.into_iter().for_each(|run| findings.list.extend(run.findings.list)));
    }
    Ok(Report { loaded: Some(loaded), ..report })
}
