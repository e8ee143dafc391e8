//! The comparison of registers on every cycle.

use cryptosim_catalog::Mode;
use cryptosim_kernel::Signal;
use cryptosim_text::require;
use cryptosim_waves::Format;
use cryptosim_waves::diff::{self, ControlNames, Frame, Map, Mismatch, Pairing};
use cryptosim_waves::read::Dump;
use serde::Serialize;

use super::digits::Digits;
use super::request::Request;
use crate::fields::as_word;
use crate::staging::StagedFile;
use crate::subject::Subject;
use crate::{Observer, Privacy, Result};

/// The cycles before a difference that its history shows.
const CYCLES_BEFORE: u64 = 4;

/// The verdict, and what it covers.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// `None` if all that was compared agrees.
    pub first_mismatch: Option<WrongCycle>,
    /// How the model was run, which is `step`.
    #[serde(serialize_with = "as_word")]
    pub mode: Mode,
    /// The first cycle that was compared.
    pub first_cycle: u64,
    /// The last one, which is the one that differs if any does.
    pub last_cycle: u64,
    /// The waveform's scope that holds the core.
    pub scope: String,
    /// The paths of the model's signals that were compared.
    pub compared: Vec<String>,
    /// Those that the waveform lacks, in whole or in part.
    pub missing: Vec<String>,
    /// Those that the user left out.
    pub ignored: Vec<String>,
    /// How many signals the model has.
    #[serde(skip)]
    pub signal_count: usize,
    /// The signals that time the waveform.
    #[serde(skip)]
    pub controls: ControlNames,
    /// The waveform's tick in femtoseconds, if it has a timescale.
    #[serde(skip)]
    pub tick_fs: Option<u128>,
}

/// The first signal, in the model's order, that differs on the first cycle where any does.
#[derive(Clone, Debug, Serialize)]
pub struct WrongCycle {
    /// The cycle's number in the model.
    pub cycle: u64,
    /// The signal's path in the model.
    pub signal: String,
    /// That path, with the word's index if the waveform has the signal in words.
    pub part: String,
    /// The waveform's name for that part.
    pub variable: String,
    /// When the cycle begins, in the waveform's ticks.
    pub time: u64,
    /// The same in nanoseconds, if the waveform has a timescale.
    pub time_ns: Option<f64>,
    /// What the edge that began the cycle worked on; `None` for cycle 0.
    pub position: Option<String>,
    /// The value that was due; `None` if it is hidden, as it may reveal a secret.
    pub model: Option<Digits>,
    /// The value in the waveform, likewise.
    pub rtl: Option<Digits>,
    /// The bits that differ, lowest first. Beside a value of zero they are the other, so they are
    /// hidden too.
    pub bits: Vec<usize>,
    /// The other parts that differ on that cycle.
    pub also: Vec<String>,
    /// The part on the last few cycles, up to this one.
    #[serde(skip)]
    pub history: Vec<Moment>,
}

/// Both sides of one part on one cycle.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The cycle's number in the model.
    pub cycle: u64,
    /// The value that was due.
    pub model: Digits,
    /// The value in the waveform.
    pub rtl: Digits,
}

pub(super) fn compare(
    request: &Request,
    dump: Dump,
    map: &Map,
    subject: &Subject,
    excerpt: Option<(StagedFile, Format)>,
    privacy: Privacy,
    observer: &mut dyn Observer,
) -> Result<Report> {
    let (window, last) = (request.cycles.clone().unwrap_or(0..=u64::MAX), subject.last_cycle);
    require!(
        *window.start() <= last,
        OutOfRange,
        "cycles",
        "the job ends on cycle {last}, before the window starts; lower ‹cycles›"
    );
    let (signals, tick_fs) = (subject.run.model().signals().to_vec(), dump.tick_fs());
    let selected = subject.select(&signals, &request.signals, &["*"])?;
    let pairing = Pairing::new(&dump, subject.run.description(), &signals, &selected, map)
        .map_err(|cause| request.cannot_compare(cause))?;
    for pattern in &request.signals {
        let chosen = subject.select(&signals, std::slice::from_ref(pattern), &[])?;
        let is_there =
            chosen.is_empty() || pairing.pairs.iter().any(|pair| chosen.contains(&pair.signal));
        require!(
            is_there,
            Unusable,
            "signals",
            "‹signals›: {pattern} is not in the waveform, or the map ignores it"
        );
    }
    let comparison = diff::compare(dump, &pairing, map, &|| subject.run.model(), window)
        .map_err(|cause| request.cannot_compare(cause))?;
    pairing.warnings.iter().for_each(|warning| observer.note(warning));
    match (excerpt, &comparison.mismatch) {
        (Some((file, format)), Some(mismatch)) => {
            mismatch
                .write(file.file(), format, &pairing.pairs)
                .map_err(|cause| file.failure(cause))?;
            file.commit(privacy)?;
        }
        (Some(_), None) => observer.note("there is no difference, so ‹wave› wrote nothing"),
        (None, _) => {}
    }
    let mut compared: Vec<String> =
        pairing.pairs.iter().map(|pair| signals[pair.signal].path.clone()).collect();
    compared.dedup();
    Ok(Report {
        first_mismatch: comparison
            .mismatch
            .map(|it| WrongCycle::new(&it, &pairing, &signals, tick_fs))
            .map(|it| if privacy.hides() { it.hidden() } else { it }),
        mode: Mode::Step,
        first_cycle: *comparison.cycles.start(),
        last_cycle: *comparison.cycles.end(),
        controls: pairing.control_names(),
        scope: pairing.root,
        compared,
        missing: pairing.missing,
        ignored: pairing.ignored,
        signal_count: signals.len(),
        tick_fs,
    })
}

impl WrongCycle {
    fn hidden(self) -> Self {
        Self { model: None, rtl: None, bits: Vec::new(), history: Vec::new(), ..self }
    }

    fn new(
        mismatch: &Mismatch,
        pairing: &Pairing,
        signals: &[Signal],
        tick_fs: Option<u128>,
    ) -> Self {
        let Mismatch { cycle, position, pairs, frames } = mismatch;
        let pair = &pairing.pairs[pairs[0]];
        let moment = |frame: &Frame| {
            let (sides, width) = (&frame.values[pairs[0]], pair.width.max(pair.vector.width));
            Moment {
                cycle: frame.cycle,
                model: Digits::new(&sides.model, width),
                rtl: Digits::new(&sides.rtl, width),
            }
        };
        let frame = frames.iter().find(|frame| frame.cycle == *cycle);
        let frame = frame.expect("a mismatch keeps the cycle on which it was seen");
        let (Moment { model, rtl, .. }, time) = (moment(frame), frame.values[pairs[0]].ticks);
        let recent = cycle.saturating_sub(CYCLES_BEFORE)..=*cycle;
        Self {
            cycle: *cycle,
            signal: signals[pair.signal].path.clone(),
            part: pair.label.clone(),
            variable: pair.vector.name.clone(),
            time,
            time_ns: tick_fs.map(|tick| time as f64 * tick as f64 / 1e6),
            position: position.as_ref().map(ToString::to_string),
            bits: model.differences(&rtl),
            model: Some(model),
            rtl: Some(rtl),
            also: pairs[1..].iter().map(|&pair| pairing.pairs[pair].label.clone()).collect(),
            history: frames
                .iter()
                .filter(|frame| recent.contains(&frame.cycle))
                .map(moment)
                .collect(),
        }
    }
}
