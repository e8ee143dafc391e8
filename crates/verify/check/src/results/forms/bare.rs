//! Numbers without names: a value a line, or a dump of a memory.

use crate::results::collector::Collector;
use crate::results::error::{Result, ResultsError};
use crate::results::label::{is_in, says_expected};
use crate::results::lines::{Comments, Line, Lines, bare_words};
use crate::results::number::{Digits, count, is_bit};
use crate::results::spool::Record;

/// A word alone on a line is taken for a damaged value, unless it is one of these.
const REMARKS: &[&str] = &[
    "pass", "passed", "fail", "failed", "ok", "done", "start", "end", "finished", "success",
    "exit", "quit", "run",
];

pub(super) fn read(mut lines: Lines<'_>, collector: &mut Collector<'_>) -> Result<()> {
    let is_wanted = collector.sought.is_bare() || !collector.labels.is_chosen;
    let mut reader = Reader { collector, address: None, heading: None };
    while let Some(line) = lines.next_split()? {
        let dumped = (!line.is_bare).then(|| reader.dumped(&line, &lines.comments)).flatten();
        match dumped {
            Some((address, values)) if is_wanted => reader.values(&values, Some(address))?,
            None if line.is_bare && is_wanted => reader.values(&line, None)?,
            _ => reader.chatter(line)?,
        }
    }
    lines.comments.finish()
}

/// Refuses a `line` of one word, which is more likely a damaged value than a remark.
pub(super) fn check_remark(line: &Line) -> Result<()> {
    let word = line.text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_remark = word.is_empty()
        || line.is_bare
        || word.contains([' ', '\t', '=', ':', '/'])
        || word.len() > 4 && word.matches(['-', '.']).count() == 2
        || line.text.starts_with('$')
        || line.text.ends_with([':', '.', '!'])
        || is_in(REMARKS, word);
    match is_remark {
        true => Ok(()),
        false => Err(ResultsError::not_a_number(&line.text, 16, line.number)),
    }
}

struct Reader<'a, 's> {
    collector: &'a mut Collector<'s>,
    address: Option<u64>,
    /// The last line of words, if no value has come since.
    heading: Option<Line>,
}

impl Reader<'_, '_> {
    /// The address and the words of a line such as Questa's `1f: 0a3f 77c0`.
    fn dumped(&self, line: &Line, comments: &Comments) -> Option<(u64, Line)> {
        let (address, values) = line.text.split_once(':')?;
        let may_start = self.address.is_some() || address.starts_with(|c: char| c.is_ascii_digit());
        let address = u64::from_str_radix(address.trim().trim_start_matches("0x"), 16).ok()?;
        let is_apart = values.starts_with(char::is_whitespace);
        let values = comments.clone().split(values, line.number);
        (may_start && is_apart && values.is_bare).then_some((address, values))
    }

    fn chatter(&mut self, line: Line) -> Result<()> {
        self.collector.chatter(&line);
        if !self.collector.labels.is_chosen {
            check_remark(&line)
                .or_else(|refusal| self.check_heading(&line, 0).and(Err(refusal)))?;
        }
        if line.text.contains(char::is_alphabetic) {
            self.heading = Some(line);
        }
        Ok(())
    }

    /// Refuses a `heading` that calls the values expected, or names each of their `columns`.
    fn check_heading(&self, heading: &Line, columns: usize) -> Result<()> {
        let words: Vec<&str> = bare_words(&heading.text).collect();
        let cells = heading.text.split([',', ';', '\t', '|']);
        let cells = cells.filter(|cell| !cell.trim().is_empty()).count();
        let is_label = words.len() <= 3 || heading.text.ends_with(':');
        let names_columns = columns > 1 && (cells == columns || words.len() == columns);
        let is_doubtful = is_label && words.iter().copied().any(says_expected)
            || names_columns
                && !heading.text.contains(|c: char| c.is_ascii_digit() || ".:$=".contains(c));
        if is_doubtful && !self.collector.sought.is_bare() {
            let name = self.collector.labels.sought();
            return Err(ResultsError::UnknownHeading { line: heading.number, name });
        }
        Ok(())
    }

    fn values(&mut self, line: &Line, address: Option<u64>) -> Result<()> {
        let number = line.number;
        let (marks, values): (Vec<&str>, Vec<&str>) =
            bare_words(&line.text).partition(|word| word.starts_with('@'));
        let marks = marks.into_iter().map(|mark| u64::from_str_radix(&mark[1..], 16).ok());
        for mark in marks.chain(address.map(Some)) {
            if mark <= self.address {
                return Err(ResultsError::AddressFalls { line: number });
            }
            self.address = mark;
        }
        if let Some(heading) = self.heading.take() {
            self.check_heading(&heading, values.len())?;
        }
        self.collector.comment(&line.comment, number, values.first().copied());

        // After an address, numbers of one length are so many words of the memory.
        let length = |word: &&str| Digits::of(word).map(Digits::len);
        let is_row =
            address.is_some() && values.iter().all(|word| length(word) == length(&values[0]));
        let sought = self.collector.sought;
        if !is_row
            && sought.reading.split_bits.is_none()
            && values.len() > sought.outputs.given(false).count()
        {
            return self.answer(&values, number);
        }
        values.into_iter().try_for_each(|word| {
            let texts = vec![Some(word.to_owned())];
            self.collector.push(Record { line: number, texts, ..Record::default() })
        })
    }

    /// Takes the `words` of one line as an answer with its optional flags, its cycles, or both.
    fn answer(&mut self, words: &[&str], line: usize) -> Result<()> {
        let outputs = self.collector.sought.outputs;
        let fits = |&(has_all, is_timed): &(bool, bool)| {
            let slots = outputs.given(has_all);
            slots.clone().count() + usize::from(is_timed) == words.len()
                && slots.zip(words).all(|(slot, word)| !outputs[slot].is_flag || is_bit(word))
        };
        let shape = [(true, false), (false, true), (true, true)].into_iter().find(fits);
        let crowded = || ResultsError::CrowdedLine { line, name: self.collector.labels.sought() };
        let (has_all, is_timed) = shape.ok_or_else(crowded)?;
        let mut texts = vec![None; outputs.len()];
        for (slot, &word) in outputs.given(has_all).zip(words) {
            texts[slot] = Some(word.to_owned());
        }
        let cycles = words.last().filter(|_| is_timed).map(|it| count(it, line)).transpose()?;
        self.collector.push(Record { line, texts, cycles, index: None })
    }
}
