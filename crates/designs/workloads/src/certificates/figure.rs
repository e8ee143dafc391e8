//! The five hardware rows of the paper's Figure 7.

use cryptosim_catalog::papers::{self, Printed, Status};
use cryptosim_catalog::system::{Cores, System, USUAL_KEYS};
use cryptosim_catalog::{Design, Mode, Variant};
use cryptosim_timing::Table;
use rayon::prelude::*;

use super::costs::Costs;
use super::keys::shipped_key;
use super::service::run;
use super::setup::{Scheduler, Setup};
use crate::Error;

/// The paper's synthetic Registration Authorities.
pub const CLIENTS: usize = 50;

/// Twenty rounds of the fifteen threads. Under PDS, the first ten run in a convoy.
pub const REQUESTS: usize = 300;

const REQUESTS_WITHOUT_CONVOY: usize = 90;

/// A configuration that the authors measured.
pub struct Row {
    /// Whether it follows from a shipped cost that was chosen to fit. If not, it is predicted.
    pub is_calibrated: bool,
    /// The authors' certificates a second.
    pub published: &'static Printed,
    /// Our certificates a second.
    pub throughput: f64,
}

/// Runs the paper's configurations at these `costs`, with `table` in the place of its own if there is one.
pub fn rows(costs: Costs, table: Option<&Table>) -> Result<Vec<Row>, Error> {
    let design = Design::serial(1024, 64, Variant::Saggese)?;
    let system = System::new(design, Cores::Within(None), USUAL_KEYS, table)?;
    let key = shipped_key(design.bits()).expect("tests read the shipped primes");
    let row = |(id, replicas, scheduler, threshold)| {
        let (system, key, faults) = (system.clone(), key.clone(), Vec::new());
        let requests = if scheduler == Scheduler::Pds { REQUESTS } else { REQUESTS_WITHOUT_CONVOY };
        let setup = Setup {
            system,
            mode: Mode::Fast,
            key,
            replicas,
            threshold,
            scheduler,
            faults,
            upset: None,
            clients: CLIENTS,
            requests,
            costs,
            seed: 1,
        };
        let published = papers::figure(&format!("certificates.{id}"));
        Ok(Row {
            is_calibrated: published.status == Some(Status::Calibrated),
            published,
            throughput: run(&setup, |_| ())?.throughput,
        })
    };
    let configurations = [
        ("baseline", 1, Scheduler::Unscheduled, false),
        ("pds", 3, Scheduler::Pds, false),
        ("npds", 3, Scheduler::Npds, false),
        ("pds-threshold", 3, Scheduler::Pds, true),
        ("npds-threshold", 3, Scheduler::Npds, true),
    ];
    configurations.into_par_iter().map(row).collect()
}
