//! Which designs give a secret away by their time, and whether the study has asked for them.

use std::sync::OnceLock;

use cryptosim_catalog::ecc::{self, Curve};
use cryptosim_catalog::{Arch, Choice, Exponentiation, Job, Operation, Run};
use cryptosim_kernel::Setting;
use cryptosim_reference::montgomery::ones;
use itertools::Itertools;

use super::Study;
use super::space::{form_of, forms};
use crate::Error;
use crate::seeded::{seeded_job, seeded_multiplication};

/// A controller takes the same branches at any size, so a short key shows them.
const PROBE_BITS: usize = 128;

/// How a design's time stands to the secret of the study's operation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Secrecy {
    /// Its cycles are the same for every secret, or the operation has none.
    Kept,
    /// They depend on the secret, and the study has named the design all the same.
    Waived,
    /// They depend on it, so the design is no answer.
    Lost,
}

/// The forms of a study's designs. Each is run when it is first asked about.
pub(super) struct Judge<'a> {
    study: &'a Study,
    forms: Vec<(Choice, OnceLock<bool>)>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(study: &'a Study) -> Self {
        let forms = study.arch.iter().copied().flat_map(forms);
        Self { study, forms: forms.map(|form| (form, OnceLock::new())).collect() }
    }

    /// A design is named if the study's own values leave it no form with a constant time.
    pub(super) fn of(&self, choice: Choice) -> Secrecy {
        if !self.varies(form_of(choice)) {
            return Secrecy::Kept;
        }
        let is_named = self.unnamed(choice).is_empty()
            && (self.study.names_arch() || self.has_constant(choice.arch()));
        if is_named { Secrecy::Waived } else { Secrecy::Lost }
    }

    /// The settings of a variable-time design that the study would have to list, to name it.
    pub(super) fn unnamed(&self, choice: Choice) -> Vec<Setting> {
        let own = form_of(choice);
        let changes = |other: Choice| -> Vec<Setting> {
            let pairs = own.settings().iter().zip(other.settings().iter());
            pairs.filter(|(own, other)| own != other).map(|(own, _)| own).collect()
        };
        let others = self.forms.iter().map(|it| it.0).filter(|form| form.arch() == own.arch());
        let mut others: Vec<_> = others.map(|form| (changes(form), form)).collect();
        others.sort_by_key(|(changes, _)| changes.len());
        let mut unnamed = Vec::new();
        for (changes, form) in others {
            let is_held = |it: &Setting| self.study.lists(it.parameter) || unnamed.contains(it);
            if !changes.iter().any(is_held) && !self.varies(form) {
                unnamed.extend(changes.first().copied());
            }
        }
        own.settings().iter().filter(|it| unnamed.contains(it)).collect()
    }

    fn has_constant(&self, arch: Arch) -> bool {
        self.forms.iter().any(|&(form, _)| form.arch() == arch && !self.varies(form))
    }

    /// A form that cannot be run is not taken to be safe.
    fn varies(&self, form: Choice) -> bool {
        let probe = || match self.study.curve.first() {
            Some(curve) if form.arch().does(Operation::Points) => varies_by_scalar(form, curve),
            // The signature engine's sequencer has no input from its datapath.
            _ if self.study.verifies() || form.arch().does(Operation::Protocols) => Ok(false),
            _ => varies_by_exponent(form),
        };
        let known = self.forms.iter().find(|it| it.0 == form);
        known.is_none_or(|(_, verdict)| *verdict.get_or_init(|| probe().unwrap_or(true)))
    }
}

/// With a seeded exponent, the sparsest and the densest, each run through all of its bits.
fn varies_by_exponent(choice: Choice) -> Result<bool, Error> {
    let (design, job) = (choice.build(PROBE_BITS)?, seeded_job(PROBE_BITS, PROBE_BITS)?);
    let mut cycles = Vec::new();
    for exponent in [job.exponent().clone(), ones(1), ones(PROBE_BITS)] {
        let job = Job::new(job.modulus().clone(), exponent, job.base().clone())?;
        cycles
            .push(Exponentiation::new(&design, &job.with_exponent_bits(PROBE_BITS)?)?.last_cycle());
    }
    Ok(!cycles.iter().all_equal())
}

/// The same with scalars. Zero is no key, and is not tried.
fn varies_by_scalar(choice: Choice, curve: &Curve) -> Result<bool, Error> {
    let design = choice.build_ecc(curve.bits())?;
    let multiply = |scalar| ecc::Job::multiply(curve, scalar, curve.generator().clone());
    let dense = ones(curve.order().bits() as usize - 1);
    let mut cycles = Vec::new();
    for job in [seeded_multiplication(curve)?, multiply(ones(1))?, multiply(dense)?] {
        cycles.push(ecc::host::Loaded::new(&design, &job)?.last_cycle());
    }
    Ok(!cycles.iter().all_equal())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choice(arch: Arch, settings: &[(&str, &str)]) -> Choice {
        Choice::parse(arch, settings.iter().copied()).unwrap().choice
    }

    #[test]
    fn a_design_is_named_only_by_what_makes_its_time_vary() {
        let verdict = |study: &str, arch, window: &str| {
            let (study, choice) =
                (Study::parse(study).unwrap(), choice(arch, &[("window", window)]));
            let judge = Judge::new(&study);
            match judge.of(choice) {
                Secrecy::Lost => {
                    Vec::from_iter(judge.unnamed(choice).iter().map(|it| it.parameter.name))
                        .join(" ")
                }
                other => format!("{other:?}"),
            }
        };
        assert_eq!(verdict("arch = 'dsp'\ndepth = 3\ndsps = 8", Arch::Dsp, "1"), "window");
        assert_eq!(verdict("window = [1, 4]", Arch::Dsp, "1"), "Waived");
        assert_eq!(verdict("op = 'verify'", Arch::Dsp, "1"), "Kept");
        assert_eq!(verdict("bits = 512", Arch::Dsp, "2"), "Kept");
        // A window that is meant for the ring does not let this array in.
        assert_eq!(verdict("window = 4", Arch::Systolic, "4"), "radix arrays");
        assert_eq!(verdict("window = 4\narrays = 1\nradix = 2", Arch::Systolic, "4"), "Waived");
    }

    #[test]
    fn the_sizes_do_not_change_a_forms_verdict() {
        for (window, dsps) in ["1", "2", "6"].into_iter().flat_map(|it| [(it, "1"), (it, "40")]) {
            let ring = choice(Arch::Dsp, &[("window", window), ("dsps", dsps), ("s", "9")]);
            assert_eq!(varies_by_exponent(ring).unwrap(), window == "1");
        }
        let curve = Curve::named("secp160r1").unwrap();
        for algorithm in ["ladder", "comb"] {
            for count in ["1", "3"] {
                let design = choice(Arch::Ecc, &[("algorithm", algorithm), ("multipliers", count)]);
                assert!(!varies_by_scalar(design, &curve).unwrap());
            }
        }
    }
}
