//! `cryptosim workload certificates`.

mod report;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use cryptosim_catalog::host::length;
use cryptosim_catalog::spec::USUAL_WORD_BITS;
use cryptosim_catalog::{Design, Variant};
use cryptosim_reference::key::public_pem;
use cryptosim_workloads::certificates::{
    self, Costs, Fault, Faulty, Scheduler, Setup, figure, has_safe_primes, shipped_key,
};

use self::report::{compare, json, text};
use crate::Mismatch;
use crate::console::{Console, Progress, note};
use crate::options::{ModeArg, SystemArgs, USUAL_BITS};
use crate::values::count;
use cryptosim_tasks::input;
use cryptosim_tasks::staging::StagedFolder;

/// Issue certificates on replicated engines with threshold RSA, in virtual time
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_args(exclude_figure))]
pub(super) struct Args {
    /// Run the five configurations of the paper's Figure 7, and show its figures beside ours
    #[arg(long)]
    figure: bool,
    /// Take host and network costs from this TOML file
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// How many replicas, 1 to 9
    #[arg(long, value_name = "N", default_value = "3", value_parser = count::<usize>)]
    replicas: usize,
    /// How a replica orders its threads
    #[arg(long, default_value = "pds", ignore_case = true)]
    scheduler: SchedulerArg,
    /// Give each replica the whole key in place of a share
    #[arg(long)]
    no_threshold: bool,
    /// Replicas, counted from 1, that return a wrong share, or a wrong certificate
    #[arg(long, value_name = "N[:share|:certificate]", value_parser = |text: &str| crate::values::list(text, fault))]
    faulty: Vec<Faults>,
    /// Clients, each of which asks again when it is answered
    #[arg(long, value_name = "N", default_value_t = figure::CLIENTS, value_parser = count::<usize>)]
    clients: usize,
    /// Requests in all
    #[arg(long, value_name = "N", default_value_t = figure::REQUESTS, value_parser = count::<usize>)]
    requests: usize,
    /// Seed for the shares and the threads' timing
    #[arg(long, default_value = "1", value_parser = count::<u64>)]
    seed: u64,
    /// The authority's private RSA key [default: one on shipped safe primes]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The shipped key's length: 1024 or 2048
    #[arg(long, value_name = "K", default_value_t = USUAL_BITS, conflicts_with = "key", value_parser = count::<usize>)]
    bits: usize,
    /// Word size of the engines' processors
    #[arg(long, value_name = "S", default_value_t = USUAL_WORD_BITS, value_parser = count::<usize>)]
    s: usize,
    /// How to run the engines
    #[arg(long, default_value = "fast", ignore_case = true)]
    mode: ModeArg,
    /// Take T_CK and area from this table in place of the papers'
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// Write public.pem, and each certificate with its signature, into this new or empty folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    system: SystemArgs,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim workload certificates --figure
  cryptosim workload certificates --faulty 2:share --out issued
  cryptosim workload certificates --scheduler npds --costs my-hosts.toml";

/// The figure settles everything but the costs.
fn exclude_figure(arg: clap::Arg) -> clap::Arg {
    if ["figure", "costs"].contains(&arg.get_id().as_str()) {
        arg
    } else {
        arg.conflicts_with("figure")
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum SchedulerArg {
    /// Preemptive deterministic scheduling, in rounds
    Pds,
    /// One thread at a time
    Npds,
    /// No order, so the replicas diverge
    #[value(alias = "unscheduled")]
    None,
}

const FAULTS: [(&str, Fault); 2] = [("share", Fault::Share), ("certificate", Fault::Certificate)];

/// The value of one `--faulty`.
type Faults = Vec<Faulty>;

fn fault(text: &str) -> Result<Faulty> {
    let (replica, kind) = text.split_once(':').unwrap_or((text, "share"));
    let kind = FAULTS.into_iter().find(|known| known.0.eq_ignore_ascii_case(kind.trim()));
    let replica = count::<usize>(replica)?.checked_sub(1).context("replicas count from 1")?;
    Ok(Faulty { replica, fault: kind.context("a fault is `share` or `certificate`")?.1 })
}

pub(super) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let read = |path| input::parsed(path, "costs", |text| Costs::shipped().overridden(text));
    let costs = args.costs.as_deref().map_or(Ok(Costs::shipped()), read)?;
    if args.figure {
        return compare(costs, console);
    }
    let setup = args.setup(costs)?;
    cryptosim_tasks::system::note_size(&setup.system, console);
    let folder = args.out.as_deref().map(StagedFolder::create_empty).transpose()?;
    let mut written = Ok(());
    let mut save = |name: String, bytes: &[u8]| {
        if let (Some(folder), Ok(())) = (&folder, &written) {
            written = folder.write(&name, bytes);
        }
    };
    save("public.pem".to_owned(), public_pem(&setup.key).as_bytes());
    let (mut progress, mut issued) = (Progress::new("certificates", args.requests as u64), 0);
    let report = certificates::run(&setup, |certificate| {
        save(format!("{}.txt", certificate.serial), certificate.text.as_bytes());
        save(format!("{}.sig", certificate.serial), &certificate.signature);
        issued += 1;
        progress.set(issued);
    })?;
    drop(progress);
    if args.key.is_some() && setup.threshold && !has_safe_primes(&setup.key) {
        note(
            "the key's primes are not safe ones: shares still sign, but Shoup's proof does not hold",
        );
    }
    if args.requests < 20 * setup.threads() {
        note(format_args!("the throughput settles only from --requests {}", 20 * setup.threads()));
    }
    written?;
    folder.map_or(Ok(()), StagedFolder::commit_all)?;
    if console.is_json() {
        console.object(&json(&setup, &report))?
    } else {
        console.line(text(&setup, &report))?
    }
    let failure = "the replicas gave different serial numbers; use --scheduler pds";
    ensure!(report.diverged == 0 && report.issued == args.requests, Mismatch(failure.into()));
    Ok(())
}

impl Args {
    fn setup(&self, costs: Costs) -> Result<Setup> {
        let key = match &self.key {
            Some(path) => input::rsa_key(path)?,
            None => shipped_key(self.bits).context(
                "safe primes ship for --bits 1024 and 2048; for other sizes, give --key",
            )?,
        };
        let table = self.timing.as_deref().map(input::timing_table).transpose()?;
        let design = Design::serial(length(&key.modulus), self.s, Variant::Saggese)?;
        Ok(Setup {
            system: self.system.request().engine(design, table.as_ref())?,
            mode: self.mode.into(),
            key,
            replicas: self.replicas,
            threshold: !self.no_threshold && self.replicas > 1,
            scheduler: match self.scheduler {
                SchedulerArg::Pds => Scheduler::Pds,
                SchedulerArg::Npds => Scheduler::Npds,
                SchedulerArg::None => Scheduler::Unscheduled,
            },
            faults: self.faulty.concat(),
            clients: self.clients,
            requests: self.requests,
            costs,
            seed: self.seed,
        })
    }
}
