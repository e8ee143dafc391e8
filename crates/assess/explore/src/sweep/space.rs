//! All the designs of an architecture.
//!
//! A *size* is a parameter that takes any number in a range, such as S. The other parameters take a
//! few values each, and together make a design's *form*.

use cryptosim_catalog::{Arch, Choice};
use cryptosim_kernel::{Parameter, Values};
use itertools::Itertools;

/// Each size of `arch`, with its least and its greatest value.
pub(super) fn sizes(arch: Arch) -> impl Iterator<Item = (&'static Parameter, [usize; 2])> {
    arch.description().parameters.iter().filter_map(|&parameter| match parameter.values {
        Values::Range { least, most, .. } => Some((parameter, [least, most])),
        Values::Few(_) | Values::Words(_) => None,
    })
}

/// `choice` at the default of each size.
pub(super) fn form_of(choice: Choice) -> Choice {
    let usual = sizes(choice.arch()).map(|(parameter, _)| (parameter, parameter.default));
    choice.with(usual).unwrap_or(choice)
}

/// Every form that can be built, at the default of each size.
pub(super) fn forms(arch: Arch) -> Vec<Choice> {
    let values = |&parameter: &&'static Parameter| {
        let all = match parameter.values {
            Values::Range { .. } => vec![parameter.default],
            Values::Few(all) => all.to_vec(),
            Values::Words(words) => (0..words.len()).collect(),
        };
        all.into_iter().map(move |value| (parameter, value))
    };
    let all = arch.description().parameters.iter().map(values).multi_cartesian_product();
    all.filter_map(|settings| Choice::usual(arch).with(settings)).collect()
}
