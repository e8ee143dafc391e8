//! Judging a core's replies as a simulator gives them.

use std::collections::BTreeMap;

use cryptosim_ops::{Field, Value};
use cryptosim_text::require;
use cryptosim_text::spelling::Radix;
use cryptosim_vectors::{Parameters, Vector};

use crate::error::Result;
use crate::failure::{Breach, Failure, Symptom};
use crate::form::Port;
use crate::outputs::{Output, Outputs};
use crate::results::Number;
use crate::rule::{Answer, Due, Judged, Past, Rule};
use crate::tally::Tally;
use crate::verdict::Verdict;

/// What a core did with one vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// Each output in hexadecimal, with x or z for an unknown digit. Empty if the core hung.
    pub digits: BTreeMap<Field, String>,
    /// The clocks that it took, or that it was given before it counted as hung.
    pub cycles: u64,
    /// A pin of its handshake that was unknown on the way.
    pub unknown_pin: Option<String>,
    /// The first rule of its handshake or bus that it broke on the way.
    pub breach: Option<Breach>,
}

impl Reply {
    /// Whether the core gave no answer.
    pub fn is_hung(&self) -> bool {
        self.digits.is_empty()
    }
}

impl Due for Vector {
    fn value(&self, field: Field) -> Result<Value> {
        let has_field = self.values.contains_key(&field);
        require!(has_field, Missing, "expect", "these vectors have no number called {field}");
        Ok(self.values.value(field))
    }

    fn count(&self, field: Field) -> Option<u64> {
        self.values.get(&field)?.try_into().ok()
    }

    fn tags(&self) -> Result<Vec<&str>> {
        Ok(self.tags.clone())
    }
}

/// It says what is wrong with one reply.
#[derive(Clone)]
pub struct Referee(Rule);

impl Referee {
    /// For a core that gives these `fields`, of which there is at least one, on such a `port`.
    pub fn new(parameters: &Parameters, fields: &[Field], port: Port, cycle_offset: i64) -> Self {
        let outputs = Outputs::around(parameters, fields);
        Self(Rule::new(parameters, outputs, port, cycle_offset))
    }

    /// The failure, if `reply` is one.
    pub fn judge(&self, vector: &Vector, reply: &Reply) -> Result<Option<Failure>> {
        Ok(self.judge_after(&mut Past::default(), vector, reply, 1)?.failure)
    }

    /// The failure of `vector` that has this `symptom`.
    pub fn failure(&self, vector: &Vector, symptom: Symptom) -> Result<Failure> {
        self.0.failure(vector, symptom, 1)
    }

    fn judge_after(
        &self,
        past: &mut Past,
        vector: &Vector,
        reply: &Reply,
        line: usize,
    ) -> Result<Judged> {
        let Self(rule) = self;
        let digits = |output: &Output| reply.digits.get(&output.field);
        let symptom = match &reply.unknown_pin {
            Some(pin) => Symptom::UnknownPin { pin: pin.clone() },
            None if let Some(breach) = &reply.breach => Symptom::Protocol(breach.clone()),
            None if rule.outputs.iter().all(|it| digits(it).is_none()) => {
                Symptom::Hung { cycles: reply.cycles }
            }
            None => {
                let value =
                    |it| digits(it).map(|text| Number::of(it, text, Radix::Hex, line)).transpose();
                let values = rule.outputs.iter().map(value).collect::<Result<_, _>>()?;
                return rule.judge(
                    vector,
                    Answer { line, values, cycles: Some(reply.cycles) },
                    past,
                );
            }
        };
        Ok(Judged { failure: Some(rule.failure(vector, symptom, line)?), ..Judged::default() })
    }
}

/// It adds replies up to a verdict, in the order of their vectors.
pub struct Scoreboard {
    referee: Referee,
    tally: Tally,
    past: Past,
    lines: usize,
}

impl Scoreboard {
    /// For the vectors of `parameters`.
    pub fn new(parameters: &Parameters, referee: &Referee) -> Self {
        let tally = Tally::new(parameters, &referee.0);
        Self { referee: referee.clone(), tally, past: Past::default(), lines: 0 }
    }

    /// The next replies come from a new power-up. A simulated source of randomness starts again there, so its
    /// nonces may too.
    pub fn power_up(&mut self) {
        self.past.nonces = Default::default();
    }

    /// Counts `reply` in, and gives the failure if it is one.
    pub fn add(&mut self, vector: &Vector, reply: &Reply) -> Result<Option<Failure>> {
        self.lines += 1;
        let judged = self.referee.judge_after(&mut self.past, vector, reply, self.lines)?;
        let failure = judged.failure.clone();
        self.tally.add(vector, Some(judged))?;
        Ok(failure)
    }

    /// The verdict on the replies so far.
    pub fn finish(self, parameters: &Parameters) -> Verdict {
        self.tally.finish(0, Vec::new(), parameters)
    }
}
