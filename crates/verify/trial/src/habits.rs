//! Habits in which right cores differ, found by trying each on a few probes.

use cryptosim_bench::{Intake, Knob, Manner, Pace, Promise, Style, Timed};
use cryptosim_vectors::Vector;

use crate::{Result, Session, Trial};

/// The clocks for which a probe is left after its answer, to see whether `done` stays up.
const LINGER: u32 = 4;

/// A habit may take this many clocks more than a job to show.
const SLACK: u64 = 64;

/// A core that has answered no probe is given these clocks to show a habit.
const SILENT_CLOCKS: u64 = 4096;

/// Above these clocks for a job, one probe stands for two.
const SLOW_CLOCKS: u64 = 1 << 15;

impl Trial<'_> {
    /// Whether each of `probes` gets one answer at this `pace`, right or not.
    fn is_answered(&self, probes: &[Vector], manner: Manner, pace: Pace) -> Result<bool> {
        let (pace, manners) = (Pace { is_guess: true, ..pace }, vec![manner; probes.len()]);
        let is_sound = |it: &Timed| {
            !it.reply.is_hung()
                && it.reply.breach.as_ref().is_none_or(|it| it.rule != "stray-result")
        };
        let session = Session { manners: &manners, ..self.session(probes, &pace) };
        let replies = self.runner.run(session, &mut |so_far| so_far.last().is_none_or(is_sound))?;
        Ok(replies.len() == probes.len() && replies.iter().all(is_sound))
    }

    /// Finds what the `done` of a handshake means, if a job takes `clocks`. Says whether a core that
    /// gave no answer now does.
    pub(crate) fn find_habits(&mut self, clocks: Option<u64>) -> Result<bool> {
        let Style::Handshake { hold, intake, can_overlap, .. } = self.bench.style else {
            return Ok(false);
        };
        let (usual, lingering) =
            (clocks.unwrap_or(SILENT_CLOCKS), Manner::default().with([(Knob::Linger, LINGER)]));
        let brief = Pace { timeout: self.pace.timeout.min(4 * usual + SLACK), usual, ..self.pace };
        let two = &self.ordinary[..self.ordinary.len().min(2)];
        let few = if usual > SLOW_CLOCKS { &two[..1] } else { two };

        let pulsed = Pace { pulses: true, hold: hold.unwrap_or(false), ..brief };
        let pulses = intake == Intake::Transfer
            || !pulsed.hold && self.is_answered(few, lingering, pulsed)?;
        let resting = Pace { rests: usual + SLACK, ..brief };
        let rests =
            !pulses && clocks.is_some() && self.is_answered(two, Manner::default(), resting)?;
        let overlaps = match intake {
            _ if !pulses || !can_overlap => false,
            Intake::Ready | Intake::Transfer => true,
            Intake::Start => false,
            // A pipeline gives as many results as it gets jobs, and any other core fewer.
            Intake::Valid => {
                let burst = Vec::from_iter(self.ordinary.iter().cycle().take(8).cloned());
                self.is_answered(
                    &burst,
                    lingering.with([(Knob::Eager, 1)]),
                    Pace { overlaps: true, ..pulsed },
                )?
            }
        };
        let (hold, rests) = (self.pace.hold && !pulses, if rests { self.pace.timeout } else { 0 });
        self.pace = Pace { hold, pulses, rests, overlaps, ..self.pace };
        Ok(clocks.is_none() && pulses && intake != Intake::Transfer)
    }

    /// The clocks from one vector to the next, for a core of fixed `latency` whose file gives none.
    pub(crate) fn find_interval(&self, latency: u64) -> Result<u64> {
        let Style::Pipeline { latency: stated, has_start, has_done, .. } = self.bench.style else {
            return Ok(1);
        };
        // With no valid bit at its end, a core that is started is not taken to overlap its vectors.
        if has_start && !has_done || !self.bench.has_clock() {
            return Ok(latency + 1);
        }
        let is_promised = self.terms.promises.iter().any(|&it| it != Promise::Stalls);
        if stated.is_some() || is_promised || latency == 0 {
            return Ok(1);
        }
        // With no handshake at all, a core may count on its inputs being held.
        let outputs = |interval| -> Result<Vec<_>> {
            let pace = Pace { is_guess: true, ..self.pipelined(latency, interval) };
            let replies = self.simulate(&self.ordinary, &pace, &mut |_| true)?;
            Ok(replies.into_iter().map(|it| it.reply.digits).collect())
        };
        Ok(if outputs(1)? == outputs(latency + 1)? { 1 } else { latency + 1 })
    }
}
