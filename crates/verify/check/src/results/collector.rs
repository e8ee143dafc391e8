//! Where every form of file puts its rows: the core's values become records, and the rest is
//! accounted for.

use cryptosim_ops::Kind;

use super::error::{Result, ResultsError};
use super::label::{Label, Labels, Rank, Role};
use super::lines::Line;
use super::number::{Digits, count, flag_digit};
use super::prose;
use super::row::{Cell, Naming, Row};
use super::skipped::{Place, Skipped};
use super::sought::Sought;
use super::spool::{Record, Spooler};

/// The name that the core's values have in this file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Preference {
    pub(super) naming: Naming,
    pub(super) rank: Rank,
}

pub(super) struct Collector<'a> {
    pub(super) sought: &'a Sought<'a>,
    pub(super) labels: Labels,
    pub(super) skipped: Skipped,
    /// `None` while the values have no name.
    pub(super) choice: Option<Preference>,
    pub(super) spooler: Spooler,
    pub(super) records: u64,
    /// Whether any line was neither a value nor a comment.
    pub(super) has_chatter: bool,
    /// The slots that the first record left out.
    left_out: Option<Vec<usize>>,
}

impl<'s> Collector<'s> {
    pub(super) fn new(sought: &'s Sought<'s>) -> Result<Self> {
        Ok(Self {
            sought,
            labels: Labels::new(sought)?,
            skipped: Skipped::new(sought.outputs),
            choice: None,
            spooler: Spooler::new(),
            records: 0,
            has_chatter: false,
            left_out: None,
        })
    }

    pub(super) fn prose<'a>(&mut self, text: &'a str, line: usize) -> Row<'a> {
        let mut row = prose::read(text, line, &mut self.labels, self.skipped.sized);
        self.spell_truths(&mut row);
        row
    }

    /// Whether `label` names a flag that every answer has, such as `valid`.
    pub(super) fn is_needed_flag(&self, label: &Label) -> bool {
        let Role::Answer(slot, _) = label.role else { return false };
        let output = &self.sought.outputs[slot];
        output.kind == Kind::Flag && !output.is_optional
    }

    /// Spells such flags as digits, so that `true` and `false` count as values.
    fn spell_truths(&self, row: &mut Row<'_>) {
        for cell in row.cells.iter_mut().filter(|cell| self.is_needed_flag(&cell.label)) {
            // The lead's digits are compared as a number.
            if let Some(digit) =
                flag_digit(&cell.text).filter(|_| cell.rank().and(cell.digits()).is_none())
            {
                cell.text = digit.into();
            }
        }
    }

    /// Accounts for a line that holds none of the core's values.
    pub(super) fn chatter(&mut self, line: &Line) {
        self.has_chatter |= !line.text.is_empty();
        let row = self.prose(&line.text, line.number);
        self.pass_over(&row, if line.is_bare { Place::Bare } else { Place::Prose }, &[]);
        self.comment(&line.comment, line.number, None);
    }

    /// Accounts for a comment, which may stand beside the value `read`.
    pub(super) fn comment(&mut self, text: &str, line: usize, read: Option<&str>) {
        if !text.is_empty() {
            let row = self.prose(text, line);
            let place = Place::Comment { is_name_in_use: self.choice.is_some() };
            self.pass_over(&row, place, &[read.map(str::to_owned)]);
        }
    }

    fn pass_over(&mut self, row: &Row<'_>, place: Place, read: &[Option<String>]) {
        let field = |rank: Rank| self.labels.candidates[rank.candidate].field;
        let chosen = self.choice.map(|choice| field(choice.rank));
        self.skipped.pass_over(row, place, read, |cell| {
            matches!(cell.label.role, Role::Answer(_, rank) if chosen.is_some_and(|it| it != field(rank)))
        });
    }

    /// Takes the core's values out of `row`, and accounts for the others. Also gives their
    /// subscript, as in `result[3]`.
    pub(super) fn parts(
        &mut self,
        mut row: Row<'_>,
        place: Place,
    ) -> Result<(Record, Option<u64>)> {
        let (line, outputs, is_record) = (row.line, self.sought.outputs, place == Place::Record);
        let mut record = Record { line, texts: vec![None; outputs.len()], ..Record::default() };
        let mut subscript = None;
        for cell in std::mem::take(&mut row.cells) {
            let is_given = cell.naming == Naming::Assigned && !matches!(&*cell.text, "" | "null");
            let is_count =
                is_given && (is_record || cell.digits().is_some() || cell.text.ends_with(".0"));
            let is_chosen =
                |rank| self.choice.is_some_and(|it| it.rank == rank && cell.naming <= it.naming);
            match cell.label.role {
                Role::Answer(slot, rank) if is_chosen(rank) => {
                    // "Test result: PASS" is chatter.
                    if !is_record && !outputs[slot].is_flag && cell.digits().is_none() {
                        continue;
                    }
                    // A record may repeat a value, as a set's own JSON has `result_x` and `result`.
                    // In a log, two values on one line could also be two answers.
                    if record.texts[slot].as_ref().is_some_and(|it| !is_record || *it != cell.text)
                    {
                        return Err(ResultsError::SameName { line, name: self.labels.sought() });
                    }
                    subscript = subscript.or(cell.subscript);
                    record.texts[slot] = Some(cell.text.into_owned());
                }
                Role::Cycles if is_count => record.cycles = Some(count(&cell.text, line)?),
                Role::Index if is_count => record.index = Some(count(&cell.text, line)?),
                _ => row.cells.push(cell),
            }
        }
        self.pass_over(&row, place, &record.texts);
        Ok((record, subscript))
    }

    /// Takes a CSV record or a JSON object. The first that has an answer settles its name.
    pub(super) fn record(&mut self, mut row: Row<'_>) -> Result<()> {
        self.spell_truths(&mut row);
        let (line, outputs) = (row.line, self.sought.outputs);
        let rank = |cell: &Cell<'_>| match cell.label.role {
            Role::Answer(slot, rank) if slot == 0 || self.is_needed_flag(&cell.label) => Some(rank),
            _ => None,
        };
        let best = row.cells.iter().filter_map(rank).min();
        self.choice =
            self.choice.or(best.map(|rank| Preference { naming: Naming::Assigned, rank }));
        let (mut record, _) = self.parts(row, Place::Record)?;
        // A refusal needs no other output.
        let is_refusal =
            outputs.masker(0, |slot| record.flag(slot)).is_some_and(|it| !it.is_optional);
        if record.texts[0].is_none() && !is_refusal {
            self.has_chatter = true;
            let is_answer = best.is_some() || record.texts.iter().any(Option::is_some);
            return match is_answer || record.index.is_some() && self.choice.is_some() {
                true => Err(ResultsError::NoValue { line, name: self.labels.sought() }),
                false => Ok(()),
            };
        }
        if !is_refusal {
            record.spell_flags(outputs)?;
        }
        if let Some(slot) = outputs.spelled_as(record.first()) {
            record.texts[slot].get_or_insert_with(|| "1".to_owned());
        }
        // Outputs that are masked mean nothing, and may be left out.
        let is_masked = |slot| outputs.masker(slot, |flag| record.flag(flag)).is_some();
        if !is_masked(0) || !is_refusal && Digits::of(record.first()).is_some() {
            return self.push(record);
        }
        let (masked, others): (Vec<_>, Vec<_>) = (0..outputs.len()).partition(|&it| is_masked(it));
        for slot in masked {
            record.texts[slot] = Some("0".to_owned());
        }
        if others.into_iter().any(|slot| !outputs[slot].is_flag || record.flag(slot).is_none()) {
            return self.push(record);
        }
        self.records += 1;
        Ok(self.spooler.push(&record)?)
    }

    pub(super) fn push(&mut self, mut record: Record) -> Result<()> {
        let (line, outputs) = (record.line, self.sought.outputs);
        let lacks = |&slot: &usize| record.texts.get(slot).is_none_or(Option::is_none);
        if let Some(slot) = outputs.given(false).find(lacks).filter(|_| !record.is_loose()) {
            return Err(ResultsError::lacking(outputs, slot));
        }
        let first = self.left_out.get_or_insert_with(|| (0..outputs.len()).filter(lacks).collect());
        let uneven = (0..outputs.len())
            .find(|it| outputs[*it].is_optional && first.contains(it) != lacks(it));
        record.spell_flags(outputs)?;
        for (slot, text) in record.texts.iter_mut().enumerate() {
            let Some(text) = text else { continue };
            if Digits::of(text).is_none() {
                return Err(ResultsError::not_a_number(text, 16, line));
            }
            self.skipped.take(slot, text);
            text.retain(|digit| digit != '_');
            text.make_ascii_lowercase();
        }
        uneven.map_or(Ok(()), |slot| Err(ResultsError::lacking(outputs, slot)))?;
        self.records += 1;
        Ok(self.spooler.push(&record)?)
    }
}

impl Preference {
    pub(super) fn is_unbeatable(self) -> bool {
        let rank = Rank { candidate: 0, wording: super::label::Wording::Plain };
        self == Self { naming: Naming::Assigned, rank }
    }
}
