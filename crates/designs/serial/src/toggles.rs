//! The steady edges again, with the bits that each of them toggles.

use cryptosim_kernel::{Isa, Word, WordFormat};
use fearless_simd::dispatch;

use crate::control::{Addresses, Control};
use crate::memory::Row;
use crate::processor::Processor;
use crate::unit::{Cycle, Pipeline, StageWork, Unit};

impl<const L: usize> Processor<L> {
    /// Takes a steady edge for each of `toggles`, which are zero.
    pub(crate) fn run_steady_toggling(&mut self, toggles: &mut [u32]) {
        // The wider instruction sets have one that counts bits.
        dispatch!(Isa::detect().0, _ => self.count_toggles(toggles));
    }

    /// The units share nothing that the loop writes, so they can take turns.
    #[inline(always)]
    fn count_toggles(&mut self, toggles: &mut [u32]) {
        let Self { config, control, memory, format, z, p, words, .. } = self;
        let working = [z, p].into_iter().zip(control.working(config)).filter(|&(_, works)| works);
        for (unit, _) in working {
            match format.is_full() {
                true => iterate(unit, &WordFormat::FULL, &memory.rows, control.addresses, toggles),
                false => iterate(unit, format, &memory.rows, control.addresses, toggles),
            }
        }
        count(control, *words, toggles);
    }
}

/// The controller's counters. The addresses toggle alike in every iteration.
#[inline(always)]
fn count(control: &mut Control, words: usize, toggles: &mut [u32]) {
    let Control { addresses, iteration, .. } = control;
    for count in toggles.iter_mut().skip(words - 1 - addresses.fetch).step_by(words) {
        *count += (*iteration ^ (*iteration + 1)).count_ones();
        *iteration += 1;
    }
    let mut ahead = *addresses;
    let advance = |_| {
        let Addresses { fetch, execute, write } = ahead;
        ahead.advance(words);
        let changes = [fetch ^ ahead.fetch, execute ^ ahead.execute, write ^ ahead.write];
        changes.map(usize::count_ones).iter().sum()
    };
    let pass: Vec<u32> = (0..words.min(toggles.len())).map(advance).collect();
    for counts in toggles.chunks_mut(words) {
        counts.iter_mut().zip(&pass).for_each(|(count, more)| *count += more);
    }
    (0..toggles.len() % words).for_each(|_| _ = addresses.advance(words));
}

#[inline(always)]
fn iterate<const L: usize>(
    Unit { a, u, pipeline }: &mut Unit<L>,
    format: &WordFormat<L>,
    rows: &[Row<L>],
    mut addresses: Addresses,
    toggles: &mut [u32],
) {
    let (words, mut now, mut of_shift) = (rows.len(), *pipeline, a.shift_toggles());
    let (u, mut a_bit) = (&mut u[..words], a.low_bit());
    // True already; saying so lets the compiler drop the stages' other branches.
    (now.execute_op, now.write_op) = (StageWork::Iterate, StageWork::Iterate);
    let mut edge = 0;
    while edge < toggles.len() {
        if addresses.fetch >= 2 {
            let stretch = addresses.fetch..words.min(addresses.fetch + toggles.len() - edge);
            addresses = Addresses::fetching(stretch.end - 1);
            now.stream(
                format,
                stretch,
                (u, rows),
                a_bit,
                #[inline(always)]
                |states| {
                    toggles[edge] += toggled(states);
                    edge += 1;
                },
            );
        } else {
            let before = (now, u[addresses.write]);
            let word = now.execute_and_write(Cycle { format, words, addresses }, u);
            now.fetch_iteration(addresses.fetch, word, a_bit, &rows[addresses.fetch]);
            toggles[edge] += toggled([before, (now, u[addresses.write])]);
            edge += 1;
        }
        if addresses.advance(words) {
            toggles[edge - 1] += of_shift;
            a.shift();
            // The pair of bits that has left A counts in no later shift.
            of_shift -= u32::from(a_bit != a.low_bit());
            a_bit = a.low_bit();
        }
    }
    *pipeline = now;
}

/// The bits that differ between two states of a pipeline and of the word that it writes.
#[inline(always)]
fn toggled<const L: usize>([(old, old_word), (new, word)]: [(Pipeline<L>, Word<L>); 2]) -> u32 {
    old_word.toggles(word)
        + old.left.toggles(new.left)
        + old.right.toggles(new.right)
        + old.sum.toggles(new.sum)
        + u32::from(old.carry != new.carry)
        + u32::from(old.q != new.q)
}
