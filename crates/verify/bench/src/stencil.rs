//! The lines of millions of small jobs, and their reports, in machine words.

use std::ops::Range;

use cryptosim_ops::{Field, RANDOM};
use cryptosim_vectors::Vector;

use crate::{Bench, MARK, Manner, Report};

/// The line of a polite job, with holes for its operands.
pub struct Stencil {
    line: Vec<u8>,
    /// The digits of each operand, and the bits that the core takes of it.
    holes: Vec<(Range<usize>, usize)>,
}

impl Bench {
    /// For jobs that differ from `sample` in its operands alone. `None` if the core takes those in another
    /// form or with masks, or gives more than a short result.
    pub fn stencil(&self, sample: &Vector) -> Option<Stencil> {
        let is_short = |bits: &usize| *bits < 64;
        let is_plain = self.port.form.montgomery.is_none() && !self.taken.contains_key(&RANDOM);
        (is_plain && self.outputs() == [Field::Result] && self.given.values().all(is_short))
            .then_some(())?;
        let mut untagged = sample.clone();
        untagged.tags.clear();
        let line = self.job_lines(&untagged, Manner::default(), sample).ok()?;
        let mut words = line.split(' ').scan(0, |start, word| {
            Some(std::mem::replace(start, *start + word.len() + 1)..*start - 1)
        });
        let registers = self.taken.iter().zip(&self.program.operands);
        let ends = Vec::from_iter(registers.map(|((field, bits), register)| {
            (*field, words.nth(register.pieces().count() - 1), *bits)
        }));
        let hole = |field| {
            ends.iter()
                .find(|it| it.0 == field && is_short(&it.2))
                .and_then(|it| Some((it.1.clone()?, it.2)))
        };
        Some(Stencil {
            holes: self.operation.operands().map(hole).collect::<Option<_>>()?,
            line: line.into(),
        })
    }
}

impl Stencil {
    /// Adds the line of a job with these `operands` to `lines`. A negative one is in two's complement.
    pub fn put(&self, operands: &[i64], lines: &mut Vec<u8>) {
        let start = lines.len();
        lines.extend_from_slice(&self.line);
        for ((digits, bits), &operand) in self.holes.iter().zip(operands) {
            let mut rest = operand as u64 & ((1 << bits) - 1);
            for digit in lines[start..][digits.clone()].iter_mut().rev() {
                *digit = b"0123456789abcdef"[rest as usize & 15];
                rest >>= 4;
            }
        }
    }
}

impl Report {
    /// The one output in `line`, if that is a reply with no unknown bit and no broken rule.
    pub fn plain_answer(line: &str) -> Option<u64> {
        let mut words =
            line.strip_prefix(MARK)?.strip_prefix("answer ")?.as_bytes().split(|&it| it == b' ');
        let answer = u64::from_str_radix(str::from_utf8(words.next()?).ok()?, 16).ok()?;
        let is_sound =
            words.nth(5)? == b"0" && words.all(|it| !it.iter().any(|it| b"xXzZ".contains(it)));
        is_sound.then_some(answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_flawless_reply_is_plain() {
        let answer = |text: &str| Report::plain_answer(&format!("{MARK}{text}"));
        assert_eq!(answer("answer 0d01 cycles 3 clocks 4 broke 0 0 seen 1f"), Some(0xd01));
        for text in [
            "answer 0x01 cycles 3 clocks 4 broke 0 0 seen 1f",
            "answer 0d01 cycles 3 clocks 4 broke 2 9 seen 1f",
            "answer 0d01 cycles 3 clocks 4 broke 0 0 seen 1X",
            "hung broke 0 0 seen 1f",
        ] {
            assert_eq!(answer(text), None, "{text}");
        }
    }
}
