//! The job that a waveform should show.

use anyhow::{Result, bail};
use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::host;
use cryptosim_catalog::{Design, Job, Mode};
use cryptosim_kernel::Model;

use super::Args;
use crate::options::{Arch, refuse};
use cryptosim_tasks::input;

const LOADED: &str = "the job has been checked against the design";

pub(super) struct Subject {
    name: &'static str,
    /// Gives a fresh model on cycle 0.
    pub(super) start: Box<dyn Fn() -> Box<dyn Model>>,
    pub(super) last_cycle: u64,
    pub(super) exponentiation: Option<(Design, Job)>,
    /// Which of several jobs this is.
    pub(super) remark: Option<String>,
}

impl Subject {
    pub(super) fn top_scope(&self) -> String {
        self.name.replace('-', "_")
    }

    pub(super) fn new(args: &Args) -> Result<Self> {
        if args.design.arch == Some(Arch::Engine) {
            bail!(
                "a comparison follows one job; use --arch serial with --scope for one of the engine's processors"
            );
        }
        refuse(args.system.given_for_engine(), "--arch engine")?;
        if args.design.is_ecc() {
            let task = args.point.plan(&args.design, &args.job)?;
            let loaded = Loaded::new(&task.design, &task.job)?;
            let last_cycle = loaded.jump(|_| ()).1.total();
            let start = Box::new(move || host::into_model(loaded.clone().start()));
            return Ok(Self { name: "ecc", start, last_cycle, exponentiation: None, remark: None });
        }
        refuse(
            args.point.given().into_iter().chain([("--curve", args.design.has_curve())]),
            "--arch ecc",
        )?;
        let plan = args.job.plan(&args.design, |_, _| Ok(()))?;
        let remark = plan.followed("the comparison follows");
        let (design, job) = (plan.tasks[0].design, plan.tasks[0].exponentiations()[0].clone());
        let exponentiation = Some((design, job.clone()));
        if args.design.is_system() {
            let table = args.timing.as_deref().map(input::timing_table).transpose()?;
            let system = args.system.accelerator(design, table.as_ref())?;
            let last_cycle = system.last_cycle(&job)?;
            let start =
                Box::new(move || host::into_model(system.load(&job, Mode::Step).expect(LOADED)));
            return Ok(Self { name: "accelerator", start, last_cycle, exponentiation, remark });
        }
        let last_cycle = host::last_cycle(&design, &job);
        let start = Box::new(move || host::into_model(design.load(&job).expect(LOADED)));
        Ok(Self { name: design.name(), start, last_cycle, exponentiation, remark })
    }
}
