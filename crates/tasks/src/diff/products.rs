//! The comparison of Montgomery products, for a core with our algorithm and another timing.

use std::ops::ControlFlow;

use cryptosim_catalog::host::{length, to_bits, to_integer};
use cryptosim_catalog::products::{Due, Follower, Verdict};
use cryptosim_catalog::{Design, Job, Mode};
use cryptosim_text::refuse;
use cryptosim_waves::diff::{Map, Strobe, Strobes};
use cryptosim_waves::read::Dump;
use serde::Serialize;

use super::digits::Digits;
use super::request::Request;
use crate::fields::as_word;
use crate::{Observer, Privacy, Result};

const SQUARES_ALONE: &str =
    "The squares do not depend on the exponent: compare P too, to check the result.";

/// The verdict, in the order of products that fits the core best.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// `None` if the core showed every product that the result needs, and no wrong one.
    pub first_mismatch: Option<WrongProduct>,
    /// How the model was run, which is `fast`.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// How many of the core's products were right.
    pub products: usize,
    /// The units whose products take turns: `z` squares and `p` multiplies.
    pub units: &'static [&'static str],
    /// What a pass does not show, if it falls short of the result.
    #[serde(skip)]
    pub caveat: Option<&'static str>,
    /// The Montgomery radix R is 2 to this power.
    #[serde(skip)]
    pub r_bits: usize,
    /// The waveform's tick in femtoseconds, if it has a timescale.
    #[serde(skip)]
    pub tick_fs: Option<u128>,
}

/// The first product that fits no order. If the job has none left, nothing was due.
#[derive(Clone, Debug, Serialize)]
pub struct WrongProduct {
    /// Its cycle, counted in the waveform from the job's start.
    pub cycle: u64,
    /// The signal that holds it, as the user named that.
    pub signal: String,
    /// When that cycle begins, in the waveform's ticks.
    pub time: u64,
    /// The number of the product that was due.
    pub product: Option<usize>,
    /// The unit that it was due from.
    pub unit: Option<&'static str>,
    /// Its value, in the form below 2N that the core seems to use; `None` also if `rtl` is.
    pub model: Option<Digits>,
    /// The value in the waveform; `None` if it is hidden, as it may reveal a secret.
    pub rtl: Option<Digits>,
    /// The bits that differ, lowest first.
    #[serde(skip)]
    pub bits: Vec<usize>,
}

pub(super) fn compare(
    request: &Request,
    dump: Dump,
    map: &Map,
    design: &Design,
    job: &Job,
    privacy: Privacy,
    observer: &mut dyn Observer,
) -> Result<Report> {
    let strobes = Strobes::new(&dump, map).map_err(|cause| request.cannot_compare(cause))?;
    strobes.warnings.iter().for_each(|warning| observer.note(warning));
    let mut follower = Follower::new(design, job, request.units.as_deref())
        .map_err(|cause| request.cannot_compare(refuse!(Inapplicable, "valid", "{cause}")))?;
    let (mut wrong, tick_fs) = (None, dump.tick_fs());
    let take = |strobe: Strobe| {
        let is_known = strobe.value.unknown.limbs().is_empty();
        if follower.take(is_known.then(|| to_integer(&strobe.value.bits)).as_ref()) {
            return ControlFlow::Continue(());
        }
        wrong = Some(strobe);
        ControlFlow::Break(())
    };
    strobes.follow(dump, map, take).map_err(|cause| request.cannot_compare(cause))?;
    let (is_whole, Verdict { units, matched, due }) = follower.verdict();
    if wrong.as_ref().map_or(!is_whole, |strobe| strobe.is_open) {
        let valid = map.valid.as_deref().unwrap_or_default();
        let cause = refuse!(
            Unusable,
            "against",
            "it ends before the job does, after {matched} right products; dump more, or check that {valid} rises for each"
        );
        return Err(request.cannot_compare(cause));
    }
    let first_mismatch = wrong.map(|Strobe { cycle, ticks, value, .. }| {
        let found = to_integer(&value.bits);
        let width = length(&found).max(design.bits() + 1);
        let nearest = |due: &Due| {
            let forms = [due.value.clone(), &due.value + job.modulus()];
            let form = forms.into_iter().min_by_key(|form| (form ^ &found).count_ones());
            Digits::new(&to_bits(&form.unwrap_or_default()).into(), width)
        };
        let model = due.as_ref().map(nearest).filter(|_| !privacy.hides());
        let rtl = Digits::new(&value, width);
        WrongProduct {
            cycle,
            signal: map.result.clone().unwrap_or_default(),
            time: ticks,
            product: due.as_ref().map(|due| due.index),
            unit: due.as_ref().map(|due| due.unit),
            bits: model.as_ref().map_or(Vec::new(), |model| model.differences(&rtl)),
            model,
            rtl: (!privacy.hides()).then_some(rtl),
        }
    });
    let caveat = (first_mismatch.is_none() && units == ["z"]).then_some(SQUARES_ALONE);
    Ok(Report {
        first_mismatch,
        mode: Mode::Fast,
        products: matched,
        units,
        caveat,
        r_bits: design.r_bits(),
        tick_fs,
    })
}
