//! An account of the values that were passed over, so that a bench is never compared with itself.

use std::hash::{DefaultHasher, Hasher};
use std::rc::Rc;

use super::error::{Result, ResultsError};
use super::label::{Label, Role, is_in};
use super::number::Digits;
use super::row::{Cell, Naming, Row};
use crate::outputs::Outputs;

/// Names past this many of a kind are counted with the last.
const MOST_NAMES: usize = 64;
const MOST_NOTES: usize = 5;

/// In place of a number, these say that the core gave none.
const NO_ANSWER: &[&str] = &["", "null", "none", "nan", "n/a", "timeout", "hung", "unknown"];

/// Whether `text` is `sized` digits or more in a spelling that is not read, such as `0A3Fh` or `$0a3f`.
fn is_oddly_spelled(text: &str, sized: usize) -> bool {
    text.split(|c: char| !c.is_ascii_hexdigit()).any(|digits| {
        digits.len() >= sized.max(text.len().saturating_sub(3))
            && digits.contains(|c: char| c.is_ascii_digit())
    })
}

/// A run of values, by which two runs are known to be equal without keeping them.
#[derive(Clone, Default)]
struct Fingerprint {
    count: u64,
    hash: DefaultHasher,
}

impl Fingerprint {
    fn add(&mut self, text: &str) {
        self.count += 1;
        match Digits::of(text) {
            Some(digits) => self.hash.write(&digits.significant().collect::<Vec<_>>()),
            None => self.hash.write(text.as_bytes()),
        }
        self.hash.write_u8(0xff);
    }

    fn equals(&self, other: &Self) -> bool {
        self.count == other.count && self.hash.finish() == other.hash.finish()
    }
}

/// How likely the values of one name are to be the core's.
#[derive(Clone, Copy, PartialEq)]
enum Suspicion {
    /// Whatever their size.
    Any,
    /// If they have a result's size.
    Sized,
    /// Numbers on lines of their own: if they have that size, or there is one for each result.
    Lone,
    /// If most of them equal the result. Otherwise the user should know of them if they have that size.
    None,
    /// The set's other answer, as `raw` beside `result`.
    Sibling,
}

/// The values that were passed over under one name.
struct Series {
    label: Rc<Label>,
    suspicion: Suspicion,
    values: Fingerprint,
    /// The first line where it could be an answer and is not the one that was read there.
    differs_on: Option<usize>,
    /// The first such line where it has a result's size.
    sized_on: Option<usize>,
    /// How many of a result's size equal the value that was read on their line.
    echoes: u64,
    has_numbers: bool,
    /// The first and the latest, while all are decimal and none is below the one before.
    rise: Option<(u64, u64)>,
}

impl Series {
    /// Whether numbers that are assigned to no name are times or a count of the vectors.
    fn is_clock(&self) -> bool {
        let is_once = self.values.count == 1
            && self.suspicion == Suspicion::Sized
            && self.label.role == Role::Unnamed;
        self.rise.is_some_and(|(first, last)| first < last || is_once && first > 0)
    }

    fn name(&self) -> String {
        match self.label.role {
            Role::Unnamed => "one without a name".to_owned(),
            _ => format!("`{}`", self.label.name),
        }
    }
}

/// Where a row was found, which bears on what its values could be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Prose,
    /// A line of numbers alone.
    Bare,
    /// A CSV record or a JSON object.
    Record,
    /// A comment, in which the sought name is a rival only if the file does not use it.
    Comment {
        is_name_in_use: bool,
    },
}

pub(super) struct Skipped {
    /// A number of this many digits is as long as a result.
    pub(super) sized: usize,
    /// The values that were read, by slot.
    taken: Vec<Fingerprint>,
    series: Vec<Series>,
    /// The first line that reports a mismatch and has a value that could be the cause, or is a
    /// simulator's error.
    pub(super) mismatch_on: Option<usize>,
    /// The first that reports one without such a value.
    complaint_on: Option<usize>,
}

impl Skipped {
    pub(super) fn new(outputs: &Outputs) -> Self {
        // Unpadded values lose leading zeros.
        let sized = (3 * outputs[0].bits.div_ceil(4)).div_ceil(4);
        let taken = vec![Fingerprint::default(); outputs.len()];
        Self { sized, taken, series: Vec::new(), mismatch_on: None, complaint_on: None }
    }

    pub(super) fn take(&mut self, slot: usize, text: &str) {
        self.taken[slot].add(text);
    }

    pub(super) fn is_sized(&self, cell: &Cell<'_>) -> bool {
        cell.digits().is_some_and(|digits| digits.len() >= self.sized && !digits.could_be_prose())
    }

    /// Accounts for `row`, from which the values `read` have been taken out. `is_sibling` tells the
    /// set's other answer from a second value under the sought name.
    pub(super) fn pass_over(
        &mut self,
        row: &Row<'_>,
        place: Place,
        read: &[Option<String>],
        is_sibling: impl Fn(&Cell<'_>) -> bool,
    ) {
        let is_comment = matches!(place, Place::Comment { .. });
        let mut has_value = read.iter().any(Option::is_some);
        let read = |slot: usize| read.get(slot)?.as_deref();
        for cell in &row.cells {
            let is_sized = self.is_sized(cell);
            has_value |= is_sized && cell.label.role != Role::Explained;
            let suspicion = match (cell.label.role, place) {
                (Role::Index | Role::Cycles | Role::Expected | Role::Explained, _) => continue,
                (Role::Answer(..), _) if is_sibling(cell) => Suspicion::Sibling,
                (Role::Answer(..), Place::Comment { is_name_in_use: true }) => Suspicion::None,
                (Role::Answer(..) | Role::Output, Place::Comment { .. }) => Suspicion::Sized,
                (Role::Answer(..), _) if cell.naming == Naming::Adjacent => Suspicion::Sized,
                // Dumps put addresses in comments.
                (Role::Unnamed, Place::Comment { .. }) if read(0).is_none() => continue,
                (Role::Other | Role::Unnamed, Place::Comment { .. }) | (Role::Other, _) => {
                    Suspicion::None
                }
                (Role::Answer(..) | Role::Output, _) | (Role::Unnamed, Place::Record) => {
                    Suspicion::Any
                }
                (Role::Unnamed, Place::Bare) => Suspicion::Lone,
                (Role::Unnamed | Role::PerhapsOutput, _) => Suspicion::Sized,
            };
            if is_sized || suspicion != Suspicion::None {
                self.add(cell, suspicion, row.line, read(cell.label.slot));
            }
        }
        if row.reports_mismatch && (has_value || row.is_error) {
            self.mismatch_on.get_or_insert(row.line);
        } else if row.reports_mismatch && !is_comment {
            self.complaint_on.get_or_insert(row.line);
        }
    }

    fn add(&mut self, cell: &Cell<'_>, suspicion: Suspicion, line: usize, read: Option<&str>) {
        let (digits, is_sized) = (cell.digits(), self.is_sized(cell));
        let decimal = digits.and_then(Digits::decimal);
        let is_loose = cell.naming == Naming::Adjacent;
        let alike = || self.series.iter().enumerate().filter(|(_, it)| it.suspicion == suspicion);
        let known = alike().find(|(_, series)| series.label.name == cell.label.name);
        let place = known.or_else(|| alike().nth(MOST_NAMES)).map(|(place, _)| place);
        let place = place.unwrap_or_else(|| {
            self.series.push(Series {
                label: cell.label.clone(),
                suspicion,
                values: Fingerprint::default(),
                differs_on: None,
                sized_on: None,
                echoes: 0,
                has_numbers: false,
                rise: decimal.filter(|_| is_loose).map(|first| (first, first)),
            });
            self.series.len() - 1
        });
        let series = &mut self.series[place];
        series.values.add(&cell.text);
        series.has_numbers |= digits.is_some()
            || cell.label.role == Role::Output && is_oddly_spelled(&cell.text, self.sized)
            || is_in(NO_ANSWER, &cell.text);
        let may_stay = series.values.count == 1 || series.label.role == Role::Unnamed;
        series.rise = series.rise.zip(decimal).and_then(|((first, last), next)| {
            (next > last || next == last && may_stay).then_some((first, next))
        });
        let both = digits.zip(read.and_then(Digits::of));
        if both.is_some_and(|(own, read)| own.significant().eq(read.significant())) {
            series.echoes += u64::from(is_sized);
        } else {
            series.differs_on.get_or_insert(line);
            series.sized_on = series.sized_on.or(is_sized.then_some(line));
        }
    }

    /// The series that would not give the same verdict as the values that were read.
    fn different(&self) -> impl Iterator<Item = &Series> {
        let differs = |it: &&Series| !it.values.equals(&self.taken[it.label.slot]);
        self.series.iter().filter(differs).filter(|series| !series.is_clock())
    }

    /// Refuses the file if other values could be the core's. `taken` names those that were read.
    pub(super) fn check(&self, what: &'static str, taken: Option<&str>) -> Result<()> {
        let doubt = |series: &Series| match series.suspicion {
            Suspicion::Any => series.differs_on.filter(|_| series.has_numbers),
            Suspicion::Lone if series.values.count == self.taken[0].count => series.differs_on,
            // An unpadded wrong value may be short. Its neighbours show what it is.
            Suspicion::Sized if series.echoes > 0 && series.values.count == self.taken[0].count => {
                series.differs_on
            }
            Suspicion::Sized | Suspicion::Lone => series.sized_on,
            // Whatever its name, it is the answer again, and the two disagree somewhere.
            Suspicion::None if 2 * series.echoes > series.values.count => series.sized_on,
            Suspicion::None | Suspicion::Sibling => None,
        };
        let doubts = self.different().filter_map(|series| Some((doubt(series)?, series)));
        let Some((line, series)) = doubts.min_by_key(|(line, _)| *line) else { return Ok(()) };
        let has_unnamed = taken.is_none() || series.label.role == Role::Unnamed;
        Err(ResultsError::Rival {
            line,
            what,
            taken: taken.map_or("those without a name".to_owned(), |name| format!("`{name}`")),
            rival: series.name(),
            hint: if has_unnamed { " (\"\" takes the lines of bare numbers)" } else { "" },
        })
    }

    /// The name that the core's values most likely have, and its first line.
    pub(super) fn likeliest(&self) -> Option<(usize, String)> {
        let named =
            self.series.iter().filter(|it| it.label.role != Role::Unnamed && it.has_numbers);
        let best = named
            .rev()
            .max_by_key(|it| (it.suspicion != Suspicion::None, it.sized_on.is_some()))?;
        Some((best.differs_on?, best.label.name.clone()))
    }

    /// What the user should know of, although it leaves no doubt.
    pub(super) fn notes(&self) -> Vec<String> {
        let unexplained = self.different().filter_map(|series| {
            let (line, name) = (series.sized_on?, series.name());
            Some(match series.suspicion {
                Suspicion::Sibling => {
                    format!("line {line}: {name} was not compared; ‹expect› chooses the field")
                }
                _ => format!(
                    "line {line}: a value of a result's size, {name}, was passed over; if it is \
                     the core's output, give its name with ‹name›"
                ),
            })
        });
        let complaint =
            self.complaint_on.map(|line| format!("line {line} reports a failure of its own"));
        unexplained.take(MOST_NOTES).chain(complaint).collect()
    }
}
