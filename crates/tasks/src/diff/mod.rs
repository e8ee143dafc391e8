//! Finding the first place where a simulator's waveform differs from the model.

pub mod cycles;
mod digits;
pub mod products;
mod request;

use std::path::Path;

use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::{Arch, Design, Job, Mode};
use cryptosim_text::{refuse, require};
use cryptosim_waves::diff::{Map, starter};
use cryptosim_waves::read::Dump;
use serde::Serialize;

pub use self::digits::Digits;
pub use self::request::Request;
use crate::job::{KeyOp, Protocol, only_for};
use crate::staging::{Kind, StagedFile, protect};
use crate::subject::Subject;
use crate::{Call, Observer, Privacy, Result, input};

/// What was found. A difference is a report, and no error.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// What was done, and its verdict.
    #[serde(flatten)]
    pub finding: Finding,
    /// What the user should know, whatever the verdict.
    pub warnings: Vec<String>,
    /// In a sentence, that the waveform differs from the model; `None` if it does not.
    #[serde(skip)]
    pub failure: Option<String>,
}

/// The three things that a request may ask for.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Finding {
    /// Registers were compared on every cycle.
    Cycles(Box<cycles::Report>),
    /// Products were compared, whenever they came.
    Products(Box<products::Report>),
    /// Nothing was compared, and a map to start from was written.
    Starter {
        /// The new file's path.
        map: String,
    },
}

/// Compares the waveform with the model. Whatever leaves the verdict in doubt is an error.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    require!(
        request.mode != Some(Mode::Fast),
        Inapplicable,
        "mode",
        "fast mode has no cycles to compare; leave out ‹mode›"
    );
    let map = request.read_map()?;
    protect(&request.against);
    let stage = |path| StagedFile::waveform(path, request.force);
    let excerpt = request.wave.as_deref().map(stage).transpose()?;
    let dump = Dump::open(&request.against).map_err(|cause| request.cannot_compare(cause))?;
    let Expected { subject, exponentiation, remark, is_secret } = Expected::new(request, observer)?;
    let privacy = Privacy::new(is_secret, request.show_private);
    let mut warnings = Warnings { said: Vec::new(), observer };
    if let Some(remark) = &remark {
        warnings.note(remark);
    }
    let finding = if map.valid.is_some() || map.result.is_some() {
        let own = [
            ("cycles", request.cycles.is_some()),
            ("signals", !request.signals.is_empty()),
            ("wave", excerpt.is_some()),
            ("write_map", request.write_map.is_some()),
        ];
        only_for("a comparison of cycles, not of products", own)?;
        let (design, job) = exponentiation.ok_or_else(|| {
            refuse!(Inapplicable, "valid", "only an exponentiation has a sequence of products")
        })?;
        let report = products::compare(request, dump, &map, &design, &job, privacy, &mut warnings)?;
        warnings.said.extend(report.caveat.map(str::to_owned));
        Finding::Products(report.into())
    } else {
        only_for(
            "a comparison of products; give ‹valid› and ‹result›",
            [("units", request.units.is_some())],
        )?;
        match &request.write_map {
            Some(path) => write_starter(request, &dump, &map, &subject, path)?,
            None => Finding::Cycles(
                cycles::compare(request, dump, &map, &subject, excerpt, privacy, &mut warnings)?
                    .into(),
            ),
        }
    };
    let path = request.against.display();
    let failure = match &finding {
        Finding::Cycles(report) => {
            report.first_mismatch.as_ref().map(|_| format!("{path} differs from the model"))
        }
        Finding::Products(report) => report
            .first_mismatch
            .as_ref()
            .map(|_| format!("{path}: a product differs from the model's")),
        Finding::Starter { .. } => None,
    };
    Ok(Report { finding, warnings: warnings.said, failure })
}

fn write_starter(
    request: &Request,
    dump: &Dump,
    map: &Map,
    subject: &Subject,
    path: &Path,
) -> Result<Finding> {
    let file = StagedFile::create(path, Kind::Editable, request.force)?;
    let text = starter(dump, subject.run.description(), subject.run.model().signals(), map)
        .map_err(|cause| request.cannot_compare(cause))?;
    file.commit_with(text.as_bytes(), Privacy::Public)?;
    Ok(Finding::Starter { map: path.display().to_string() })
}

/// Passes each note on at once, and keeps it for the report.
struct Warnings<'a> {
    said: Vec<String>,
    observer: &'a mut dyn Observer,
}

impl Observer for Warnings<'_> {
    fn note(&mut self, text: &str) {
        self.observer.note(text);
        self.said.push(text.to_owned());
    }
}

/// The job that the waveform should show.
struct Expected {
    subject: Subject,
    exponentiation: Option<(Design, Job)>,
    /// Which of several jobs this is.
    remark: Option<String>,
    /// Whether its exponent or scalar is a secret of the user's.
    is_secret: bool,
}

impl Expected {
    fn new(request: &Request, observer: &mut dyn Observer) -> Result<Self> {
        let Request { design, system, job, point, .. } = request;
        require!(
            design.arch != Some(Arch::Engine),
            Inapplicable,
            "arch",
            "a comparison follows one job; use ‹arch› serial with ‹scope› for one of the engine's processors"
        );
        only_for("‹arch› engine", system.given_for_engine())?;
        if design.is_pka() {
            let Protocol { loaded, is_secret, .. } =
                request.signature.plan(design, job, point, observer)?;
            return Ok(Self {
                subject: Subject::new(loaded),
                exponentiation: None,
                remark: None,
                is_secret,
            });
        }
        only_for("‹arch› pka", request.signature.given())?;
        KeyOp::refuse_of_engine(job.op)?;
        if design.is_ecc() {
            let plan = point.plan(design, job, observer)?;
            let subject = Subject::new(Loaded::new(&plan.design, &plan.job)?);
            return Ok(Self {
                subject,
                exponentiation: None,
                remark: None,
                is_secret: plan.is_secret,
            });
        }
        only_for(
            "‹arch› ecc",
            point.given().into_iter().chain([("curve", design.curve.is_some())]),
        )?;
        let plan = job.plan(design, |_, _| Ok(()), observer)?;
        let (first, job) =
            (plan.calculations[0].design, &plan.calculations[0].exponentiations()[0]);
        let accelerator = || {
            let table = input::table(request.timing.as_deref(), None)?;
            system.accelerator(first, table.as_ref())
        };
        let system = design.is_system().then(accelerator).transpose()?;
        Ok(Self {
            subject: Subject::exponentiation(&first, system.as_ref(), job)?,
            exponentiation: Some((first, job.clone())),
            remark: plan.followed("the comparison follows"),
            // The waveform may be of the decryption, although the comparison follows the encryption.
            is_secret: plan.calculations.iter().any(|it| it.is_secret),
        })
    }
}
