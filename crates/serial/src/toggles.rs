//! The steady edges again, with the bits that each of them toggles.

use cryptosim_kernel::{Isa, WordFormat};
use fearless_simd::dispatch;

use crate::control::Addresses;
use crate::memory::Row;
use crate::processor::Processor;
use crate::unit::{Cycle, Op, Unit};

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
        // No address is as wide as 16 bits.
        let packed = |it: Addresses| (it.fetch as u64) << 32 | (it.execute << 16 | it.write) as u64;
        let (mut addresses, mut iteration) = (control.addresses, control.iteration);
        for count in toggles {
            let before = (packed(addresses), iteration);
            iteration += usize::from(addresses.advance(*words));
            *count +=
                (before.0 ^ packed(addresses)).count_ones() + (before.1 ^ iteration).count_ones();
        }
        (control.addresses, control.iteration) = (addresses, iteration);
    }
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
    (now.execute_op, now.write_op) = (Op::Iterate, Op::Iterate);
    for count in toggles {
        let (before, overwritten) = (now, u[addresses.write]);
        let word = now.execute_and_write(Cycle { format, words, addresses }, u);
        now.fetch_iteration(addresses.fetch, word, a_bit, &rows[addresses.fetch]);
        *count += overwritten.toggles(u[addresses.write])
            + before.left.toggles(now.left)
            + before.right.toggles(now.right)
            + before.sum.toggles(now.sum)
            + u32::from(before.carry != now.carry)
            + u32::from(before.q != now.q);
        if addresses.advance(words) {
            *count += of_shift;
            a.shift();
            // The pair of bits that has left A counts in no later shift.
            of_shift -= u32::from(a_bit != a.low_bit());
            a_bit = a.low_bit();
        }
    }
    *pipeline = now;
}
