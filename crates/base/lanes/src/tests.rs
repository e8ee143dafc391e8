use std::cell::Cell;

use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;

use super::*;

type Case = [BigUint; 3];

fn powers(cases: &[Case]) -> Vec<Power<'_>> {
    cases.iter().map(|[base, exponent, modulus]| Power { base, exponent, modulus }).collect()
}

fn assert_right(cases: &[Case]) {
    let due: Vec<_> = powers(cases).iter().map(Power::alone).collect();
    for isa in Isa::all() {
        assert_eq!(exponentiate(isa, &powers(cases)).as_ref(), Ok(&due), "{isa:?}");
    }
}

#[test]
fn mixed_lengths_even_moduli_and_unreduced_bases_agree_with_num_bigint() {
    let mut random = Random::new(1, "test", 0);
    let case = |bits: usize| {
        let modulus = random.odd(bits) + u32::from(bits.is_multiple_of(7));
        [random.bits(bits + bits % 3 * 40), random.bits(bits * 13 % 300), modulus]
    };
    let cases: Vec<_> = (2..420).map(case).collect();
    assert_right(&cases);
    cases.chunks(3).for_each(assert_right);
    assert_right(&[[3u32, 2, 9].map(BigUint::from), [0u32, 0, 9].map(BigUint::from)]);
}

/// All ones fill the columns most, and the lengths lie on each side of every change of limb.
#[test]
fn the_fullest_columns_do_not_overflow() {
    for bits in [897, 898, 1038, 3554, 3555, 13_795, 13_796, 16_384] {
        let n = ones(bits);
        assert_right(&[&n - 1u32, &n - 2u32, &n >> 1].map(|base| [base, 7u32.into(), n.clone()]));
    }
}

/// A path that loses one bit of one carry, in one lane.
#[derive(Clone, Copy)]
struct Leaky<'a, L> {
    sound: L,
    /// The carries that are not zero, before the one that leaks.
    countdown: &'a Cell<i64>,
}

impl<L: Lanes> Lanes for Leaky<'_, L> {
    type Limbs = L::Limbs;

    const COUNT: usize = L::COUNT;

    fn limb_bits(bits: usize) -> usize {
        L::limb_bits(bits)
    }

    fn enabled<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn gather(self, lane: impl Fn(usize) -> u64) -> L::Limbs {
        self.sound.gather(lane)
    }

    fn lane(self, limbs: L::Limbs, lane: usize) -> u64 {
        self.sound.lane(limbs, lane)
    }

    fn add(self, a: L::Limbs, b: L::Limbs) -> L::Limbs {
        self.sound.add(a, b)
    }

    fn and(self, a: L::Limbs, b: L::Limbs) -> L::Limbs {
        self.sound.and(a, b)
    }

    fn shift_down(self, a: L::Limbs, bits: usize) -> L::Limbs {
        let carries = self.sound.shift_down(a, bits);
        self.gather(|lane| {
            let carry = self.lane(carries, lane);
            let leaks = carry > 0 && self.countdown.replace(self.countdown.get() - 1) == 0;
            carry - u64::from(leaks)
        })
    }

    fn add_low(self, sum: L::Limbs, a: L::Limbs, b: L::Limbs) -> L::Limbs {
        self.sound.add_low(sum, a, b)
    }

    fn add_high(self, sum: L::Limbs, a: L::Limbs, b: L::Limbs) -> L::Limbs {
        self.sound.add_high(sum, a, b)
    }
}

/// Loses each carry of an exponentiation in turn. A few are of the test's own sums, and may do no harm.
fn assert_lost_carries_are_caught(sound: impl Lanes) {
    let mut random = Random::new(2, "test", 0);
    let cases = [(); 3].map(|()| [random.bits(250), random.odd(6), random.odd(256)]);
    let (powers, mut caught) = (powers(&cases), 0);
    let due: Vec<_> = powers.iter().map(Power::alone).collect();
    for skipped in 0.. {
        let countdown = &Cell::new(skipped);
        match in_groups(Leaky { sound, countdown }, &powers) {
            Ok(answers) => assert_eq!(answers, due, "carry {skipped} was lost unseen"),
            Err(WrongProduct) => caught += 1,
        }
        if countdown.get() >= 0 {
            return assert!(caught > 200 && caught > skipped * 9 / 10, "{caught} of {skipped}");
        }
    }
}

#[test]
fn the_residue_test_catches_every_lost_carry() {
    assert_lost_carries_are_caught(Portable);
    #[cfg(target_arch = "x86_64")]
    {
        let level = Isa::widest().0;
        if let Some(simd) = level.as_avx2() {
            assert_lost_carries_are_caught(x86::Avx2(simd));
        }
        if let Some(simd) = level.as_avx512() {
            assert_lost_carries_are_caught(x86::Ifma(simd));
        }
    }
}
