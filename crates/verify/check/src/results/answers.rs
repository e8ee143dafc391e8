//! From records to answers: their order, their base, and the words that make up each value.

use std::io;

use cryptosim_ops::WordOrder;
use cryptosim_reference::montgomery::ones;
use cryptosim_text::spelling::Radix;
use cryptosim_vectors::Words;
use itertools::Itertools;
use num_bigint::BigUint;

use super::error::{Result, ResultsError};
use super::number::{Number, Unknown, is_bit};
use super::row::Indices;
use super::sought::Sought;
use super::spool::{Record, Spool, Spooler};
use crate::outputs::{Output, Outputs};
use crate::rule::Answer;

/// The answers of a file, which can be gone through again and again.
pub(crate) struct Answers {
    spool: Spool,
    radix: Radix,
    /// The width of the words to count faults in.
    pub(crate) word_bits: usize,
    outputs: Outputs,
    split: Option<Split>,
    /// Whether the optional flags are among the loose numbers.
    has_loose_flags: bool,
    /// The records that count: a dump may go on past them.
    length: u64,
}

/// How each value is made of several records.
struct Split {
    /// Their number, by slot.
    words: Vec<usize>,
    order: WordOrder,
    /// A last value that is cut short counts as missing, and words beyond the set as one too many.
    keeps_partial: bool,
}

/// What one pass over the records shows.
#[derive(Default)]
struct Census {
    /// The loose numbers, and the outputs of other records that are not optional.
    numbers: u64,
    /// The digits of the first lead output, or of its first word.
    first_length: Option<usize>,
    has_binary: bool,
    has_other_digits: bool,
    is_unsorted: bool,
    shares_lines: bool,
    has_whole_answers: bool,
}

impl Census {
    fn of(spool: &Spool, outputs: &Outputs, word_bits: usize) -> Result<Self> {
        let (mut census, needed) = (Self::default(), outputs.given(false).count() as u64);
        let (mut line, mut index, mut untimed, mut is_timed) = (0, None, None, false);
        for record in spool.records() {
            let record = record?;
            // Binary is told by its length: a word's or a value's bits, with no other digits.
            let is_binary = |(output, text): (&Output, &Option<String>)| {
                let text = text.as_deref().map_or("", |it| it.strip_prefix("0b").unwrap_or(it));
                output.is_flag
                    || (text.len() == word_bits || text.len() >= output.bits)
                        && text.bytes().all(|digit| b"01xzuw-".contains(&digit))
            };
            let slot = outputs.order[(census.numbers % outputs.len() as u64) as usize];
            let is_flag = record.is_loose() && outputs[slot].is_flag && record.first().len() == 1;
            if !is_flag && outputs.masker(0, |slot| record.flag(slot)).is_none() {
                let is_binary = outputs.iter().zip(&record.texts).all(is_binary);
                census.has_binary |= is_binary;
                census.has_other_digits |= !is_binary;
                census.first_length.get_or_insert(record.first().len());
            }
            census.numbers += if record.is_loose() { 1 } else { needed };
            census.has_whole_answers |= !record.is_loose();
            census.is_unsorted |= record.index < index;
            census.shares_lines |= record.line == line;
            (line, index) = (record.line, record.index);
            is_timed |= record.cycles.is_some();
            untimed = untimed.or(record.cycles.is_none().then_some(line));
        }
        untimed.filter(|_| is_timed).map_or(Ok(census), |line| Err(ResultsError::Untimed { line }))
    }
}

impl Answers {
    /// Also gives a note if the indices count from 1.
    pub(super) fn new(
        mut spool: Spool,
        indices: Indices,
        sought: &Sought<'_>,
    ) -> Result<(Self, Option<String>)> {
        let (vectors, outputs, word_bits) =
            (sought.parameters().count, sought.outputs, sought.word_bits());
        let census = Census::of(&spool, outputs, word_bits)?;
        let mut note = None;
        if indices == Indices::Binding {
            spool = if census.is_unsorted { sorted(&spool)? } else { spool };
            note = check_indices(&spool, sought.parameters().start, vectors)?;
        }
        let usual = if outputs[0].kind.is_small() { Radix::Dec } else { Radix::Hex };
        let is_binary = census.has_binary && !census.has_other_digits;
        let fills = |has_all| {
            vectors.saturating_mul(outputs.given(has_all).count() as u64) == census.numbers
        };
        let mut answers = Self {
            spool,
            radix: sought.reading.radix.unwrap_or(if is_binary { Radix::Bin } else { usual }),
            word_bits,
            outputs: outputs.clone(),
            split: None,
            has_loose_flags: !census.has_whole_answers && fills(true),
            length: u64::MAX,
        };
        if census.has_whole_answers {
            return Ok((answers, note));
        }
        let are_words = sought.reading.split_bits.is_some() || indices == Indices::OfWords;
        if are_words || !fills(false) {
            answers.find_words(&census, are_words, sought)?;
        }
        if answers.split.is_none()
            && census.numbers == vectors
            && !census.shares_lines
            && !fills(false)
        {
            let parts = outputs.given(false).map(|slot| outputs[slot].part.clone()).collect();
            return Err(ResultsError::OneValue { noun: outputs.noun, parts });
        }
        Ok((answers, note))
    }

    /// Takes the records as words if they are said to be, or all fit a word.
    fn find_words(&mut self, census: &Census, are_words: bool, sought: &Sought<'_>) -> Result<()> {
        let outputs = sought.outputs;
        // The words of each slot, if `count` gives a value's. A flag is always one.
        let words = |count: &dyn Fn(&Output) -> usize| -> Vec<usize> {
            outputs.iter().map(|it| if it.is_flag { 1 } else { count(it) }).collect()
        };
        let total = |words: &[usize], has_all| {
            let each: usize = outputs.given(has_all).map(|slot| words[slot]).sum();
            sought.parameters().count.saturating_mul(each as u64)
        };
        // A dump of a larger memory ends in words that were never written.
        let (mut widest, mut first_wide, mut written) = (0, None, 0);
        for (record, place) in self.spool.records().zip(1..) {
            let record = record?;
            let word = Number::parse(record.first(), self.radix, record.line)?;
            widest = widest.max(word.value.bits() as usize);
            first_wide = first_wide.or((widest > self.word_bits).then_some(record.line));
            written = if word.unknown.is_none() { place } else { written };
        }
        // Padded words show their own width, and their number confirms it.
        if let (None, Radix::Hex, Some(digits)) =
            (sought.reading.split_bits, self.radix, census.first_length)
            && digits != self.word_bits.div_ceil(4)
            && total(&words(&|it| it.bits.div_ceil(4 * digits)), false) == census.numbers
            && widest <= 4 * digits
        {
            (self.word_bits, first_wide) = (4 * digits, None);
        }
        if let Some(line) = first_wide {
            let refusal = ResultsError::WideWord { line, bits: self.word_bits };
            return if are_words { Err(refusal) } else { Ok(()) };
        }

        let layout = sought.laid_out(self.word_bits);
        let least = |output: &Output| output.bits.div_ceil(self.word_bits);
        let laid_out = |it: &Output| {
            layout.and_then(|layout| sought.words_in(layout, it)).unwrap_or(least(it)).max(1)
        };
        let candidates = [words(&laid_out), words(&least), words(&|it| least(it) + 1)];
        let shapes = [false, true].into_iter().cartesian_product(&candidates);
        let exact = [written, census.numbers].into_iter().find_map(|length| {
            shapes.clone().find(|&(has_all, words)| total(words, has_all) == length)
        });
        let (has_all, words) = exact.unwrap_or((false, &candidates[0]));
        (self.has_loose_flags, self.length) = (has_all, written.max(total(words, has_all)));
        let order = sought.reading.word_order.or(layout.map(|it| it.word_order));
        self.split = Some(Split {
            words: words.clone(),
            order: order.unwrap_or(WordOrder::LswFirst),
            keeps_partial: self.length.min(census.numbers) > total(words, has_all),
        });
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Result<Answer>> + '_ {
        let mut records = self.spool.records().zip(0..self.length).map(|(record, _)| record);
        std::iter::from_fn(move || self.next_answer(&mut records).transpose())
    }

    fn next_answer(
        &self,
        records: &mut impl Iterator<Item = io::Result<Record>>,
    ) -> Result<Option<Answer>> {
        let Some(first) = records.next().transpose()? else { return Ok(None) };
        let (outputs, Record { line, cycles, .. }) = (&self.outputs, &first);
        let mut answer = Answer { line: *line, values: vec![None; outputs.len()], cycles: *cycles };
        if !first.is_loose() {
            let parse = |text: &String| Number::parse(text, self.radix, first.line);
            for (value, text) in answer.values.iter_mut().zip(&first.texts) {
                *value = text.as_ref().map(parse).transpose()?;
            }
            return Ok(Some(answer));
        }
        let mut records = [Ok(first)].into_iter().chain(records);
        for slot in outputs.given(self.has_loose_flags) {
            answer.values[slot] = self.next_value(slot, &mut records)?;
            if answer.values[slot].is_none() && !outputs[slot].is_optional {
                let [first, part] = [outputs.order[0], slot].map(|it| outputs[it].part.clone());
                let refusal = ResultsError::CutShort { line: answer.line, first, part };
                return if slot == outputs.order[0] { Ok(None) } else { Err(refusal) };
            }
        }
        Ok(Some(answer))
    }

    /// The output in `slot`, if enough loose numbers follow.
    fn next_value(
        &self,
        slot: usize,
        records: &mut impl Iterator<Item = io::Result<Record>>,
    ) -> Result<Option<Number>> {
        let output = &self.outputs[slot];
        let mut next = || match records.next().transpose()?.filter(Record::is_loose) {
            Some(it) if output.is_flag && !is_bit(it.first()) => {
                Err(ResultsError::not_a_flag(output, it.first(), it.line))
            }
            record => {
                record.map(|it| Number::of(output, it.first(), self.radix, it.line)).transpose()
            }
        };
        let Some(split) = self.split.as_ref().filter(|_| !output.is_flag) else { return next() };
        let words = std::iter::from_fn(|| next().transpose()).take(split.words[slot]);
        let mut words = words.collect::<Result<Vec<_>, _>>()?;
        if words.is_empty() || words.len() < split.words[slot] && !split.keeps_partial {
            return Ok(None);
        }
        if split.order == WordOrder::LswFirst {
            words.reverse();
        }
        Ok(Some(join(&words, Words(self.word_bits))))
    }
}

/// Only a file that is out of order is held in memory.
fn sorted(spool: &Spool) -> Result<Spool> {
    let mut records: Vec<Record> = spool.records().collect::<Result<_, _>>()?;
    records.sort_by_key(|record| record.index);
    let mut spooler = Spooler::new();
    records.iter().try_for_each(|record| spooler.push(record))?;
    Ok(spooler.finish()?)
}

/// Sorted indices count from the set's `start`, or from 0; or from 1 to the last vector.
fn check_indices(spool: &Spool, start: u64, vectors: u64) -> Result<Option<String>> {
    let (mut first, mut due, mut has_indices) = (None, start, false);
    for record in spool.records() {
        let Record { line, index, .. } = record?;
        let (first_line, first_index) = *first.get_or_insert_with(|| {
            due = index.filter(|&index| index <= 1).unwrap_or(start);
            (line, index)
        });
        has_indices |= index.is_some();
        if has_indices && first_index.is_none() {
            return Err(ResultsError::IndexDue { line: first_line, due: start });
        } else if has_indices && index != Some(due) {
            return Err(ResultsError::IndexDue { line, due });
        }
        due = due.saturating_add(1);
    }
    match first {
        Some((line, Some(1))) if start != 1 && due - 1 != vectors => {
            Err(ResultsError::IndexDue { line, due: start })
        }
        Some((_, Some(1))) if start != 1 => {
            Ok(Some(format!("the indices count from 1, so index 1 is taken as vector {start}")))
        }
        _ => Ok(None),
    }
}

fn join(highest_first: &[Number], word: Words) -> Number {
    let unknown = highest_first.iter().any(|number| number.unknown.is_some()).then(|| {
        let digits = word.0.div_ceil(4);
        let text = highest_first.iter().map(|number| match number.unknown {
            Some(_) => "x".repeat(digits),
            None => format!("{:0digits$x}", number.value),
        });
        let mask = |it: &Number| if it.unknown.is_some() { ones(word.0) } else { BigUint::ZERO };
        Unknown { digits: text.collect(), mask: word.join(highest_first.iter().map(mask)) }
    });
    Number { value: word.join(highest_first.iter().map(|number| number.value.clone())), unknown }
}
