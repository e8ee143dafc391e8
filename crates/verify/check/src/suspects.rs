//! Where a core probably loses its carry, told from the rare events in the vectors that it fails.

use cryptosim_carries::Suspects;
use cryptosim_ops::{Field, Structure, Values, describe};
use cryptosim_vectors::Parameters;
use cryptosim_vectors::carries::Carries;
use rayon::prelude::*;

use crate::error::Result;
use crate::failure::Symptom;
use crate::judge::Judge;
use crate::rule::Due;

/// The directed vectors come first in a set, and those after them seldom cause an event.
pub const MOST_WEIGHED: usize = 8192;

/// The events that are named of those in other algorithms and other words.
const MOST_FURTHER: usize = 3;

/// The vectors whose events are held at once.
const BATCH: usize = 256;

/// A vector, and how a core did on it.
pub struct Witness {
    /// Its inputs, and any other of its fields.
    pub values: Values,
    /// Whether the core's value was wrong.
    pub has_failed: bool,
}

/// In words, the few events that set the failed `witnesses` apart from the others, if any do. The
/// witnesses are vectors of a set with these `parameters`, in their order.
pub fn suspects(parameters: &Parameters, witnesses: &[Witness]) -> Vec<String> {
    let witnesses = &witnesses[..witnesses.len().min(MOST_WEIGHED)];
    let failed = witnesses.iter().filter(|witness| witness.has_failed).count();
    // What most vectors fail is no rare event.
    if failed == 0 || 2 * failed > witnesses.len() {
        return Vec::new();
    }
    let carries = Carries::new(parameters, &witnesses[0].values);
    let own = likeliest(&carries, witnesses);
    if own.is_empty() {
        likeliest(&carries.further(), witnesses).into_iter().take(MOST_FURTHER).collect()
    } else {
        own
    }
}

fn likeliest(carries: &Carries, witnesses: &[Witness]) -> Vec<String> {
    let mut views: Vec<_> = carries.views.iter().map(|it| (it, Suspects::default())).collect();
    for batch in witnesses.chunks(BATCH) {
        let events: Vec<_> = batch.par_iter().map(|it| carries.observe(&it.values)).collect();
        for (witness, events) in batch.iter().zip(events) {
            for ((_, suspects), events) in views.iter_mut().zip(events) {
                suspects.add(&events, witness.has_failed);
            }
        }
    }
    let named = views.into_iter().flat_map(|(models, suspects)| {
        suspects.likeliest(models).into_iter().map(move |event| event + &carries.label(models))
    });
    named.collect()
}

impl Judge {
    /// The suspects of a results file. The set is read again for them.
    pub(crate) fn suspects(&self) -> Result<Vec<String>> {
        let parameters = &self.parameters;
        parameters.sizes().check(parameters.modulus.as_ref().map(|n| &n.0))?;
        let operation = describe(parameters.op);
        let of_key = [Field::P, Field::Q, Field::HalfRBits];
        let has_key = operation.structure == Structure::PrivateKey;
        let fields = || operation.inputs().chain(of_key.into_iter().filter(|_| has_key));
        let mut witnesses = Vec::new();
        self.each(|vector, judged| {
            if let Some(judged) = judged.filter(|_| witnesses.len() < MOST_WEIGHED) {
                let has_failed =
                    judged.failure.is_some_and(|it| matches!(it.symptom, Symptom::Value { .. }));
                witnesses.push(Witness { values: vector.values(fields())?, has_failed });
            }
            Ok(())
        })?;
        Ok(suspects(parameters, &witnesses))
    }
}
