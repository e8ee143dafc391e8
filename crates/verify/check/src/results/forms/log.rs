//! `result = VALUE` among the other lines of a simulator's log.

use std::collections::VecDeque;

use crate::outputs::Outputs;
use crate::results::collector::{Collector, Preference};
use crate::results::error::{Result, ResultsError};
use crate::results::lines::{Line, Lines};
use crate::results::row::Indices;
use crate::results::skipped::Place;
use crate::results::spool::Record;

/// The parts of an answer may stand on different lines, up to this many answers apart.
const FURTHEST_APART: usize = 10_000;

/// The part of `line` in which to look for the core's values. A name that the user gives is sought
/// in the comment after a bare number too.
pub(super) fn prose(line: &Line, collector: &Collector<'_>) -> String {
    match line.is_bare && collector.labels.is_chosen {
        true => format!("{} {}", line.text, line.comment),
        false => line.text.clone(),
    }
}

pub(super) fn read(
    mut lines: Lines<'_>,
    choice: Preference,
    collector: &mut Collector<'_>,
) -> Result<Indices> {
    collector.choice = Some(choice);
    let outputs = collector.sought.outputs;
    let mut waiting =
        Waiting { others: vec![Queue::default(); outputs.len() - 1], ..Waiting::default() };
    while let Some(line) = lines.next_split()? {
        let text = prose(&line, collector);
        let row = collector.prose(&text, line.number);
        let place = if line.is_bare { Place::Bare } else { Place::Prose };
        let (mut parts, subscript) = collector.parts(row, place)?;
        collector.comment(&line.comment, line.number, parts.texts[0].as_deref());
        parts.spell_flags(outputs)?;
        waiting.add(parts, subscript);
        if waiting.records.len() > FURTHEST_APART {
            waiting.hand_over(collector)?;
        }
    }
    lines.comments.finish()?;
    while !waiting.records.is_empty() {
        waiting.hand_over(collector)?;
    }
    waiting.finish(outputs, collector.records)
}

/// One part of each answer, in order.
#[derive(Clone, Default)]
struct Queue<T> {
    parts: VecDeque<T>,
    total: u64,
}

impl<T> Queue<T> {
    fn add(&mut self, part: Option<T>) {
        self.total += u64::from(part.is_some());
        // More than this cannot come out even, and the totals will say so.
        if self.parts.len() < 2 * FURTHEST_APART {
            self.parts.extend(part);
        }
    }
}

/// Answers whose other parts may be yet to come. The n-th of each part goes with the n-th value.
#[derive(Default)]
struct Waiting {
    records: VecDeque<Record>,
    /// The outputs after the lead.
    others: Vec<Queue<String>>,
    cycles: Queue<u64>,
    /// Indices on lines without a value.
    indices: Queue<u64>,
    last_index: Option<u64>,
    has_own_indices: bool,
    last_subscript: Option<u64>,
    /// Whether subscripts have gone back to 0, and whether they have ever done anything but that
    /// and count up.
    restarts: bool,
    jumps: bool,
}

impl Waiting {
    fn add(&mut self, mut record: Record, subscript: Option<u64>) {
        for (queue, text) in self.others.iter_mut().zip(record.texts.drain(1..)) {
            queue.add(text);
        }
        self.cycles.add(record.cycles);
        if record.texts[0].is_none() {
            // A bench may print the index with the operands and again with the cycles.
            self.indices.add(record.index.filter(|_| record.index != self.last_index));
            self.last_index = record.index.or(self.last_index);
            return;
        }
        if let Some(subscript) = subscript {
            let due =
                self.last_subscript.replace(subscript).map_or(0, |last| last.saturating_add(1));
            self.restarts |= subscript == 0 && due > 1;
            self.jumps |= subscript != due && (subscript != 0 || due == 1);
        }
        record.index = record.index.or(subscript);
        self.has_own_indices |= record.index.is_some();
        self.records.push_back(record);
    }

    fn hand_over(&mut self, collector: &mut Collector<'_>) -> Result<()> {
        let Some(mut record) = self.records.pop_front() else { return Ok(()) };
        record.texts.extend(self.others.iter_mut().map(|queue| queue.parts.pop_front()));
        record.cycles = self.cycles.parts.pop_front();
        if !self.has_own_indices {
            record.index = self.indices.parts.pop_front();
        }
        collector.push(record)
    }

    fn finish(self, outputs: &Outputs, results: u64) -> Result<Indices> {
        let is_uneven = |total: u64| total != 0 && total != results;
        if let Some(place) = self.others.iter().position(|queue| is_uneven(queue.total)) {
            let (lead, other) = (outputs[0].field, &outputs[place + 1]);
            // A log cannot leave out what a refusal masks, as the parts go together by their order.
            match other.is_flag && !other.is_optional && self.others[place].total > results {
                true => Err(ResultsError::Lacking { field: lead, beside: other.field }),
                false => Err(ResultsError::lacking(outputs, place + 1)),
            }
        } else if is_uneven(self.cycles.total) {
            Err(ResultsError::CycleCounts { results, counts: self.cycles.total })
        } else if self.restarts && !self.jumps {
            Ok(Indices::OfWords)
        } else if !self.has_own_indices && is_uneven(self.indices.total) {
            Ok(Indices::Unrelated)
        } else {
            Ok(Indices::Binding)
        }
    }
}
