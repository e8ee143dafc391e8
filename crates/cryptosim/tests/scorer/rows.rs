//! Operand scanning. CIOS, FIOS and SOS are as in Koç, Acar and Kaliski, "Analyzing and Comparing
//! Montgomery Multiplication Algorithms". Montgomery products come out before the final subtraction.

use crate::datapath::{Datapath, Double, Modulus, Site, Words};

/// The ways to add a word times an operand to a running sum.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Row {
    /// One carry word, as in portable C and in word-serial hardware.
    MultiplyAccumulate,
    /// Two carry flags side by side, so each word takes its high half first, as with ADCX and ADOX.
    TwoFlags,
    /// A chain over the low halves and then one over the high halves, as with MUL and UMULH.
    LowsThenHighs,
    /// The halves are joined in one chain and added to the sum in another, as in generated code.
    ProductFirst,
}

struct Top {
    /// All that the row added to its top word, the kept bit aside.
    high: u64,
    carry: bool,
}

impl Row {
    pub(crate) const ALL: [Self; 4] =
        [Self::MultiplyAccumulate, Self::TwoFlags, Self::LowsThenHighs, Self::ProductFirst];

    /// Adds x·y to t, which is a word longer than y, and the `kept` bit to that word.
    fn add(
        self,
        path: &mut Datapath,
        site: Site,
        t: &mut [u64],
        x: u64,
        y: &[u64],
        kept: bool,
    ) -> Top {
        let s = y.len();
        let before = t[s];
        let mut products = [Double::default(); 9];
        for j in 0..s {
            products[j] = path.multiply(x, y[j]);
        }
        let lows = |path: &mut Datapath, t: &mut [u64]| {
            let carry = (0..s).fold(false, |carry, j| {
                path.add(site.at(j), "low chain", &mut t[j], products[j].low, carry)
            });
            path.add(site.at(s), "low chain", &mut t[s], kept.into(), carry)
        };
        let highs = |path: &mut Datapath, t: &mut [u64]| {
            (1..=s).fold(false, |carry, j| {
                path.add(site.at(j), "high chain", &mut t[j], products[j - 1].high, carry)
            })
        };
        let carry = match self {
            Self::MultiplyAccumulate => {
                let high = (0..s)
                    .fold(0, |carry, j| path.accumulate(site.at(j), &mut t[j], products[j], carry));
                path.add(site.at(s), "top word", &mut t[s], high, kept)
            }
            Self::TwoFlags => highs(path, t) | lows(path, t),
            Self::LowsThenHighs => lows(path, t) | highs(path, t),
            Self::ProductFirst => {
                let (mut joining, mut adding, mut high) = (false, false, 0);
                for j in 0..=s {
                    let mut word = products[j].low;
                    joining = path.add(site.at(j), "joining chain", &mut word, high, joining);
                    adding = path.add(site.at(j), "adding chain", &mut t[j], word, adding);
                    high = products[j].high;
                }
                adding | path.add(site.at(s), "top word", &mut t[s], 0, kept)
            }
        };
        path.note(site, "extra top word", carry);
        Top { high: t[s].wrapping_sub(before).wrapping_sub(kept.into()) & path.ones, carry }
    }

    pub(crate) fn cios(
        self,
        path: &mut Datapath,
        a: &Words,
        b: &Words,
        modulus: &Modulus,
    ) -> Words {
        let (s, mut t) = (path.words, Words::default());
        for (i, &digit) in a[..s].iter().enumerate() {
            let (site, kept) = (Site::row("a·b", i), t[s] == 1);
            let product = self.add(path, site, &mut t, digit, &b[..s], false);
            path.note(site, FULL, kept && product.high == path.ones);
            let q = modulus.digit(path, t[0]);
            let reduction = self.add(path, Site::row("q·N", i), &mut t, q, &modulus.n[..s], false);
            t.copy_within(1..=s, 0);
            t[s] = u64::from(product.carry) + u64::from(reduction.carry);
        }
        t
    }

    /// The first half of SOS.
    pub(crate) fn product(self, path: &mut Datapath, a: &Words, b: &Words) -> Words {
        let (s, mut t) = (path.words, Words::default());
        for i in 0..s {
            self.add(path, Site::row("a·b", i), &mut t[i..], a[i], &b[..s], false);
        }
        t
    }

    /// The second half of SOS. Each row's carry is kept for the next row's top word.
    pub(crate) fn reduce(self, path: &mut Datapath, mut t: Words, modulus: &Modulus) -> Words {
        let (s, mut kept) = (path.words, false);
        for i in 0..s {
            let (site, q) = (Site::row("q·N", i), modulus.digit(path, t[i]));
            let top = self.add(path, site, &mut t[i..], q, &modulus.n[..s], kept);
            path.note(site, FULL, kept && top.high == path.ones);
            kept = top.carry;
        }
        upper_half(&t, s, kept)
    }

    /// The cross terms by rows, a chain that doubles them, and a chain that adds the diagonal.
    pub(crate) fn square(self, path: &mut Datapath, a: &Words) -> Words {
        let (s, mut t) = (path.words, Words::default());
        for i in 0..s - 1 {
            self.add(path, Site::row("cross", i), &mut t[2 * i + 1..], a[i], &a[i + 1..s], false);
        }
        let (mut doubling, mut diagonal) = (false, false);
        for (j, word) in t[..2 * s].iter_mut().enumerate() {
            // No carry passes through x + x, which is even. The bit shifted in can fill the word.
            let (site, twin) = (Site::row("doubling", 0).at(j), *word);
            doubling = path.add_unnoted(word, twin, doubling);
            path.note(site, "full doubled word", diagonal && *word == path.ones);
            let square = path.multiply(a[j / 2], a[j / 2]);
            let half = if j % 2 == 0 { square.low } else { square.high };
            diagonal = path.add(Site::row("diagonal", 0).at(j), "chain", word, half, diagonal);
        }
        t
    }
}

const FULL: &str = "kept bit meets full high word";

/// One inner loop for both products. The carry of a·b goes straight into the words above.
pub(crate) fn fios(path: &mut Datapath, a: &Words, b: &Words, modulus: &Modulus) -> Words {
    let (s, mut t) = (path.words, Words::default());
    for (i, &digit) in a[..s].iter().enumerate() {
        let (product, reduction) = (Site::row("a·b", i), Site::row("q·N", i));
        let (mut carry, mut q) = (0, 0);
        for j in 0..s {
            let high = path.accumulate(product.at(j), &mut t[j], path.multiply(digit, b[j]), carry);
            let ripples = path.add_unnoted(&mut t[j + 1], high, false);
            path.note(product.at(j), "ripple", ripples && t[j + 2] == path.ones);
            t[j + 2..s + 2]
                .iter_mut()
                .fold(ripples, |carry, word| path.add_unnoted(word, 0, carry));
            if j == 0 {
                q = modulus.digit(path, t[0]);
            }
            let sum = path.multiply_add(q, modulus.n[j], t[j], 0);
            (carry, t[j]) = (sum.high, sum.low);
        }
        let overflows = path.add_unnoted(&mut t[s], carry, false);
        path.note(product, "extra top word", t[s + 1] != 0);
        path.note(reduction, "extra top word", overflows);
        t[s + 1] += u64::from(overflows);
        t.copy_within(1..s + 3, 0);
    }
    t
}

/// Each round clears `block` words within a window as long as N. One chain then adds the words
/// that left the window's top to the rest of t, beginning with the carry of the round before.
pub(crate) fn reduce_in_blocks(
    path: &mut Datapath,
    mut t: Words,
    modulus: &Modulus,
    block: usize,
) -> Words {
    let (s, mut kept) = (path.words, false);
    for first in (0..s).step_by(block) {
        let mut window = Words::default();
        window[..s].copy_from_slice(&t[first..first + s]);
        for i in 0..block {
            let q = modulus.digit(path, window[i]);
            window[i + s] = (0..s).fold(0, |carry, j| {
                let sum = path.multiply_add(q, modulus.n[j], window[i + j], carry);
                window[i + j] = sum.low;
                sum.high
            });
        }
        t[first..first + s].copy_from_slice(&window[..s]);
        let site = Site::row("q·N", first / block);
        for j in 0..block {
            kept =
                path.add(site.at(j), "round's carry", &mut t[first + s + j], window[s + j], kept);
        }
    }
    upper_half(&t, s, kept)
}

fn upper_half(t: &Words, s: usize, top: bool) -> Words {
    let mut half = Words::default();
    half[..s].copy_from_slice(&t[s..2 * s]);
    half[s] = top.into();
    half
}

/// Subtracts N on trial. A borrow counts apart when the difference is kept and when it is not.
pub(crate) fn subtract(path: &mut Datapath, t: &Words, modulus: &Modulus) -> Words {
    let (s, mut difference) = (path.words, *t);
    let (mut passes, mut carry) = ([false; 9], true);
    for j in 0..=s {
        passes[j] = !carry && t[j] == modulus.n[j];
        carry = path.add_unnoted(&mut difference[j], modulus.n[j] ^ path.ones, carry);
    }
    for (j, &passes) in passes[..s].iter().enumerate() {
        let site = Site::row("t − N", 0).at(j);
        path.note(site, "borrow, difference kept", passes && carry);
        path.note(site, "borrow, difference dropped", passes && !carry);
    }
    if carry { difference } else { *t }
}
