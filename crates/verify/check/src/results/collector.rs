//! Where every form of file puts its rows: the core's values become records, and the rest is
//! accounted for.

use std::borrow::Cow;

use super::error::{ResultsError, excerpt};
use super::label::{Labels, Rank, Role, Slot};
use super::lines::Line;
use super::number::{Digits, Flag, count};
use super::prose;
use super::row::{Cell, Naming, Row};
use super::skipped::{Place, Skipped};
use super::sought::Sought;
use super::spool::{Record, Spooler};

/// What one row gives of an answer.
#[derive(Default)]
pub(super) struct Parts<'a> {
    /// By [`Slot`].
    pub(super) values: [Option<Cow<'a, str>>; 3],
    pub(super) cycles: Option<u64>,
    pub(super) index: Option<u64>,
    pub(super) subscript: Option<u64>,
}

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
    has_flags: Option<bool>,
}

impl<'s> Collector<'s> {
    pub(super) fn new(sought: &'s Sought<'s>) -> Result<Self, ResultsError> {
        Ok(Self {
            sought,
            labels: Labels::new(sought)?,
            skipped: Skipped::new(sought.bits()),
            choice: None,
            spooler: Spooler::new(),
            records: 0,
            has_chatter: false,
            has_flags: None,
        })
    }

    pub(super) fn prose<'a>(&mut self, text: &'a str, line: usize) -> Row<'a> {
        prose::read(text, line, &mut self.labels, self.skipped.sized)
    }

    /// Accounts for a line that holds none of the core's values.
    pub(super) fn chatter(&mut self, line: &Line) {
        self.has_chatter |= !line.text.is_empty();
        let row = self.prose(&line.text, line.number);
        self.pass_over(&row, if line.is_bare { Place::Bare } else { Place::Prose }, [None; 3]);
        self.comment(&line.comment, line.number, None);
    }

    /// Accounts for a comment, which may stand beside the value `read`.
    pub(super) fn comment(&mut self, text: &str, line: usize, read: Option<&str>) {
        if !text.is_empty() {
            let row = self.prose(text, line);
            let place = Place::Comment { is_name_in_use: self.choice.is_some() };
            self.pass_over(&row, place, [read, None, None]);
        }
    }

    fn pass_over(&mut self, row: &Row<'_>, place: Place, read: [Option<&str>; 3]) {
        let field = |rank: Rank| self.labels.candidates[rank.candidate].field;
        let chosen = self.choice.map(|choice| field(choice.rank));
        self.skipped.pass_over(row, place, read, |cell| {
            matches!(cell.label.role, Role::Answer(_, rank) if chosen.is_some_and(|it| it != field(rank)))
        });
    }

    /// Takes the core's values out of `row`, and accounts for the others.
    pub(super) fn parts<'a>(
        &mut self,
        mut row: Row<'a>,
        place: Place,
    ) -> Result<Parts<'a>, ResultsError> {
        let (line, mut parts) = (row.line, Parts::default());
        let is_record = place == Place::Record;
        for cell in std::mem::take(&mut row.cells) {
            let is_given = cell.naming == Naming::Assigned && !matches!(&*cell.text, "" | "null");
            let is_count =
                is_given && (is_record || cell.digits().is_some() || cell.text.ends_with(".0"));
            match cell.label.role {
                Role::Answer(slot, rank) if self.is_chosen(&cell, rank) => {
                    // "Test result: PASS" is chatter.
                    if is_record || slot == Slot::Flag || cell.digits().is_some() {
                        parts.subscript = parts.subscript.or(cell.subscript);
                        self.fill(&mut parts.values[slot as usize], cell.text, line, is_record)?;
                    }
                }
                Role::Cycles if is_count => parts.cycles = Some(count(&cell.text, line)?),
                Role::Index if is_count => parts.index = Some(count(&cell.text, line)?),
                _ => row.cells.push(cell),
            }
        }
        self.pass_over(&row, place, parts.values.each_ref().map(|value| value.as_deref()));
        Ok(parts)
    }

    fn is_chosen(&self, cell: &Cell<'_>, rank: Rank) -> bool {
        self.choice.is_some_and(|it| it.rank == rank && cell.naming <= it.naming)
    }

    /// A record may repeat a value, as a set's own JSON has `result_x` and `result`. In a log,
    /// two values on one line could also be two answers.
    fn fill<'a>(
        &self,
        slot: &mut Option<Cow<'a, str>>,
        text: Cow<'a, str>,
        line: usize,
        may_repeat: bool,
    ) -> Result<(), ResultsError> {
        if slot.as_ref().is_some_and(|earlier| !may_repeat || *earlier != text) {
            return Err(ResultsError::SameName { line, name: self.labels.sought() });
        }
        *slot = Some(text);
        Ok(())
    }

    /// Takes a CSV record or a JSON object. The first that has an answer settles its name.
    pub(super) fn record(&mut self, row: Row<'_>) -> Result<(), ResultsError> {
        let line = row.line;
        let best = row.cells.iter().filter_map(Cell::rank).min();
        self.choice =
            self.choice.or(best.map(|rank| Preference { naming: Naming::Assigned, rank }));
        let Parts { values: [value, y, flag], cycles, index, .. } =
            self.parts(row, Place::Record)?;
        let Some(value) = value else {
            self.has_chatter = true;
            let is_answer = best.is_some() || y.is_some() || flag.is_some();
            return match is_answer || index.is_some() && self.choice.is_some() {
                true => Err(ResultsError::NoValue { line, name: self.labels.sought() }),
                false => Ok(()),
            };
        };
        let flag = flag.map(|flag| Flag::parse(&flag, line)).transpose()?;
        let record = Record { line, flag, cycles, index, ..Record::default() };
        let is_infinity =
            value.eq_ignore_ascii_case("infinity") && flag.is_none_or(|it| it == Flag::Set);
        // Beside a flag that is set, the coordinates mean nothing and may be left out.
        if self.sought.is_point()
            && (is_infinity || flag == Some(Flag::Set) && Digits::of(&value).is_none())
        {
            self.records += 1;
            let (value, y, flag) = ("0".to_owned(), Some("0".to_owned()), Some(Flag::Set));
            return Ok(self.spooler.push(&Record { value, y, flag, ..record })?);
        }
        if self.sought.is_point() && y.is_none() {
            return Err(ResultsError::NoY);
        }
        self.push(Record { value: value.into_owned(), y: y.map(Cow::into_owned), ..record })
    }

    pub(super) fn push(&mut self, mut record: Record) -> Result<(), ResultsError> {
        let values = [(Slot::Value, Some(&mut record.value)), (Slot::Y, record.y.as_mut())];
        for (slot, text) in values {
            let Some(text) = text else { continue };
            if Digits::of(text).is_none() {
                let (line, text) = (record.line, excerpt(text));
                return Err(ResultsError::NotANumber { line, text, radix: 16 });
            }
            self.skipped.take(slot, text);
            text.retain(|digit| digit != '_');
            text.make_ascii_lowercase();
        }
        if let Some(flag) = record.flag {
            self.skipped.take(Slot::Flag, ["0", "1", "x"][flag as usize]);
        }
        if *self.has_flags.get_or_insert(record.flag.is_some()) != record.flag.is_some() {
            return Err(ResultsError::Unflagged);
        }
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
