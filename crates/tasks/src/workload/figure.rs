//! The certificate service in the five configurations of its paper's Figure 7.

use cryptosim_catalog::Mode;
use cryptosim_catalog::papers::Printed;
use cryptosim_workloads::certificates::{Costs, figure};
use serde::Serialize;

use super::certificates::{Request, WORKLOAD, read_costs};
use crate::fields::as_word;
use crate::{Observer, Result, input};

/// Our throughputs beside the authors'.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    workload: &'static str,
    /// How the engines were run.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// In the figure's order.
    pub rows: Vec<Row>,
}

/// One configuration, in certificates a second.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// What the figure calls it.
    pub configuration: &'static str,
    /// What the authors measured.
    pub published: f64,
    /// What our service gives.
    pub ours: f64,
    /// How far ours is above theirs, as a share of theirs.
    pub error: f64,
    /// `calibrated` if it follows from a cost that was chosen to fit, and else `predicted`.
    pub status: &'static str,
    /// The authors' figure as they printed it, with its source.
    #[serde(skip)]
    pub printed: &'static Printed,
}

/// Runs all five configurations. They settle everything but the costs and the timing table.
pub fn execute(request: &Request, _: &mut dyn Observer) -> Result<Report> {
    let costs = read_costs(request.costs.as_deref())?;
    let table = input::table(request.timing.as_deref(), None)?;
    let is_the_papers = costs == Costs::shipped() && table.is_none();
    let row = |figure::Row { is_calibrated, published, throughput }| Row {
        configuration: &published.figure,
        published: published.number(),
        ours: throughput,
        error: throughput / published.number() - 1.0,
        status: if is_calibrated && is_the_papers { "calibrated" } else { "predicted" },
        printed: published,
    };
    let rows = figure::rows(costs, table.as_ref())?.into_iter().map(row).collect();
    Ok(Report { workload: WORKLOAD, mode: Mode::Fast, rows })
}
