//! The sequencer: it starts a row every few clocks, and feeds a product's first row from the memories.
//! The later rows get the same tokens and words from the element before.

use std::ops::Range;

use super::Memories;
use super::element::{SlotWork, Token, Word};
use super::row::Row;
use super::tapes::Tape;
use crate::Shape;

#[derive(Clone, Copy, Default)]
pub(super) struct Sequencer {
    /// Those of the shape, which take a division to work out.
    pub(super) spacing: usize,
    last_spacing: usize,
    pub(super) period: u64,
    pub(super) running: bool,
    pub(super) row: usize,
    /// The clocks since that row's word of A was read.
    pub(super) beat: usize,
    /// The element that takes the first row.
    pub(super) head: usize,
    /// The one that takes this row.
    element: usize,
    /// The slot whose word is read next. It stops past the last.
    pub(super) slot: usize,
    /// The slot whose word is on the bus.
    pub(super) op: SlotWork,
    /// The memories' output registers, as the buses show them.
    a: u64,
    y: u64,
}

/// What `slot` of a row does, and which word it takes.
#[inline(always)]
fn decode(&Shape { depth, words, .. }: &Shape, slot: usize) -> (SlotWork, usize) {
    let Some(later) = slot.checked_sub(2 * depth) else {
        return (
            if slot == 0 {
                SlotWork::Open
            } else if slot == depth {
                SlotWork::Quotient
            } else {
                SlotWork::Idle
            },
            0,
        );
    };
    let (word, is_of_n) = (later.div_ceil(2), later.is_multiple_of(2));
    let op = match is_of_n {
        true if word == 0 => SlotWork::Clear,
        true if word < words => SlotWork::Reduce,
        true if word == words => SlotWork::Top,
        false if word < words => SlotWork::Multiply,
        _ => SlotWork::Idle,
    };
    (op, word)
}

impl Sequencer {
    pub(super) fn new(shape: &Shape) -> Self {
        let (spacing, last_spacing) = (shape.spacing(), shape.last_spacing());
        Self { spacing, last_spacing, period: shape.period(), ..Self::default() }
    }

    pub(super) fn begin(&mut self) {
        (self.running, self.slot) = (true, 0);
    }

    /// The edges until the next product may begin, if one is running.
    pub(super) fn clocks_left(&self) -> Option<u64> {
        self.running.then(|| self.period - (self.row * self.spacing + self.beat) as u64)
    }

    /// The edges that end `cycles`. `open` is given each row on the edge that starts it.
    #[inline(always)]
    pub(super) fn run<W: Word>(
        &mut self,
        shape: &Shape,
        memories: &mut impl Memories,
        bus: Tape<'_, W>,
        cycles: Range<u64>,
        mut open: impl FnMut(Row<W>),
    ) {
        if !self.running {
            return;
        }
        let feeding = (shape.row_clocks() + 1 - self.slot) as u64;
        for cycle in cycles.start..cycles.end.min(cycles.start + feeding) {
            bus.enter(cycle, Token::new(self.op, false, false), W::of(self.y));
            let (op, word) = decode(shape, self.slot);
            self.y = if matches!(op, SlotWork::Idle | SlotWork::Top) {
                0
            } else {
                memories.read_y(op, word)
            };
            (self.op, self.slot) = (op, self.slot + 1);
        }

        let mut cycle = cycles.start;
        while cycle < cycles.end {
            let Self { row, beat, element, spacing, last_spacing, .. } = *self;
            let is_last = row == shape.words - 1;
            let length = if is_last { last_spacing } else { spacing };
            let mut edges = 1;
            match beat {
                0 => self.a = memories.read_a(row),
                1 => {
                    let (before, delay) = match row {
                        0 => (shape.elements, 0),
                        _ => (element.checked_sub(1).unwrap_or(shape.elements - 1), spacing as u64),
                    };
                    open(Row {
                        element,
                        before,
                        delay,
                        start: cycle,
                        a: W::of(self.a),
                        is_first: row == 0,
                        is_last,
                    });
                    is_last.then(|| memories.claim());
                }
                // It only counts.
                _ => edges = (length - beat).min((cycles.end - cycle) as usize),
            }
            (self.beat, cycle) = (beat + edges, cycle + edges as u64);
            if self.beat == length {
                self.element = if element + 1 == shape.elements { 0 } else { element + 1 };
                (self.beat, self.row) = (0, if is_last { 0 } else { row + 1 });
                if is_last {
                    (self.running, self.head) = (false, self.element);
                }
            }
        }
    }
}
