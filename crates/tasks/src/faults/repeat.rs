//! One flip, with its waveform.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cryptosim_faults::{Flip, Injection, Outcome};
use cryptosim_kernel::signal;
use cryptosim_ops::Field;
use cryptosim_waves::{Format, Recorder};
use serde::Serialize;

use super::{Request, naming};
use crate::staging::StagedFile;
use crate::test::rig::Rig;
use crate::{Observer, Privacy, Result};

const USUAL_WAVE: &str = "cryptosim-fault.vcd";

/// The scopes of the lane with the flip, and of the one without.
const SCOPES: [&str; 2] = ["faulty", "right"];

/// That of a bench's clock.
const PERIOD_NS: f64 = 10.0;

/// A waveform leaves out a memory of more bits, as all of them are read on every cycle.
const MOST_BITS: usize = 1 << 14;

/// What one flip came to.
#[derive(Clone, Debug, Serialize)]
pub struct Repeated {
    /// Its bit and its cycle.
    pub flip: String,
    /// The vector that it hit.
    pub vector: usize,
    /// What the core was doing then.
    pub phase: &'static str,
    /// What came of it.
    pub outcome: Outcome,
    /// The outputs with no fault, in hexadecimal.
    pub expected: BTreeMap<Field, String>,
    /// Those with the flip. A core that hung has none.
    pub found: BTreeMap<Field, String>,
    /// The rule of its handshake that the core broke, or the error that it raised.
    pub breach: Option<String>,
    /// The waveform.
    pub wave: Option<PathBuf>,
}

pub(super) type Wave = (PathBuf, (StagedFile, Format));

/// Refuses a waveform that cannot be written, before any work is done.
pub(super) fn stage(Request { flip, test, .. }: &Request) -> Result<Option<Wave>> {
    let path = test.outputs.wave.clone().unwrap_or(USUAL_WAVE.into());
    let is_wanted = flip.is_some() && !test.outputs.no_wave;
    is_wanted
        .then(|| Ok((path.clone(), StagedFile::waveform(&path, test.outputs.force)?)))
        .transpose()
}

pub(super) fn run(
    rig: &Rig<'_>,
    injection: &Injection<'_>,
    flip: Flip,
    phase: &'static str,
    wave: Option<Wave>,
    observer: &mut dyn Observer,
) -> Result<Repeated> {
    let (netlist, golden) = (rig.harness.netlist, injection.golden(flip.job));
    let (ports, top) = (netlist.port_signals(), &rig.subject.setup.top);
    let registers = netlist.registers.iter().map(|it| it.signal.clone());
    let own = Vec::from_iter(
        ports
            .iter()
            .map(|it| signal(&format!("ports.{}", it.path), it.width, None))
            .chain(registers),
    );
    let in_scope = |scope| {
        own.iter().map(move |it| signal(&format!("{scope}.{}", it.path), it.width, it.depth))
    };
    let signals = Vec::from_iter(SCOPES.into_iter().flat_map(in_scope));
    let shown = Vec::from_iter(
        (0..signals.len())
            .filter(|&it| signals[it].depth.is_none() || signals[it].bits() <= MOST_BITS),
    );
    let record = |(file, format): &(StagedFile, Format)| {
        let mut recorder = Recorder::new(file.file(), *format, top, &signals, &shown, PERIOD_NS)?;
        let mut written = Ok(());
        let found = injection.repeat(flip, |crowd| {
            let (cycle, circuit) = (crowd.clocks(), crowd.circuit());
            let read = |signal: usize, value: &mut _| match (signal / own.len(), signal % own.len())
            {
                (lane, port) if port < ports.len() => circuit.read_port(port, lane, value),
                (lane, place) => circuit.read(place - ports.len(), lane, value),
            };
            written = std::mem::replace(&mut written, Ok(()))
                .and_then(|()| recorder.sample_with(cycle, read));
        });
        written.and_then(|()| recorder.finish()).map(|()| found)
    };
    let (outcome, timed) = rig.watch(observer, "‹no_wave›", || {
        rig.harness.progress.begin("running the flip", golden.clocks);
        rig.harness.progress.expect(golden.clocks, golden.clocks);
        match &wave {
            Some((_, staged)) => record(staged).map_err(|cause| staged.0.failure(cause)),
            None => Ok(injection.repeat(flip, |_| {})),
        }
    })?;
    Ok(Repeated {
        flip: naming::spell(flip, netlist),
        vector: flip.job,
        phase,
        outcome,
        expected: golden.reply.digits.clone(),
        found: timed.reply.digits,
        breach: timed.reply.breach.map(|it| it.words),
        wave: wave
            .map(|(path, (file, _))| file.commit(Privacy::Public).map(|()| path))
            .transpose()?,
    })
}
