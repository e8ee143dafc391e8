//! A core's answers, from a file as simulators and editors write it.
//!
//! ```text
//! file ─► forms ─► rows of named cells ─► Collector ─► records ─► Answers
//!                                             └► Skipped: doubts and notes
//! ```

mod answers;
mod collector;
mod error;
mod forms;
mod label;
mod lines;
mod number;
mod prose;
mod row;
mod skipped;
mod sought;
mod spool;

use std::fs::File;

pub(super) use self::answers::Answers;
use self::collector::Collector;
use self::error::Result;
pub use self::error::ResultsError;
pub(super) use self::number::Number;
pub use self::sought::Reading;
pub(super) use self::sought::Sought;

/// What a results file holds.
pub(super) struct Results {
    pub(super) answers: Answers,
    /// Whether the file calls its values `raw`.
    pub(super) are_raw: bool,
    /// A line that reports a mismatch. If all the answers are right, they may be the bench's own.
    pub(super) mismatch_on: Option<usize>,
    pub(super) notes: Vec<String>,
}

pub(super) fn read(file: &File, sought: &Sought<'_>) -> Result<Results> {
    if !(1..=16_384).contains(&sought.word_bits()) {
        return Err(ResultsError::SplitOutOfRange);
    }
    let mut collector = Collector::new(sought)?;
    let (indices, what) = forms::read(file, &mut collector)?;

    let Collector { labels, skipped, choice, spooler, records, has_chatter, .. } = collector;
    if records == 0 && has_chatter {
        let (name, seen) = (labels.sought(), skipped.likeliest());
        return Err(ResultsError::NothingNamed { name, seen });
    }
    let taken = choice.map(|choice| labels.candidates[choice.rank.candidate].names[0].1.as_str());
    if !labels.is_chosen && records > 0 {
        skipped.check(what, taken)?;
    }
    let (answers, note) = Answers::new(spooler.finish()?, indices, sought)?;
    Ok(Results {
        answers,
        are_raw: taken == Some("raw"),
        mismatch_on: skipped.mismatch_on.filter(|_| !labels.is_chosen),
        notes: skipped.notes().into_iter().chain(note).collect(),
    })
}
