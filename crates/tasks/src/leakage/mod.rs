//! Three verdicts on what a design gives away.

mod report;

use std::fs::File;
use std::path::PathBuf;

use clap::builder::PossibleValue;
use cryptosim_catalog::system::USUAL_KEYS;
use cryptosim_catalog::{Choice, Family, papers};
use cryptosim_leakage::{Assessment, Hardware, Npy, Probe, Setup, charts};
pub use cryptosim_leakage::{Groups, TTest};
use cryptosim_text::require;

pub use self::report::{Among, Report, Score};
use self::report::{Subject, Verdicts};
use crate::design::DesignRequest;
use crate::flags::{choice, count};
use crate::job::{BlindingRequest, USUAL_SEED, only_for};
use crate::run::ProbeRequest;
use crate::staging::{StagedFolder, resolved};
use crate::system::SystemRequest;
use crate::{Call, Observer, Privacy, Result};

/// Traces grow with the cube of K, and a leak shows at this size as at any.
const USUAL_BITS: usize = 256;

const USUAL_TRACES: u64 = 200;

/// The paper's engine.
const USUAL_CORES: usize = 15;

/// The numbers in an export: 4 GB.
const MOST_EXPORTED: u64 = 1 << 30;

/// A design, and how to measure it.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(mut_arg("arch", |arch| arch.required(true)))]
#[command(mut_arg("bits", |bits| bits.help("Modulus capacity K [default: 256, or the curve's]")))]
pub struct Request {
    /// Traces for the t-test, half in each group [default: 200]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub traces: Option<u64>,
    /// The inputs of its two groups
    #[arg(long, default_value = "fixed-random", ignore_case = true, value_parser = choice([
        (Groups::FixedRandom, PossibleValue::new("fixed-random").help("One base or point over and over, against random ones")),
        (Groups::RandomRandom, PossibleValue::new("random-random").help("A control, which must show no leak")),
        (Groups::FixedFixed, PossibleValue::new("fixed-fixed").help("Another such control")),
    ]))]
    pub groups: Groups,
    /// How each trace is sampled.
    #[command(flatten)]
    pub probe: ProbeRequest,
    /// What the host randomises.
    #[command(flatten)]
    pub blinding: BlindingRequest,
    /// The engine's processors [default: 15]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub cores: Option<usize>,
    /// Seed for the secret, the inputs, the blinding and the noise [default: 1]
    #[arg(long, value_parser = count::<u64>)]
    pub seed: Option<u64>,
    /// Write a plot of each verdict as SVG and PNG into this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub plots: Option<PathBuf>,
    /// Write the t-test's traces and its statistic as NumPy arrays into this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub export: Option<PathBuf>,
    /// The hardware to build.
    #[command(flatten)]
    pub design: DesignRequest,
}

/// Measures the design. Whatever it finds is a report, and no error.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let traces = request.traces.unwrap_or(USUAL_TRACES);
    let probe = Probe::new(request.probe.power_window, request.probe.noise)?;
    TTest::check_traces(traces)?;
    let (hardware, subject) = request.hardware(observer)?;
    let setup = Setup { hardware, blinding: request.blinding.all(), probe, seed: subject.seed };
    if request.export.is_some() {
        probe.check_fit(setup.cycles()?, MOST_EXPORTED / traces, "an export of this many takes")?;
    }
    let is_shared = request.has_one_folder()?;
    let plots = request
        .plots
        .as_deref()
        .filter(|_| !is_shared)
        .map(StagedFolder::create_empty)
        .transpose()?;
    let export = request.export.as_deref().map(StagedFolder::create_empty).transpose()?;
    let assessment = Assessment::new(setup)?;

    let timing = assessment.timing()?;
    observer.begin("reading the secret", assessment.processors() as u64);
    let readings = assessment.read_among_processors(|count| observer.advance(count as u64))?;
    observer.begin("traces", traces);
    let test = match &export {
        Some(folder) => exporting(&assessment, (traces, request.groups), folder, observer)?,
        None => assessment.t_test(traces, request.groups, |index, _| -> Result<()> {
            observer.advance(index + 1);
            Ok(())
        })?,
    };
    observer.end();

    if let Some(folder) = if is_shared { &export } else { &plots } {
        let mut all = vec![
            ("timing", charts::timing(&timing)),
            ("bits", charts::reading(&readings[readings.len() - 1].1)),
            ("t-test", charts::t_test(&test, probe)),
        ];
        all.extend((readings.len() > 1).then(|| ("processors", charts::masking(&readings))));
        all.iter()
            .try_for_each(|(name, chart)| folder.draw(name, |format| format.render(chart)))?;
    }
    [plots, export].into_iter().flatten().try_for_each(|it| it.commit_all(Privacy::Public))?;
    Ok(Report::new(subject, request, Verdicts { timing, readings, test, traces, probe }))
}

/// The t-test, with each group's traces and the statistic written into `folder`.
fn exporting(
    assessment: &Assessment,
    (traces, groups): (u64, Groups),
    folder: &StagedFolder,
    observer: &mut dyn Observer,
) -> Result<TTest> {
    let failure = |cause| folder.failure(cause);
    let create = |name: &str| File::create(folder.path().join(name));
    let open = |name, rows| Npy::new(create(name)?, &[rows, assessment.samples()]);
    let mut arrays = [
        open("first.npy", traces.div_ceil(2)).map_err(failure)?,
        open("second.npy", traces / 2).map_err(failure)?,
    ];
    let test = assessment.t_test(traces, groups, |index, trace| {
        observer.advance(index + 1);
        arrays[index as usize % 2].extend(trace.iter().copied()).map_err(failure)
    })?;
    let finish = || {
        let mut t = Npy::new(create("t.npy")?, &[assessment.samples()])?;
        t.extend(test.t.iter().copied())?;
        t.finish()?;
        arrays.into_iter().try_for_each(Npy::finish)
    };
    finish().map_err(failure)?;
    Ok(test)
}

impl Request {
    /// Whether the plots and the export go to the same folder.
    fn has_one_folder(&self) -> Result<bool> {
        let (Some(plots), Some(export)) = (&self.plots, &self.export) else { return Ok(false) };
        let [plots, export] = [plots, export].map(|folder| resolved(folder));
        require!(
            plots == export || !(plots.starts_with(&export) || export.starts_with(&plots)),
            Unusable,
            "plots",
            "one of ‹plots› and ‹export› is inside the other; give the same folder, or two apart"
        );
        Ok(plots == export)
    }

    fn hardware(&self, observer: &mut dyn Observer) -> Result<(Hardware, Subject)> {
        let choice: Choice = self.design.required_choice(observer)?;
        let (family, seed) = (choice.arch().family(), self.seed.unwrap_or(USUAL_SEED));
        only_for(
            "‹arch› engine",
            [("cores", self.cores.is_some() && !matches!(family, Family::Engine))],
        )?;
        let subject = |bits, title: &str, sizes: String, names| Subject {
            choice,
            bits,
            seed,
            heading: format!(
                "{title}\n{sizes}; secret from seed {seed}{}",
                self.blinding.remark(names)
            ),
        };
        if let Family::Curve = family {
            let curve = self.design.curve_or_usual(None)?;
            let bits = self.design.bits(Some(curve.p()))?;
            let sizes =
                format!("{}, {}", curve.name(), choice.word("algorithm").unwrap_or_default());
            let subject =
                subject(bits, choice.arch().description().summary, sizes, ["scalar", "point"]);
            return Ok((Hardware::Curve(choice.build_ecc(bits)?, curve.into()), subject));
        }
        require!(self.design.curve.is_none(), Inapplicable, "curve", "‹curve› is for ‹arch› ecc");
        let design = choice.build(self.design.bits.unwrap_or(USUAL_BITS))?;
        let (caption, cores) = (papers::describe(&design), self.cores.unwrap_or(USUAL_CORES));
        let around = SystemRequest { cores: Some(cores), area: None, keys: Some(USUAL_KEYS) };
        let (hardware, title) = match family {
            Family::Engine => (
                Hardware::System(around.engine(design, None)?.into()),
                format!(
                    "Processor 0 of {cores} in the RSA crypto-engine, while any others work on other keys"
                ),
            ),
            Family::Accelerator => (
                Hardware::System(around.accelerator(design, None)?.into()),
                "RSA accelerator".to_owned(),
            ),
            Family::Exponentiator(_) | Family::Curve => {
                (Hardware::Bare(design), caption.title.to_owned())
            }
        };
        Ok((hardware, subject(design.bits(), &title, caption.sizes, ["exponent", "base"])))
    }
}
