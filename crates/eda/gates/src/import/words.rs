//! Gates, and the operators on words that are made of them. A word is its nets, from the lowest bit.
//!
//! Each operator has its plainest form, such as a ripple adder. A faster one has gates that only save time,
//! and no vector could tell whether those are stuck.

use crate::netlist::{Net, Netlist, Node};

/// Adds nodes to a netlist, unless constants settle them.
pub(super) struct Logic {
    pub(super) netlist: Netlist,
    /// The number of the place that new nodes get.
    pub(super) line: u32,
}

fn known(net: Net) -> Net {
    if net == Net::UNKNOWN { Net::ZERO } else { net }
}

/// `word` cut or extended to `width`.
pub(super) fn resized(word: &[Net], width: usize, is_signed: bool) -> Vec<Net> {
    let fill = word.last().copied().filter(|_| is_signed).unwrap_or(Net::ZERO);
    word.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

/// `word` without the zeros above it.
pub(super) fn significant(word: &[Net]) -> &[Net] {
    &word[..word.iter().rposition(|&it| it != Net::ZERO).map_or(0, |top| top + 1)]
}

impl Logic {
    pub(super) fn new() -> Self {
        let netlist =
            Netlist { nodes: vec![Node::Constant; 3], lines: vec![0; 3], ..Netlist::default() };
        Self { netlist, line: 0 }
    }

    pub(super) fn add(&mut self, node: Node) -> Net {
        self.netlist.nodes.push(node);
        self.netlist.lines.push(self.line);
        Net(self.netlist.nodes.len() as u32 - 1)
    }

    /// A bit that is repeated through a word, such as a sign or a write enable, gets one gate.
    fn gate(&mut self, node: Node) -> Net {
        let Netlist { nodes, lines, .. } = &self.netlist;
        match nodes.last() == Some(&node) && lines.last() == Some(&self.line) {
            true => Net(nodes.len() as u32 - 1),
            false => self.add(node),
        }
    }

    pub(super) fn mux(&mut self, select: Net, low: Net, high: Net) -> Net {
        let [low, high] = [(low, Net::ZERO), (high, Net::ONE)]
            .map(|(it, own)| if it == select { own } else { it });
        match (known(select), low, high) {
            (Net::ZERO, only, _) | (Net::ONE, _, only) => only,
            (_, Net::UNKNOWN, only) | (_, only, Net::UNKNOWN) => only,
            (_, Net::ZERO, Net::ONE) => select,
            _ if low == high => low,
            _ => self.gate(Node::Mux([select, low, high])),
        }
    }

    pub(super) fn xor(&mut self, a: Net, b: Net) -> Net {
        match (known(a), known(b)) {
            (Net::ZERO, other) | (other, Net::ZERO) => other,
            (Net::ONE, other) | (other, Net::ONE) => self.not(other),
            _ if a == b => Net::ZERO,
            _ => self.gate(Node::Xor([a, b])),
        }
    }

    pub(super) fn not(&mut self, a: Net) -> Net {
        self.mux(a, Net::ONE, Net::ZERO)
    }

    pub(super) fn and(&mut self, a: Net, b: Net) -> Net {
        self.mux(a, Net::ZERO, b)
    }

    pub(super) fn or(&mut self, a: Net, b: Net) -> Net {
        self.mux(a, b, Net::ONE)
    }

    /// `gate` on each pair of bits.
    pub(super) fn each(
        &mut self,
        a: &[Net],
        b: &[Net],
        gate: fn(&mut Self, Net, Net) -> Net,
    ) -> Vec<Net> {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    /// `gate` on all of them, from `start`.
    pub(super) fn fold(
        &mut self,
        a: &[Net],
        start: Net,
        gate: fn(&mut Self, Net, Net) -> Net,
    ) -> Net {
        a.iter().fold(start, |so_far, &bit| gate(self, so_far, bit))
    }

    pub(super) fn any(&mut self, a: &[Net]) -> Net {
        self.fold(a, Net::ZERO, Self::or)
    }

    pub(super) fn choose(&mut self, select: Net, low: &[Net], high: &[Net]) -> Vec<Net> {
        low.iter().zip(high).map(|(&low, &high)| self.mux(select, low, high)).collect()
    }

    /// Of two words of one width, in that width.
    pub(super) fn sum(&mut self, a: &[Net], b: &[Net]) -> Vec<Net> {
        let mut carry = Net::ZERO;
        let mut add = |(&a, &b)| {
            // A constant goes first, where it folds into the carry's gate.
            let ([a, b], carried) = ([known(a).min(known(b)), known(a).max(known(b))], carry);
            let passes = self.xor(a, b);
            carry =
                if carried == Net::ZERO { self.and(a, b) } else { self.mux(passes, a, carried) };
            self.xor(passes, carried)
        };
        a.iter().zip(b).map(&mut add).collect()
    }

    /// Likewise, with the borrow.
    pub(super) fn difference(&mut self, a: &[Net], b: &[Net]) -> (Vec<Net>, Net) {
        let mut borrow = Net::ZERO;
        let mut subtract = |(&a, &b)| {
            let (differs, borrowed) = (self.xor(a, b), borrow);
            borrow = match borrowed {
                Net::ZERO => self.mux(a, known(b), Net::ZERO),
                _ => self.mux(differs, borrowed, known(b)),
            };
            self.xor(differs, borrowed)
        };
        (a.iter().zip(b).map(&mut subtract).collect(), borrow)
    }

    /// −`a` where `is_negated`, and else `a`.
    pub(super) fn negated(&mut self, a: &[Net], is_negated: Net) -> Vec<Net> {
        let flipped = self.each(a, &vec![is_negated; a.len()], Self::xor);
        self.sum(&flipped, &resized(&[is_negated], a.len(), false))
    }

    /// Of two words of one width, in that width: a row of adders for each bit of `b`.
    pub(super) fn product(&mut self, a: &[Net], b: &[Net]) -> Vec<Net> {
        let mut product = vec![Net::ZERO; a.len()];
        for (place, &bit) in b.iter().enumerate().filter(|it| *it.1 != Net::ZERO) {
            let row = self.each(a, &vec![bit; a.len() - place], Self::and);
            let upper = self.sum(&product[place..], &row);
            product[place..].copy_from_slice(&upper);
        }
        product
    }

    /// The quotient and the remainder, by restoring division.
    pub(super) fn division(&mut self, a: &[Net], b: &[Net]) -> [Vec<Net>; 2] {
        let (a, b) = (significant(a), significant(b));
        let (divisor, mut quotient) = (resized(b, b.len() + 1, false), vec![Net::ZERO; a.len()]);
        let mut remainder = vec![Net::ZERO; b.len()];
        for place in (0..a.len()).rev() {
            remainder.insert(0, a[place]);
            let (less, is_short) = self.difference(&remainder, &divisor);
            remainder = self.choose(is_short, &less[..b.len()], &remainder);
            quotient[place] = self.not(is_short);
        }
        [quotient, remainder]
    }

    /// The `width` bits of `a` from the bit `amount` up, with `fill` above its top.
    pub(super) fn window(
        &mut self,
        a: &[Net],
        amount: &[Net],
        width: usize,
        fill: Net,
    ) -> Vec<Net> {
        let stages = a.len().next_power_of_two().ilog2() as usize;
        let (amount, beyond) = amount.split_at(stages.min(amount.len()));
        let mut word = a.to_vec();
        for (stage, &select) in amount.iter().enumerate().rev() {
            let bit = |place: usize| word.get(place).copied().unwrap_or(fill);
            let needed = 0..word.len().min(width + (1 << stage) - 1);
            word = needed.map(|it| self.mux(select, bit(it), bit(it + (1 << stage)))).collect();
        }
        word.resize(width, fill);
        let is_beyond = self.any(beyond);
        self.choose(is_beyond, &word, &vec![fill; width])
    }

    /// The same for an `amount` in two's complement, with `fill` below `a` too.
    pub(super) fn signed_window(
        &mut self,
        a: &[Net],
        amount: &[Net],
        width: usize,
        fill: Net,
    ) -> Vec<Net> {
        // With 2^near fills below `a`, an amount from −2^near to 2^near − 1 becomes one from 0 up.
        let near = a.len().max(width).next_power_of_two().ilog2() as usize;
        let amount = resized(amount, amount.len().max(near + 1), true);
        let sign = amount[amount.len() - 1];
        let is_positive = self.not(sign);
        let beyond = self.each(&amount[near..], &vec![sign; amount.len()], Self::xor);
        let raised = [&amount[..near], &[is_positive], &beyond].concat();
        let padded =
            [vec![fill; 1 << near], a.to_vec(), vec![fill; (1 << near) - a.len()]].concat();
        self.window(&padded, &raised, width, fill)
    }
}
