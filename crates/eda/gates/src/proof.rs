//! Right and wrong are decided by real simulators, so gates must first show that they give the right answers.

use cryptosim_bench::Timed;
use cryptosim_ops::Field;
use cryptosim_vectors::Vector;

use crate::{Answer, Crowd, Error, Harness, Instruments, Result, Script, Seat, Stuck};

/// Scripts that have run with no fault, each in the lane of its place, and were answered rightly.
pub struct Proof<'a> {
    /// As they left it.
    pub crowd: Crowd<'a>,
    /// The replies to each.
    pub replies: Vec<Vec<Timed>>,
    /// The clocks that each took from the end of reset.
    pub clocks: Vec<u64>,
    /// The edge among those at which the core took the job, of a script that has just one.
    pub starts: Vec<u64>,
}

fn index(vector: &Vector) -> num_bigint::BigUint {
    vector.values[&Field::Index].clone()
}

impl Harness<'_> {
    /// Whether `test` would let it pass.
    pub fn is_right(&self, &Answer { script, place, timed, .. }: &Answer<'_>) -> bool {
        self.trial.accepts(&script.jobs, place, timed)
    }

    /// The error, if gates that have no fault give a wrong `answer`. The real simulator tells whose it is.
    pub fn complaint(&self, answer: &Answer<'_>) -> Option<Error> {
        (!self.is_right(answer)).then(|| self.blame(answer))
    }

    fn blame(&self, &Answer { script, place, .. }: &Answer<'_>) -> Error {
        let (jobs, index) = (&script.jobs[..=place], index(&script.jobs[place].vector));
        match self.trial.replay(jobs, script.power_up) {
            Ok(replies) if replies.last().is_some_and(|it| self.trial.accepts(jobs, place, it)) => {
                Error::Differs(index)
            }
            Ok(_) => Error::CoreFails(index),
            Err(error) => error.into(),
        }
    }

    /// Runs up to a crowd's worth of `scripts`, with these nets [`watched`](Instruments::watched).
    pub fn prove<'a>(&'a self, scripts: &'a [Script], watched: &[Stuck]) -> Result<Proof<'a>> {
        let seats = Vec::from_iter(scripts.iter().map(Seat::from));
        let mut crowd = self.crowd_with(&seats, Instruments { watched, ..Instruments::default() });
        let (mut replies, mut error) = (vec![Vec::new(); scripts.len()], None);
        let [mut clocks, mut starts] = [(); 2].map(|()| vec![0; scripts.len()]);
        while crowd.live().any() && error.is_none() {
            let live = crowd.live();
            crowd.clock();
            crowd.answers(|answer| {
                error = error.take().or_else(|| self.complaint(&answer));
                answer.lanes.iter().for_each(|lane| replies[lane].push(answer.timed.clone()));
                true
            });
            (live ^ crowd.live()).iter().for_each(|lane| {
                (clocks[lane], starts[lane]) = (crowd.clocks(), crowd.began(lane))
            });
        }
        error.map_or(Ok(Proof { crowd, replies, clocks, starts }), Err)
    }

    /// The gates must answer the trial's first vectors rightly, and in the cycles that the real simulator took.
    pub fn agree(&self) -> Result<()> {
        let (vectors, cycles): (Vec<&Vector>, Vec<u64>) = self.trial.probes().unzip();
        let scripts = vectors
            .iter()
            .map(|&it| self.script(vec![it.clone().into()], self.trial.pace().power_up));
        let scripts = scripts.collect::<Result<Vec<_>, _>>()?;
        let proof = self.prove(&scripts, &[])?;
        let odd = proof
            .replies
            .iter()
            .zip(cycles)
            .position(|(own, cycles)| own[0].reply.cycles != cycles);
        odd.map_or(Ok(()), |place| Err(Error::Differs(index(vectors[place]))))
    }
}
