//! Exponentiations on a processor or the accelerator.

mod figures;
mod report;

use cryptosim_catalog::system::{System, Transaction};
use cryptosim_catalog::{Choice, Design, Exponentiation, Job, Mode, Outcome, Output, host, papers};
use cryptosim_kernel::Product;
use cryptosim_text::require;
use cryptosim_timing::Table;

use self::figures::Finished;
pub use self::report::{Crt, Report, Run};
use super::Toggles;
use super::request::{Request, Setup};
use super::trace::{Label, RowKind, TraceSink};
use super::views::Views;
use super::watch::Watch;
use crate::fields::{hex, parameter, parameters};
use crate::hardware::Hardware;
use crate::job::RsaOp;
use crate::subject::Subject;
use crate::{Privacy, Result};

pub(super) fn execute(
    request: &Request,
    Setup { mode, table, mut watch }: Setup,
    sink: &mut dyn TraceSink,
) -> Result<Report> {
    let rig = |design: &Design| Rig::new(request, *design, table.as_ref());
    let blinding = request.blinding.all();
    let check = |design: &Design, job: &Job| {
        let first = if request.job.only_decrypts() { blinding } else { Default::default() };
        let job = first.longest(design, job)?;
        watch.check(&rig(design)?.subject(&job)?)
    };
    let plan = request.job.plan(&request.design, check, sink)?;
    if let Some(remark) = plan.followed("waveforms and traces follow").filter(|_| watch.is_active())
    {
        sink.note(&remark);
    }
    require!(
        !blinding.is_on() || plan.calculations.iter().any(|it| it.op == RsaOp::Decrypt),
        Inapplicable,
        "blind",
        "‹blind› protects a decryption, and needs its key's primes; use ‹op› decrypt, with a private ‹key› or the seeded one"
    );
    watch.follow(Privacy::new(plan.calculations[0].is_secret, request.show_private), sink)?;
    let mut runs = Vec::new();
    for calculation in &plan.calculations {
        let (rig, plain) = (rig(&calculation.design)?, calculation.exponentiations());
        // Even a count of toggles tells of the exponent.
        if !runs.is_empty() && request.job.key.is_some() {
            watch = Watch::default();
        }
        let blinded = calculation.blinded(blinding, plan.key.as_ref(), request.job.seed())?;
        let mut finished =
            Finished { calculation, done: Vec::new(), toggles: None, system: rig.system.clone() };
        for (index, plain) in plain.iter().enumerate() {
            let job = blinded.get(index).map_or(plain, |blinded| &blinded.job);
            let (mut outcome, toggles) = rig.run(watch.take(), calculation.op, job, mode, sink)?;
            if let Some(blinded) = blinded.get(index) {
                outcome.result = blinded.unblind(plain, &outcome.result)?;
                outcome.raw.clone_from(&outcome.result);
            }
            finished.done.push((job, outcome));
            finished.toggles = finished.toggles.into_iter().chain(toggles).reduce(Toggles::plus);
        }
        runs.push(finished.figures(rig.hardware, request.show_private)?);
    }

    let (design, hardware) = (&plan.design, runs[runs.len() - 1].hardware.clone());
    let largest = runs.iter().map(|run| &run.hardware).rfind(|it| it.usage.shortages().count() > 0);
    largest.unwrap_or(&hardware).warn(sink);
    // With CRT the processors that run have half of K.
    let [first, last] = [0, runs.len() - 1].map(|place| &plan.calculations[place].design);
    let (choice, description) = (Choice::of(design), papers::describe(first));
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
        variant: parameter(choice, "variant"),
        bits: design.bits(),
        s: parameter(choice, "s"),
        r_bits: design.r_bits(),
        mode,
        device: hardware.device.clone(),
        hardware,
        modulus: hex(plan.calculations[0].job.modulus()),
        runs,
        settings: parameters(choice, &["variant", "s"]),
        facts: host::hardware(last).facts(),
        private_key,
        title: if is_accelerator { "RSA accelerator (Saggese et al.)" } else { description.title },
        sizes: description.sizes,
        has_transfers: is_accelerator,
        origin: plan.origin + request.blinding.remark(["exponent", "base"]).as_str(),
        is_demonstration: plan.is_demonstration,
    })
}

/// A design, with the accelerator around it if the user asked for that.
struct Rig {
    design: Design,
    system: Option<System>,
    hardware: Hardware,
}

impl Rig {
    fn new(request: &Request, design: Design, table: Option<&Table>) -> Result<Self> {
        let system = request
            .design
            .is_system()
            .then(|| request.system.accelerator(design, table))
            .transpose()?;
        let hardware = match &system {
            Some(system) => Hardware::of_system(system),
            None => Hardware::bare(&host::timing(&design, table), table, design.name())?,
        };
        Ok(Self { design, system, hardware })
    }

    fn subject(&self, job: &Job) -> Result<Subject> {
        Subject::exponentiation(&self.design, self.system.as_ref(), job)
    }

    fn run(
        &self,
        watch: Watch,
        op: RsaOp,
        job: &Job,
        mode: Mode,
        sink: &mut dyn TraceSink,
    ) -> Result<(Outcome, Option<Toggles>)> {
        let (Self { design, system, hardware }, subject) = (self, self.subject(job)?);
        let mut views = Views::begin(watch, &subject, &op.to_string(), sink);
        // Products lie below 2N.
        let units = host::hardware(design).method().units;
        views.open_results(RowKind::Product, units, design.bits() + 1)?;
        let row = |views: &mut Views<'_>, delay: u64, product: Product| {
            let values: Vec<_> = product.values.into_iter().map(|unit| unit.value).collect();
            views.row(delay + product.cycle, Label::Index(product.index), &values)
        };
        let computation = Exponentiation::new(design, job)?;
        let output = if mode == Mode::Step {
            let mut model = subject.run.model();
            views.step(model.as_mut(), hardware.period_ns(), |views, model| {
                let product = views.wants_results().then(|| model.product()).flatten();
                product.map_or(Ok(()), |product| row(views, 0, product)).map(|()| u64::MAX)
            })?;
            subject.run.finish(model.as_mut())?
        } else {
            let transaction = system.as_ref().map(|it| Transaction::new(it, job)).transpose()?;
            let delay = transaction.as_ref().map_or(0, Transaction::start_cycle);
            let mut jumper = computation.jumper();
            while let Some(product) = jumper.next_product() {
                row(&mut views, delay, product)?;
            }
            let (raw, cycles) = jumper.finish();
            transaction.map_or(Ok(Output { raw, cycles, mode }), |_| subject.run.fast_output())?
        };
        Ok((computation.check(output)?, views.finish()?))
    }
}
