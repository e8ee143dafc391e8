//! Judging a core's replies as a simulator gives them.

use std::collections::BTreeMap;

use cryptosim_ops::Field;
use cryptosim_text::refuse;
use cryptosim_text::spelling::Radix;
use cryptosim_vectors::{Parameters, Vector};
use num_bigint::BigUint;

use crate::Error;
use crate::failure::{Failure, Symptom};
use crate::results::{Answer, Flag, Number};
use crate::rule::{Due, Rule};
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
}

impl Reply {
    /// Whether the core gave no answer.
    pub fn is_hung(&self) -> bool {
        self.digits.is_empty()
    }
}

impl Due for Vector {
    fn number(&self, field: Field) -> Result<BigUint, Error> {
        let missing = || refuse!(Missing, "expect", "these vectors have no number called {field}");
        Ok(self.values.get(&field).ok_or_else(missing)?.clone())
    }

    fn count(&self, field: Field) -> Option<u64> {
        self.values.get(&field)?.try_into().ok()
    }

    fn tags(&self) -> Result<Vec<&str>, Error> {
        Ok(self.tags.clone())
    }
}

/// It says what is wrong with one reply.
#[derive(Clone, Copy)]
pub struct Referee(Rule);

impl Referee {
    /// For a core that gives `field`, or the point that results if `field` is its x.
    pub fn new(parameters: &Parameters, field: Field, cycle_offset: i64) -> Self {
        let is_point = field == Field::ResultX;
        let field = if is_point { Field::Result } else { field };
        Self(Rule { op: parameters.op, sizes: parameters.sizes(), field, is_point, cycle_offset })
    }

    /// The failure, if `reply` is one.
    pub fn judge(&self, vector: &Vector, reply: &Reply) -> Result<Option<Failure>, Error> {
        match self.answer(reply, 1)? {
            Some(answer) => Ok(self.0.judge(vector, answer, &mut Vec::new())?.failure),
            None => self.hang(vector, reply, 1).map(Some),
        }
    }

    fn hang(&self, vector: &Vector, reply: &Reply, line: usize) -> Result<Failure, Error> {
        let unknown = reply.unknown_pin.clone().map(|pin| Symptom::UnknownPin { pin });
        self.0.failure(vector, unknown.unwrap_or(Symptom::Hung { cycles: reply.cycles }), line)
    }

    /// `None` if there is none, or it is not known when it was there.
    fn answer(&self, reply: &Reply, line: usize) -> Result<Option<Answer>, Error> {
        if reply.unknown_pin.is_some() {
            return Ok(None);
        }
        let digits = |field| reply.digits.get(&field).map(String::as_str);
        let number =
            |field| digits(field).map(|it| Number::parse(it, Radix::Hex, line)).transpose();
        let first = if self.0.is_point { Field::ResultX } else { self.0.field };
        let Some(value) = number(first)? else { return Ok(None) };
        let flag = digits(Field::ResultInfinity).map(|it| Flag::parse(it, line)).transpose()?;
        let y = number(Field::ResultY)?.filter(|_| self.0.is_point);
        Ok(Some(Answer { line, value, y, flag, cycles: Some(reply.cycles) }))
    }
}

/// It adds replies up to a verdict, in the order of their vectors.
pub struct Scoreboard {
    referee: Referee,
    tally: Tally,
    previous: Vec<BigUint>,
    lines: usize,
}

impl Scoreboard {
    /// For the vectors of `parameters`.
    pub fn new(parameters: &Parameters, referee: Referee) -> Self {
        let tally = Tally::new(parameters, referee.0.field, parameters.word_bits);
        Self { referee, tally, previous: Vec::new(), lines: 0 }
    }

    /// Counts `reply` in, and gives the failure if it is one.
    pub fn add(&mut self, vector: &Vector, reply: &Reply) -> Result<Option<Failure>, Error> {
        self.lines += 1;
        let Some(answer) = self.referee.answer(reply, self.lines)? else {
            let failure = self.referee.hang(vector, reply, self.lines)?;
            self.tally.add_hang(vector, failure.clone())?;
            return Ok(Some(failure));
        };
        let judged = self.referee.0.judge(vector, answer, &mut self.previous)?;
        let failure = judged.failure.clone();
        self.tally.add(vector, Some(judged))?;
        Ok(failure)
    }

    /// The verdict on the replies so far.
    pub fn finish(self, parameters: &Parameters) -> Verdict {
        self.tally.finish(0, Vec::new(), parameters)
    }
}
