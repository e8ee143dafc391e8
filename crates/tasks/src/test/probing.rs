//! What a built core's first answers tell.

use cryptosim_text::respell;
use cryptosim_trial::{Probe, Probed, Runner, Trial};

use super::build::Built;
use super::project::Project;
use super::report::Setup;
use super::sweep::Point;
use super::{Request, assumed};
use crate::vectors::Plan;
use crate::{Observer, Result};

/// A core whose pace and R are known.
pub(super) struct Acquainted<'a> {
    pub(super) trial: Trial<'a>,
    pub(super) plan: Plan,
    pub(super) probed: Probed,
    pub(super) setup: Setup,
    /// What the observer was told on the way.
    pub(super) notes: Vec<String>,
}

impl Built<'_> {
    pub(super) fn probe(
        &self,
        request: &Request,
        project: &Project,
        point: &Point,
        observer: &mut dyn Observer,
    ) -> Result<Acquainted<'_>> {
        let Self { simulation, terms, sizing, unconnected, .. } = self;
        let (bench, mut plan, mut notes) = (simulation.bench(), self.plan.clone(), Vec::new());
        let mut note = |text: &str| {
            observer.note(text);
            notes.push(respell(text, request.spell));
        };
        let probe = Probe {
            timeout: request.running.timeout,
            seeks_radix: sizing.r_bits.is_none() && plan.parameters.design.is_none(),
            knows_word: sizing.word_bits.is_some(),
        };
        let mut trial = Trial::new(simulation, terms, &plan.parameters)?;
        let probed = trial.probe(&probe, &mut note)?;
        let radix = match probed.radix {
            Some(found) => Some(assumed::adopt_radix(&mut plan.parameters, found, &mut note)?),
            None => (bench.operation.is_scaled_by_r || bench.has_constant_of_r())
                .then(|| format!("2^{}", plan.parameters.r_bits)),
        };
        let trial = trial.with_radix(plan.parameters.r_bits)?;
        let setup = Setup {
            top: project.top.clone(),
            op: project.op,
            simulator: simulation.compiler.simulator,
            simulator_version: simulation.compiler.version().to_owned(),
            parameters: point.iter().map(|(name, value)| (name.clone(), value.into())).collect(),
            bits: plan.parameters.bits,
            r_bits: plan.parameters.r_bits,
            timeout: trial.pace().timeout,
            assumed: assumed::rows(
                bench,
                unconnected,
                trial.pace(),
                &plan.parameters,
                *sizing,
                radix,
            ),
        };
        Ok(Acquainted { trial, plan, probed, setup, notes })
    }
}
