//! Issuing certificates on replicated engines, in virtual time.

mod report;

use std::path::{Path, PathBuf};

use cryptosim_catalog::{Arch, Mode};
use cryptosim_reference::key::public_pem;
use cryptosim_text::refuse;
use cryptosim_workloads::certificates::{self, Costs, Setup, figure, has_safe_primes, shipped_key};
pub use cryptosim_workloads::certificates::{Faulty, Forgery, Scheduler};

pub(super) use self::report::WORKLOAD;
pub use self::report::{Blame, Report};
use crate::design::DesignRequest;
use crate::job::USUAL_SEED;
use crate::staging::StagedFolder;
use crate::system::{SystemRequest, note_size};
use crate::{Call, Observer, Privacy, Result, input};

/// The fewest that mask a fault.
const USUAL_REPLICAS: usize = 3;

/// With this many requests for each thread, the start hardly shows in the throughput.
const SETTLED_ROUNDS: usize = 20;

/// The service, its load and its faults. What is left out is as in the paper.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A TOML file of host and network costs that override the shipped ones.
    pub costs: Option<PathBuf>,
    /// How many replicas; by default 3.
    pub replicas: Option<usize>,
    /// How a replica orders its threads; by default in rounds.
    pub scheduler: Option<Scheduler>,
    /// Whether each replica holds the whole key in place of a share.
    pub no_threshold: bool,
    /// The replicas that answer wrongly.
    pub faulty: Vec<Faulty>,
    /// How many clients. Each asks again when it is answered.
    pub clients: Option<usize>,
    /// How many requests in all.
    pub requests: Option<usize>,
    /// The seed for the shares and the threads' timing.
    pub seed: Option<u64>,
    /// A file with the authority's private key; by default, one is made of shipped safe primes.
    pub key: Option<PathBuf>,
    /// The length of that shipped key.
    pub bits: Option<usize>,
    /// The word size S of the engines' processors.
    pub s: Option<usize>,
    /// The size of each replica's engine.
    pub system: SystemRequest,
    /// How to run the engines; by default `fast`.
    pub mode: Option<Mode>,
    /// A timing table in place of the papers'.
    pub timing: Option<PathBuf>,
    /// A new or empty folder for the public key, and each certificate with its signature.
    pub out: Option<PathBuf>,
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
        let parameters = self.s.iter().map(|s| ("s", s.to_string())).collect();
        let engine =
            DesignRequest { arch: Some(Arch::Engine), bits: self.bits, curve: None, parameters };
        let key = match &self.key {
            Some(path) => input::rsa_key(path)?,
            None => shipped_key(engine.bits(None)?).ok_or_else(|| {
                let cure = "for other sizes, give ‹key›";
                refuse!(OutOfRange, "bits", "safe primes ship for ‹bits› 1024 and 2048; {cure}")
            })?,
        };
        let table = self.timing.as_deref().map(input::timing_table).transpose()?;
        let processor = engine.build(Some(&key.modulus), observer)?;
        let replicas = self.replicas.unwrap_or(USUAL_REPLICAS);
        Ok(Setup {
            system: self.system.engine(processor, table.as_ref())?,
            mode: self.mode.unwrap_or(Mode::Fast),
            key,
            replicas,
            threshold: !self.no_threshold && replicas > 1,
            scheduler: self.scheduler.unwrap_or(Scheduler::Pds),
            faults: self.faulty.clone(),
            clients: self.clients.unwrap_or(figure::CLIENTS),
            requests: self.requests.unwrap_or(figure::REQUESTS),
            costs,
            seed: self.seed.unwrap_or(USUAL_SEED),
        })
    }
}
