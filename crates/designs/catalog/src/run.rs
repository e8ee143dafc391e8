//! The one way to load, step and finish a job on any design.

use cryptosim_kernel::{Bits, Description, Model, PhaseCycles};

use crate::{Error, Mode};

/// What the hardware gave. Nothing has checked it yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// The words of the result port.
    pub raw: Bits,
    /// The edges that it took.
    pub cycles: PhaseCycles,
    /// The mode that produced it.
    pub mode: Mode,
}

/// A job that fits its design, with all that the host writes for it. Each kind of job has a `check`
/// of its own, which holds an [`Output`] against num-bigint.
pub trait Run {
    /// What the design says about itself.
    fn description(&self) -> &'static Description;

    /// The signals that show best what it does in a cycle.
    fn trace_signals(&self) -> &'static [&'static str] {
        self.description().trace_signals
    }

    /// The hardware on cycle 0, to be stepped.
    fn model(&self) -> Box<dyn Model>;

    /// Runs the job in `fast` mode.
    fn fast_output(&self) -> Result<Output, Error>;

    /// The cycle on which the job is due to finish, for progress bars and cycle windows.
    fn last_cycle(&self) -> u64;

    /// The cycle on which a model that has not finished counts as hung.
    fn cycle_limit(&self) -> u64 {
        with_margin(self.last_cycle())
    }

    /// Takes a [`Self::model`] from wherever it stands to its end.
    fn finish(&self, model: &mut dyn Model) -> Result<Output, Error> {
        finish(model, self.cycle_limit())
    }

    /// Runs the job from start to end.
    fn output(&self, mode: Mode) -> Result<Output, Error> {
        match mode {
            Mode::Step => self.finish(self.model().as_mut()),
            Mode::Fast => self.fast_output(),
        }
    }
}

/// So far beyond `due` that a model which is merely late shows its true count.
pub(crate) fn with_margin(due: u64) -> u64 {
    2 * due + 1024
}

pub(crate) fn finish(model: &mut dyn Model, limit: u64) -> Result<Output, Error> {
    model.run_to(limit);
    if !model.is_done() {
        return Err(Error::Hung(limit));
    }
    Ok(Output { raw: model.result(), cycles: model.cycles().clone(), mode: Mode::Step })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Design, Exponentiation, Job};

    #[test]
    fn a_model_that_is_still_running_at_its_limit_has_hung() {
        let job = Job::new(9u32.into(), 2u32.into(), 2u32.into()).unwrap();
        let run = Exponentiation::new(&Design::carry_save(4).unwrap(), &job).unwrap();
        let due = run.last_cycle();
        assert_eq!(finish(run.model().as_mut(), due - 1), Err(Error::Hung(due - 1)));
        assert_eq!(finish(run.model().as_mut(), due).unwrap().raw, 4.into());
    }
}
