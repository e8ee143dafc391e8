//! The smallest failure: its report, and its waveform.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use cryptosim_ops::{Field, Values};
use cryptosim_tool::is_interrupted;
use cryptosim_trial::{self as trial, Outcome, Trial};
use cryptosim_vectors::{Parameters, Vector};

use super::Request;
use super::repeat::Repeat;
use super::report::Smallest;
use super::sweep::Point;
use super::workshop::Workshop;
use crate::staging::{Kind, StagedFile};
use crate::{Observer, Privacy, Result};

const USUAL_WAVE: &str = "cryptosim-failure.vcd";

/// It looks into the first run of a sweep that fails.
pub(super) struct Inquiry<'a> {
    request: &'a Request,
    workshop: &'a Workshop,
    wave: Option<StagedFile>,
}

impl<'a> Inquiry<'a> {
    /// Refuses a waveform that cannot be written, before any work is done.
    pub(super) fn new(request: &'a Request, workshop: &'a Workshop) -> Result<Self> {
        let stage = |path| StagedFile::create(path, Kind::Waveform, request.outputs.force);
        let wave = request.outputs.wave.as_deref().map(stage).transpose()?;
        Ok(Self { request, workshop, wave })
    }

    pub(super) fn smallest(
        mut self,
        trial: &Trial<'_>,
        outcome: &Outcome,
        point: &Point,
        parameters: &Parameters,
        observer: &mut dyn Observer,
    ) -> Result<Option<Smallest>> {
        let request = self.request;
        let privacy = Privacy::of(parameters, request.show_private);
        // A case that is shrunk from a secret has many of its bits, and could not be shown either.
        let shrinks =
            !request.running.no_shrink && request.own.cases.is_empty() && !privacy.hides();
        let Some(found) = trial.smallest(outcome, shrinks, !request.running.no_shrink)? else {
            return Ok(None);
        };
        let (wave, wave_cycles) = match self.dump(trial, &found, privacy) {
            Ok(dumped) => dumped.unzip(),
            Err(_) if is_interrupted() => (None, None),
            // The verdict stands without a waveform that nobody asked for.
            Err(cause) if request.outputs.wave.is_none() => {
                observer.note(&format!("no waveform: {cause}"));
                (None, None)
            }
            Err(cause) => return Err(cause),
        };
        let operands = |vector: &Vector| -> Values {
            let operands = trial.operands(vector);
            if privacy.hides() { operands.only([Field::Modulus]) } else { operands }
        };
        let repeat = Repeat { request, parameters, trial, smallest: &found, privacy };
        Ok(Some(Smallest {
            is_shrunk: found.is_shrunk,
            only_after: found.before.iter().map(operands).collect(),
            only_before: found.after.iter().map(operands).collect(),
            manners: found.manners.clone(),
            power_up: repeat.power_up(),
            repeat: repeat.command(point),
            compare: wave.as_ref().and_then(|it| repeat.comparison(it)),
            wave,
            wave_cycles: wave_cycles.flatten(),
            failure: found.failure,
        }))
    }

    /// Gives the waveform's path, and if it has only the first cycles, their number.
    fn dump(
        &mut self,
        trial: &Trial<'_>,
        smallest: &trial::Smallest,
        privacy: Privacy,
    ) -> Result<Option<(PathBuf, Option<u64>)>> {
        let (path, file) = match (&self.request.outputs.wave, self.wave.take()) {
            (Some(path), Some(file)) => (path.clone(), file),
            (None, _) if !self.request.outputs.no_wave => {
                (USUAL_WAVE.into(), StagedFile::create(USUAL_WAVE.as_ref(), Kind::Waveform, false)?)
            }
            _ => return Ok(None),
        };
        let dumped = self.workshop.file(USUAL_WAVE);
        let cycles = trial.dump(smallest, &dumped)?;
        let copied = File::open(dumped).and_then(|mut dump| io::copy(&mut dump, &mut file.file()));
        copied.map_err(|cause| file.failure(cause))?;
        file.commit(privacy)?;
        Ok(Some((path, cycles)))
    }
}
