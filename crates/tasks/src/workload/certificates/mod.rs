//! Issuing certificates on replicated engines, in virtual time.

mod report;

use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use cryptosim_catalog::{Arch, Mode};
use cryptosim_reference::key::public_pem;
use cryptosim_text::refuse;
use cryptosim_workloads::certificates::{self, Costs, Setup, figure, has_safe_primes, shipped_key};
pub use cryptosim_workloads::certificates::{Faulty, Forgery, Scheduler};

pub(super) use self::report::WORKLOAD;
pub use self::report::{Blame, Report};
use crate::design::DesignRequest;
use crate::flags::{Settings, Unreadable, choice, count, list, mode};
use crate::job::USUAL_SEED;
use crate::staging::StagedFolder;
use crate::system::{SystemRequest, note_size};
use crate::{Call, Observer, Privacy, Result, input};

/// The fewest that mask a fault.
const USUAL_REPLICAS: usize = 3;

/// With this many requests for each thread, the start hardly shows in the throughput.
const SETTLED_ROUNDS: usize = 20;

/// The service, its load and its faults. What is left out is as in the paper.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(mut_args(exclude_figure))]
pub struct Request {
    /// Run the five configurations of the paper's Figure 7, and show its figures beside ours
    #[arg(long)]
    pub figure: bool,
    /// Take host and network costs from this TOML file
    #[arg(long, value_name = "FILE")]
    pub costs: Option<PathBuf>,
    /// How many replicas, 1 to 9 [default: 3]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub replicas: Option<usize>,
    /// How a replica orders its threads [default: pds]
    #[arg(long, ignore_case = true, value_parser = choice([
        (Scheduler::Pds, PossibleValue::new("pds").help("Preemptive deterministic scheduling, in rounds")),
        (Scheduler::Npds, PossibleValue::new("npds").help("One thread at a time")),
        (Scheduler::Unscheduled, PossibleValue::new("none").alias("unscheduled").help("No order, so the replicas diverge")),
    ]))]
    pub scheduler: Option<Scheduler>,
    /// Give each replica the whole key in place of a share
    #[arg(long)]
    pub no_threshold: bool,
    /// Replicas, counted from 1, that return a wrong share, or a wrong certificate
    #[arg(long, value_name = "N[:share|:certificate]", value_parser = |text: &str| list(text, fault))]
    pub faulty: Vec<Faults>,
    /// Clients, each of which asks again when it is answered [default: 50]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub clients: Option<usize>,
    /// Requests in all [default: 300]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub requests: Option<usize>,
    /// Seed for the shares and the threads' timing [default: 1]
    #[arg(long, value_parser = count::<u64>)]
    pub seed: Option<u64>,
    /// The authority's private RSA key [default: one on shipped safe primes]
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// The shipped key's length: 1024 or 2048 [default: 1024]
    #[arg(long, value_name = "K", conflicts_with = "key", value_parser = count::<usize>)]
    pub bits: Option<usize>,
    /// Word size of the engines' processors [default: 64]
    #[arg(long, value_name = "S", value_parser = count::<usize>)]
    pub s: Option<usize>,
    /// How to run the engines [default: fast]
    #[arg(long, ignore_case = true, value_parser = mode())]
    pub mode: Option<Mode>,
    /// Take T_CK and area from this table in place of the papers'
    #[arg(long, value_name = "FILE")]
    pub timing: Option<PathBuf>,
    /// Write public.pem, and each certificate with its signature, into this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The size of each replica's engine.
    #[command(flatten)]
    pub system: SystemRequest,
}

/// The figure settles everything but the costs and the timing table.
fn exclude_figure(arg: clap::Arg) -> clap::Arg {
    if ["figure", "costs", "timing"].contains(&arg.get_id().as_str()) {
        arg
    } else {
        arg.conflicts_with("figure")
    }
}

/// The value of one `--faulty`.
type Faults = Vec<Faulty>;

fn fault(text: &str) -> Result<Faulty, Unreadable> {
    let (replica, kind) = text.split_once(':').unwrap_or((text, "share"));
    let replica = count::<usize>(replica)?.checked_sub(1).ok_or("replicas count from 1")?;
    let fault = match kind.trim().to_ascii_lowercase().as_str() {
        "share" => Forgery::Share,
        "certificate" => Forgery::Certificate,
        _ => return Err("a fault is `share` or `certificate`".into()),
    };
    Ok(Faulty { replica, fault })
}

/// Runs the service until every request is answered. Replicas that diverge give a report, and no error.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let setup = request.setup(observer)?;
    note_size(&setup.system, observer);
    let folder = request.out.as_deref().map(StagedFolder::create_empty).transpose()?;
    let mut written = Ok(());
    let mut save = |name: &str, bytes: &[u8]| {
        if let (Some(folder), Ok(())) = (&folder, &written) {
            written = folder.write(name, bytes);
        }
    };
    save("public.pem", public_pem(&setup.key).as_bytes());
    observer.begin(WORKLOAD, setup.requests as u64);
    let mut issued = 0;
    let outcome = certificates::run(&setup, |certificate| {
        save(&format!("{}.txt", certificate.serial), certificate.text.as_bytes());
        save(&format!("{}.sig", certificate.serial), &certificate.signature);
        issued += 1;
        observer.advance(issued);
    })?;
    observer.end();
    if request.key.is_some() && setup.threshold && !has_safe_primes(&setup.key) {
        observer.note(
            "the key's primes are not safe ones: shares still sign, but Shoup's proof does not hold",
        );
    }
    let settled = SETTLED_ROUNDS * setup.threads();
    if setup.requests < settled {
        observer.note(&format!("the throughput settles only from ‹requests› {settled}"));
    }
    written?;
    folder.map_or(Ok(()), |folder| folder.commit_all(Privacy::Public))?;
    Ok(Report::new(&setup, &outcome))
}

pub(super) fn read_costs(path: Option<&Path>) -> Result<Costs> {
    let read = |path| input::parsed(path, "costs", |text| Costs::shipped().overridden(text));
    path.map_or(Ok(Costs::shipped()), read)
}

impl Request {
    fn setup(&self, observer: &mut dyn Observer) -> Result<Setup> {
        let costs = read_costs(self.costs.as_deref())?;
        let parameters = Settings(self.s.iter().map(|s| ("s", s.to_string())).collect());
        let engine =
            DesignRequest { arch: Some(Arch::Engine), bits: self.bits, curve: None, parameters };
        let key = match &self.key {
            Some(path) => input::rsa_key(path)?,
            None => shipped_key(engine.bits(None)?).ok_or_else(|| {
                let cure = "for other sizes, give ‹key›";
                refuse!(OutOfRange, "bits", "safe primes ship for ‹bits› 1024 and 2048; {cure}")
            })?,
        };
        let table = input::table(self.timing.as_deref(), None)?;
        let processor = engine.build(Some(&key.modulus), observer)?;
        let replicas = self.replicas.unwrap_or(USUAL_REPLICAS);
        Ok(Setup {
            system: self.system.engine(processor, table.as_ref())?,
            mode: self.mode.unwrap_or(Mode::Fast),
            key,
            replicas,
            threshold: !self.no_threshold && replicas > 1,
            scheduler: self.scheduler.unwrap_or(Scheduler::Pds),
            faults: self.faulty.concat(),
            upset: None,
            clients: self.clients.unwrap_or(figure::CLIENTS),
            requests: self.requests.unwrap_or(figure::REQUESTS),
            costs,
            seed: self.seed.unwrap_or(USUAL_SEED),
        })
    }
}
