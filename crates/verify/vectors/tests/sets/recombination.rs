//! Faults planted in the recombination of a key's halves, one at a time.

use num_bigint::BigUint;
use rayon::prelude::*;
use serde_json::Value;

use crate::{number, two_to, vectors};

const HALF_BITS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    HalvesCut,
    TopCarry,
    /// Each of these loses what passes through the word at this bit.
    Difference(usize),
    AddingP(usize),
    SubtractingP(usize),
}

struct Core {
    word_bits: usize,
    fault: Option<Slip>,
}

impl Core {
    /// x + y + `carry` in a half's words.
    fn add(&self, [x, y]: [&BigUint; 2], mut carry: bool, site: fn(usize) -> Slip) -> BigUint {
        let (base, mut sum) = (two_to(self.word_bits), BigUint::ZERO);
        for bit in (0..HALF_BITS).step_by(self.word_bits) {
            let word = (x >> bit) % &base + (y >> bit) % &base + u32::from(carry);
            // A difference adds the complement, so there the borrow is a carry that does not come.
            let subtracts = !matches!(site(bit), Slip::AddingP(_));
            let passes = carry != subtracts && &word + u32::from(subtracts) == base;
            carry = (word >= base) != (passes && self.fault == Some(site(bit)));
            sum |= (word % &base) << bit;
        }
        sum
    }

    fn subtract(&self, [x, y]: [&BigUint; 2], site: fn(usize) -> Slip) -> BigUint {
        self.add([x, &(two_to(HALF_BITS) - 1u32 - y)], true, site)
    }

    /// By Garner's formula, with qinv stored in Montgomery form.
    fn is_right(&self, vector: &Value) -> bool {
        let [p, q, qinv, mp, mq] = ["p", "q", "qinv", "mp", "mq"].map(|it| number(&vector[it]));
        let r = &two_to(HALF_BITS);
        if p >= *r || q >= *r {
            return self.fault != Some(Slip::HalvesCut) || mp.max(mq) < *r;
        }
        let mut difference = self.subtract([&mp, &(&mq % &p)], Slip::Difference);
        if mp < &mq % &p {
            difference = self.add([&difference, &p], false, Slip::AddingP);
        }
        let product = difference * (qinv * r % &p);
        let mut h = (&product * (r - p.modinv(r).unwrap()) % r * &p + product) / r;
        if self.fault == Some(Slip::TopCarry) {
            h %= r;
        }
        if h >= p {
            h = self.subtract([&h, &p], Slip::SubtractingP);
        }
        mq + h * q == number(&vector["result"])
    }
}

#[test]
fn each_is_exposed() {
    [(16, 1), (16, 2), (32, 3)].par_iter().for_each(|&(word_bits, seed)| {
        let settings = format!("op=rsa-crt bits=256 word_bits={word_bits} seed={seed}");
        let vectors = vectors(&settings);
        let passes = |fault| vectors.iter().all(|it| Core { word_bits, fault }.is_right(it));
        assert!(passes(None), "{settings}");
        let inner = (word_bits..HALF_BITS - word_bits).step_by(word_bits);
        let sites = [Slip::Difference, Slip::AddingP, Slip::SubtractingP];
        let lost = inner.flat_map(|bit| sites.map(|site| site(bit)));
        for fault in lost.chain([Slip::HalvesCut, Slip::TopCarry]) {
            assert!(!passes(Some(fault)), "{settings}: {fault:?}");
        }
    });
}
