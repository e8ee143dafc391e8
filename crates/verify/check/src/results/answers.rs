//! From records to answers: their order, their base, and the words that make up each value.

use cryptosim_ops::WordOrder;
use cryptosim_reference::montgomery::ones;
use cryptosim_text::spelling::Radix;
use cryptosim_vectors::Words;
use num_bigint::BigUint;

use super::error::{ResultsError, excerpt};
use super::number::{Flag, Number, Unknown};
use super::row::Indices;
use super::sought::Sought;
use super::spool::{Record, Spool, Spooler};

/// What a core gave for one vector.
pub(crate) struct Answer {
    /// Where it starts in the file.
    pub(crate) line: usize,
    /// The number, or a point's x.
    pub(crate) value: Number,
    pub(crate) y: Option<Number>,
    pub(crate) flag: Option<Flag>,
    pub(crate) cycles: Option<u64>,
}

/// The answers of a file, which can be gone through again and again.
pub(crate) struct Answers {
    spool: Spool,
    radix: Radix,
    /// The width of the words to count faults in.
    pub(crate) word_bits: usize,
    split: Option<Split>,
    is_point: bool,
    /// Whether a flag follows each x and y, as a number of its own.
    has_loose_flags: bool,
    /// The records that count: a dump may go on past them.
    length: u64,
}

/// How each value is made of several records.
#[derive(Clone, Copy)]
struct Split {
    words: usize,
    order: WordOrder,
    /// A last value that is cut short counts as missing, and words beyond the set as one too many.
    keeps_partial: bool,
}

/// What one pass over the records shows.
struct Census {
    /// The records, with a whole point counted as two.
    numbers: u64,
    first: Option<Record>,
    is_binary: bool,
    is_sorted: bool,
    is_one_a_line: bool,
    has_whole_points: bool,
}

impl Census {
    fn of(spool: &Spool, bits: usize, word_bits: usize) -> Result<Self, ResultsError> {
        let mut census = Self {
            numbers: 0,
            first: None,
            is_binary: true,
            is_sorted: true,
            is_one_a_line: true,
            has_whole_points: false,
        };
        let (mut line, mut index, mut untimed, mut is_timed) = (0, None, None, false);
        for record in spool.records() {
            let record = record?;
            // Binary is told by its length: a word's or a value's bits, with no other digits.
            let is_binary = |text: &String| {
                let text = text.strip_prefix("0b").unwrap_or(text);
                (text.len() == word_bits || text.len() >= bits)
                    && text.bytes().all(|digit| b"01xzuw-".contains(&digit))
            };
            census.is_binary &= record.flag == Some(Flag::Set)
                || is_binary(&record.value) && record.y.iter().all(is_binary)
                || record.value.len() == 1 && census.numbers % 3 == 2;
            census.numbers += 1 + u64::from(record.y.is_some());
            census.has_whole_points |= record.y.is_some();
            census.is_sorted &= record.index >= index;
            census.is_one_a_line &= record.line != line;
            (line, index) = (record.line, record.index);
            is_timed |= record.cycles.is_some();
            untimed = untimed.or(record.cycles.is_none().then_some(line));
            census.first.get_or_insert(record);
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
    ) -> Result<(Self, Option<String>), ResultsError> {
        let (vectors, bits) = (sought.parameters().count, sought.bits());
        let word_bits = sought.word_bits();
        let census = Census::of(&spool, bits, word_bits)?;
        let mut note = None;
        if indices == Indices::Binding {
            spool = if census.is_sorted { spool } else { sorted(&spool)? };
            note = check_indices(&spool, sought.parameters().start, vectors)?;
        }
        let usual = if sought.is_count() { Radix::Dec } else { Radix::Hex };
        let radix =
            sought.reading.radix.unwrap_or(if census.is_binary { Radix::Bin } else { usual });
        let is_point = sought.is_point();
        let has_loose_flags =
            is_point && !census.has_whole_points && Some(census.numbers) == vectors.checked_mul(3);
        let mut answers = Self {
            spool,
            radix,
            word_bits,
            split: None,
            is_point,
            has_loose_flags,
            length: u64::MAX,
        };

        let values = vectors.saturating_mul(1 + u64::from(is_point));
        let are_words = sought.reading.split_bits.is_some() || indices == Indices::OfWords;
        if !census.has_whole_points && (are_words || census.numbers != values) {
            answers.find_words(&census, values, are_words, sought)?;
        }
        if is_point
            && answers.split.is_none()
            && census.numbers == vectors
            && census.is_one_a_line
            && !census.has_whole_points
        {
            return Err(ResultsError::OneCoordinate);
        }
        Ok((answers, note))
    }

    /// Takes the records as words if they are said to be, or all fit a word.
    fn find_words(
        &mut self,
        census: &Census,
        values: u64,
        are_words: bool,
        sought: &Sought<'_>,
    ) -> Result<(), ResultsError> {
        let bits = sought.bits();
        // A dump of a larger memory ends in words that were never written.
        let (mut widest, mut first_wide, mut written) = (0, None, 0);
        for (record, place) in self.spool.records().zip(1..) {
            let record = record?;
            let word = Number::parse(&record.value, self.radix, record.line)?;
            widest = widest.max(word.value.bits() as usize);
            first_wide = first_wide.or((widest > self.word_bits).then_some(record.line));
            written = if word.unknown.is_none() { place } else { written };
        }
        if let (None, Radix::Hex, Some(first)) =
            (sought.reading.split_bits, self.radix, &census.first)
        {
            // Padded words show their own width, and their number confirms it.
            let padded = 4 * first.value.len();
            if first.value.len() != self.word_bits.div_ceil(4)
                && (bits.div_ceil(padded) as u64).saturating_mul(values) == census.numbers
                && widest <= padded
            {
                (self.word_bits, first_wide) = (padded, None);
            }
        }
        match first_wide {
            Some(line) if are_words => {
                return Err(ResultsError::WideWord { line, bits: self.word_bits });
            }
            Some(_) => return Ok(()),
            None => {}
        }

        let laid_out = sought.laid_out(self.word_bits);
        let least = bits.div_ceil(self.word_bits);
        let candidates =
            [laid_out.and_then(|(_, words)| words).unwrap_or(least).max(1), least, least + 1];
        let flags = if self.is_point { sought.parameters().count } else { 0 };
        let total = |(words, flags): (usize, u64)| {
            (words as u64).saturating_mul(values).saturating_add(flags)
        };
        let shapes =
            || [0, flags].into_iter().flat_map(|flags| candidates.map(|words| (words, flags)));
        let exact = [written, census.numbers]
            .into_iter()
            .find_map(|length| shapes().find(|&it| total(it) == length));
        let shape @ (words, flags) = exact.unwrap_or((candidates[0], 0));
        self.has_loose_flags = flags > 0;
        self.length = written.max(total(shape));
        let order = sought.reading.word_order.or(laid_out.map(|(order, _)| order));
        let keeps_partial = self.length.min(census.numbers) > total(shape);
        self.split =
            Some(Split { words, order: order.unwrap_or(WordOrder::LswFirst), keeps_partial });
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Result<Answer, ResultsError>> + '_ {
        let mut records = self.spool.records().zip(0..self.length).map(|(record, _)| record);
        std::iter::from_fn(move || self.next_answer(&mut records).transpose())
    }

    fn next_answer(
        &self,
        records: &mut impl Iterator<Item = std::io::Result<Record>>,
    ) -> Result<Option<Answer>, ResultsError> {
        let Some(mut answer) = self.next_value(records)? else { return Ok(None) };
        if self.is_point && answer.y.is_none() {
            let y = self.next_value(records)?.filter(|next| next.y.is_none());
            answer.y = Some(y.ok_or(ResultsError::LastHasNoY { line: answer.line })?.value);
            if let Some(Record { line, value, .. }) =
                self.has_loose_flags.then(|| records.next()).flatten().transpose()?
            {
                if !Flag::fits(&value) {
                    return Err(ResultsError::NotAFlag { line, text: excerpt(&value) });
                }
                answer.flag = Some(Flag::parse(&value, line)?);
            }
        }
        Ok(Some(answer))
    }

    fn next_value(
        &self,
        records: &mut impl Iterator<Item = std::io::Result<Record>>,
    ) -> Result<Option<Answer>, ResultsError> {
        let Some(Record { line, value, y, flag, cycles, .. }) = records.next().transpose()? else {
            return Ok(None);
        };
        let mut value = Number::parse(&value, self.radix, line)?;
        if let Some(split) = self.split {
            let mut words = vec![value];
            for record in records.take(split.words - 1) {
                let record = record?;
                words.push(Number::parse(&record.value, self.radix, record.line)?);
            }
            if words.len() < split.words && !split.keeps_partial {
                return Ok(None);
            }
            if split.order == WordOrder::LswFirst {
                words.reverse();
            }
            value = join(&words, Words(self.word_bits));
        }
        let y = y.map(|y| Number::parse(&y, self.radix, line)).transpose()?;
        Ok(Some(Answer { line, value, y, flag, cycles }))
    }
}

/// Only a file that is out of order is held in memory.
fn sorted(spool: &Spool) -> std::io::Result<Spool> {
    let mut records: Vec<Record> = spool.records().collect::<Result<_, _>>()?;
    records.sort_by_key(|record| record.index);
    let mut spooler = Spooler::new();
    records.iter().try_for_each(|record| spooler.push(record))?;
    spooler.finish()
}

/// Sorted indices count from the set's `start`, or from 0; or from 1 to the last vector.
fn check_indices(spool: &Spool, start: u64, vectors: u64) -> Result<Option<String>, ResultsError> {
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
        let masks = highest_first
            .iter()
            .map(|it| if it.unknown.is_some() { ones(word.0) } else { BigUint::ZERO });
        Unknown { digits: text.collect(), mask: word.join(masks) }
    });
    Number { value: word.join(highest_first.iter().map(|number| number.value.clone())), unknown }
}
