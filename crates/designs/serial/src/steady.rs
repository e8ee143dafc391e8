//! The edges on which every stage holds a word of the loop and the controller only counts. They
//! are [`Circuit::step`](cryptosim_kernel::Circuit::step) with its decisions taken once.

use cryptosim_kernel::WordFormat;

use crate::control::{Addresses, Control, State};
use crate::memory::Row;
use crate::processor::Processor;
use crate::unit::{Cycle, StageWork, Unit};

impl<const L: usize> Processor<L> {
    /// How many lie ahead.
    pub(crate) fn steady_edges(&self) -> u64 {
        let control = &self.control;
        let is_filled = |unit: &Unit<L>| unit.pipeline.write_op == unit.pipeline.execute_op;
        if control.state != State::Iterate
            || control.iteration == 0
            || !is_filled(&self.z)
            || !is_filled(&self.p)
        {
            return 0;
        }
        let left = (self.config.iterations() - control.iteration) * self.words;
        (left - control.addresses.fetch - 1) as u64
    }

    /// Takes the next edge if it is one, and says whether it did.
    #[inline(always)]
    pub(crate) fn try_steady_edge(&mut self) -> bool {
        let Control { state, iteration, addresses, .. } = self.control;
        let is_steady = state == State::Iterate && iteration > 0;
        if is_steady && addresses.fetch >= 2 && addresses.fetch + 1 < self.words {
            self.steady_edge();
            return true;
        }
        is_steady && self.try_edge_between_iterations()
    }

    /// Kept apart, so that the usual edge needs few registers.
    #[inline(never)]
    fn try_edge_between_iterations(&mut self) -> bool {
        // With three words, the first iteration fills the pipeline.
        let is_steady = self.words >= 3 && self.control.iteration + 1 < self.config.iterations();
        if is_steady {
            self.steady_edge();
        }
        is_steady
    }

    #[inline(always)]
    fn steady_edge(&mut self) {
        let Self { control, memory, format, z, p, words, .. } = self;
        let cycle = Cycle { format, words: *words, addresses: control.addresses };
        let row = &memory.rows[cycle.addresses.fetch];
        control.iteration += usize::from(control.addresses.advance(*words));
        if format.is_full() {
            let cycle = Cycle { format: &WordFormat::FULL, ..cycle };
            z.iterate(cycle, row);
            p.iterate(cycle, row);
        } else {
            z.iterate(cycle, row);
            p.iterate(cycle, row);
        }
    }

    /// Takes `edges` of them.
    pub(crate) fn run_steady(&mut self, edges: u64) {
        let (format, [z_works, p_works]) = (self.format, self.control.working(&self.config));
        if !z_works && !p_works {
            return (0..edges).for_each(|_| self.control.clock(&self.config, self.words));
        }
        let Self { control, memory, z, p, .. } = self;
        let (rows, units) = (&memory.rows[..], if z_works { [z, p] } else { [p, z] });
        match (format.is_full(), z_works && p_works) {
            (true, true) => run::<L, true>(&WordFormat::FULL, control, rows, units, edges),
            (true, false) => run::<L, false>(&WordFormat::FULL, control, rows, units, edges),
            (false, true) => run::<L, true>(&format, control, rows, units, edges),
            (false, false) => run::<L, false>(&format, control, rows, units, edges),
        }
    }
}

/// The first unit works, and the second too if `BOTH` do.
#[inline(always)]
fn run<const L: usize, const BOTH: bool>(
    format: &WordFormat<L>,
    control: &mut Control,
    rows: &[Row<L>],
    [first, second]: [&mut Unit<L>; 2],
    edges: u64,
) {
    let words = rows.len();
    let (one_u, other_u) = (&mut first.u[..words], &mut second.u[..words]);
    let (mut one, mut other) = (first.pipeline, second.pipeline);
    let (mut one_bit, mut other_bit) = (first.a.low_bit(), second.a.low_bit());
    let mut addresses = control.addresses;
    // True already; saying so lets the compiler drop the stages' other branches.
    (one.execute_op, one.write_op) = (StageWork::Iterate, StageWork::Iterate);
    if BOTH {
        (other.execute_op, other.write_op) = (StageWork::Iterate, StageWork::Iterate);
    }
    let mut left = edges as usize;
    while left > 0 {
        if addresses.fetch >= 2 {
            let stretch = addresses.fetch..words.min(addresses.fetch + left);
            one.stream(format, stretch.clone(), (one_u, rows), one_bit, |_| ());
            if BOTH {
                other.stream(format, stretch.clone(), (other_u, rows), other_bit, |_| ());
            }
            (addresses, left) = (Addresses::fetching(stretch.end - 1), left - stretch.len());
        } else {
            let (cycle, row) = (Cycle { format, words, addresses }, &rows[addresses.fetch]);
            let word = one.execute_and_write(cycle, one_u);
            one.fetch_iteration(addresses.fetch, word, one_bit, row);
            if BOTH {
                let word = other.execute_and_write(cycle, other_u);
                other.fetch_iteration(addresses.fetch, word, other_bit, row);
            }
            left -= 1;
        }
        if addresses.advance(words) {
            control.iteration += 1;
            first.a.shift();
            one_bit = first.a.low_bit();
            if BOTH {
                second.a.shift();
                other_bit = second.a.low_bit();
            }
        }
    }
    (first.pipeline, second.pipeline) = (one, other);
    control.addresses = addresses;
}
