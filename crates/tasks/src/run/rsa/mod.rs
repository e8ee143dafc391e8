//! Exponentiations on a processor or the accelerator.

mod figures;
mod report;

use cryptosim_catalog::spec::Spec;
use cryptosim_catalog::system::System;
use cryptosim_catalog::{Design, Job, Mode, Outcome, host, papers};
use cryptosim_timing::Table;

use self::figures::Finished;
pub use self::report::{Crt, Report, Run};
use super::request::{Request, Setup};
use super::trace::{Label, RowKind, TraceSink};
use super::views::Views;
use super::watch::Watch;
use crate::Result;
use crate::fields::hex;
use crate::hardware::Hardware;
use crate::job::RsaOp;
use crate::settings::Settings;
use crate::subject::Subject;

pub(super) fn execute(
    request: &Request,
    Setup { mode, table, mut watch }: Setup,
    sink: &mut dyn TraceSink,
) -> Result<Report> {
    let bench = |design: &Design| Bench::new(request, *design, table.as_ref());
    let check = |design: &Design, job: &Job| watch.check(&bench(design)?.subject(job)?);
    let plan = request.job.plan(&request.design, check, sink)?;
    if let Some(remark) = plan.followed("waveforms and traces follow").filter(|_| watch.is_active())
    {
        sink.note(&remark);
    }
    let mut runs = Vec::new();
    for calculation in &plan.calculations {
        let bench = bench(&calculation.design)?;
        let run = |job| bench.run(std::mem::take(&mut watch), calculation.op, job, mode, sink);
        let outcomes = calculation.exponentiations().iter().map(run).collect::<Result<_>>()?;
        let finished = Finished { calculation, outcomes, system: bench.system };
        runs.push(finished.figures(bench.hardware, request.show_private)?);
    }

    let (design, hardware) = (&plan.design, runs[runs.len() - 1].hardware.clone());
    let (mut settings, description) = (Settings::of(Spec::of(design)), papers::describe(design));
    let private = plan.key.as_ref().and_then(|key| key.private.as_ref());
    let private_key = private.filter(|_| request.show_private).map(|key| {
        let parts = [
            ("d", &key.d),
            ("p", &key.p),
            ("q", &key.q),
            ("dp", &key.dp),
            ("dq", &key.dq),
            ("qinv", &key.qinv),
        ];
        parts.into_iter().map(|(name, part)| (name, hex(part))).collect()
    });
    let is_accelerator = request.design.is_system();
    Ok(Report {
        arch: if is_accelerator { "accelerator" } else { design.name() },
        variant: settings.take("variant"),
        bits: design.bits(),
        s: settings.take("s"),
        r_bits: design.r_bits(),
        mode,
        device: hardware.device.clone(),
        hardware,
        modulus: hex(plan.calculations[0].job.modulus()),
        runs,
        settings,
        private_key,
        title: if is_accelerator { "RSA accelerator (Saggese et al.)" } else { description.title },
        sizes: description.sizes,
        has_transfers: is_accelerator,
        origin: plan.origin,
        is_demonstration: plan.is_demonstration,
    })
}

/// A design, with the accelerator around it if the user asked for that.
struct Bench {
    design: Design,
    system: Option<System>,
    hardware: Hardware,
}

impl Bench {
    fn new(request: &Request, design: Design, table: Option<&Table>) -> Result<Self> {
        let system = request
            .design
            .is_system()
            .then(|| request.system.accelerator(design, table))
            .transpose()?;
        let hardware = match &system {
            Some(system) => Hardware::of_system(system),
            None => Hardware::bare(&host::timing(&design, table), design.name())?,
        };
        Ok(Self { design, system, hardware })
    }

    fn subject(&self, job: &Job) -> Result<Subject> {
        Subject::exponentiation(self.design, self.system.clone(), job.clone())
    }

    fn run(
        &self,
        watch: Watch,
        op: RsaOp,
        job: &Job,
        mode: Mode,
        sink: &mut dyn TraceSink,
    ) -> Result<Outcome> {
        let (Self { design, system, hardware }, subject) = (self, self.subject(job)?);
        if watch.is_active() && op == RsaOp::Decrypt {
            sink.note("a waveform or trace of a decryption reveals the private exponent");
        }
        let mut views = Views::begin(watch, &subject, &op.to_string(), sink);
        // Products lie below 2N.
        views.open_results(RowKind::Product, &["z", "p"], design.bits() + 1)?;
        let outcome = if mode == Mode::Step {
            let mut simulation = match system {
                Some(system) => system.load(job, Mode::Step)?,
                None => design.load(job)?,
            };
            views.step(host::model(&mut simulation), hardware.period_ns(), |views, model| {
                if let Some(product) = views.wants_results().then(|| model.product()).flatten() {
                    let values = [product.z, product.p];
                    views.row(product.cycle, Label::Index(product.index), &values)?;
                }
                Ok(u64::MAX)
            })?;
            simulation.finish()?
        } else {
            let delay = system.as_ref().map_or(Ok(0), |system| system.start_cycle(job))?;
            let mut jumper = host::jumper(design, job)?;
            while let Some(product) = jumper.next_product() {
                let values = [product.z, product.p];
                views.row(delay + product.cycle, Label::Index(product.index), &values)?;
            }
            match system {
                Some(system) => system.run(job, mode)?,
                None => host::finish_jumping(design, job, jumper)?,
            }
        };
        views.finish()?;
        Ok(outcome)
    }
}
