//! The cells of Yosys's that have no state, as gates.

use super::words::{Logic, resized, significant};
use crate::netlist::Net;
use crate::{MOST_GATES, Obstacle};

/// A cell's kind and inputs.
pub(super) struct Operator<'a> {
    pub(super) kind: &'a str,
    pub(super) a: &'a [Net],
    pub(super) b: &'a [Net],
    pub(super) select: &'a [Net],
    /// Whether `a` is, and whether `b` is.
    pub(super) is_signed: [bool; 2],
    /// That of its output.
    pub(super) width: usize,
}

impl Logic {
    /// The output of `operator`.
    pub(super) fn operate(&mut self, operator: &Operator<'_>) -> Result<Vec<Net>, Obstacle> {
        let &Operator { kind, a, b, select, is_signed: [is_signed, _], width } = operator;
        let [wide_a, wide_b] = &[a, b].map(|it| resized(it, width, is_signed));
        let output = match kind {
            "$pos" | "$buf" => wide_a.clone(),
            "$not" => self.each(wide_a, &vec![Net::ONE; width], Self::xor),
            "$neg" => self.negated(wide_a, Net::ONE),
            "$and" => self.each(wide_a, wide_b, Self::and),
            "$or" => self.each(wide_a, wide_b, Self::or),
            "$xor" => self.each(wide_a, wide_b, Self::xor),
            "$xnor" => self.each(wide_a, wide_b, |it, a, b| {
                let differs = it.xor(a, b);
                it.not(differs)
            }),
            "$add" => self.sum(wide_a, wide_b),
            "$sub" => self.difference(wide_a, wide_b).0,
            "$mul" => {
                self.make_room(wide_a, wide_b)?;
                self.product(wide_a, wide_b)
            }
            "$div" | "$mod" => self.divide(operator)?,
            "$shl" | "$sshl" | "$shr" | "$sshr" | "$shift" | "$shiftx" => self.shift(operator),
            // Verilog has `2 ** n` for a one in place n.
            "$pow" if significant(a) == [Net::ZERO, Net::ONE] => {
                self.shift(&Operator { kind: "$shl", a: &[Net::ONE, Net::ZERO], ..*operator })
            }
            "$mux" | "$pmux" => {
                let cases = select.iter().zip(b.chunks(width.max(1)));
                cases.fold(a.to_vec(), |others, (&is_it, own)| self.choose(is_it, &others, own))
            }
            "$bwmux" => (0..width).map(|bit| self.mux(select[bit], a[bit], b[bit])).collect(),
            "$bmux" => select.iter().rev().fold(a.to_vec(), |words, &is_upper| {
                let (lower, upper) = words.split_at(words.len() / 2);
                self.choose(is_upper, lower, upper)
            }),
            "$demux" => select.iter().fold(a.to_vec(), |words, &is_upper| {
                let zeros = vec![Net::ZERO; words.len()];
                [self.choose(is_upper, &words, &zeros), self.choose(is_upper, &zeros, &words)]
                    .concat()
            }),
            _ => vec![self.decide(operator)?],
        };
        Ok(resized(&output, width, false))
    }

    /// An operator that gives one bit.
    fn decide(&mut self, operator: &Operator<'_>) -> Result<Net, Obstacle> {
        let &Operator { kind, a, b, is_signed: [is_signed, _], .. } = operator;
        let opposite = match kind {
            "$logic_not" => "$reduce_or",
            "$reduce_xnor" => "$reduce_xor",
            "$eq" | "$eqx" => "$ne",
            "$ge" => "$lt",
            "$le" => "$gt",
            _ => "",
        };
        if !opposite.is_empty() {
            let denial = self.decide(&Operator { kind: opposite, ..*operator })?;
            return Ok(self.not(denial));
        }
        let width = a.len().max(b.len());
        let [mut left, mut right] = [a, b].map(|it| resized(it, width, is_signed));
        Ok(match kind {
            "$reduce_or" | "$reduce_bool" => self.any(a),
            "$reduce_and" => self.fold(a, Net::ONE, Self::and),
            "$reduce_xor" => self.fold(a, Net::ZERO, Self::xor),
            "$logic_and" | "$logic_or" => {
                let [a, b] = [a, b].map(|it| self.any(it));
                if kind == "$logic_and" { self.and(a, b) } else { self.or(a, b) }
            }
            "$ne" | "$nex" => {
                let differences = self.each(&left, &right, Self::xor);
                self.any(&differences)
            }
            "$lt" | "$gt" => {
                // A sign bit weighs against its own number.
                if is_signed && width > 0 {
                    std::mem::swap(&mut left[width - 1], &mut right[width - 1]);
                }
                if kind == "$lt" {
                    self.difference(&left, &right).1
                } else {
                    self.difference(&right, &left).1
                }
            }
            _ => return Err(Obstacle::Operator),
        })
    }

    /// Refuses an array with a cell of three gates or more for each pair of bits, before it is built. Half of
    /// a product's may lie above its width.
    fn make_room(&self, a: &[Net], b: &[Net]) -> Result<(), Obstacle> {
        let varying = |word: &[Net]| word.iter().filter(|&&it| it != Net::ZERO).count();
        let least = self.netlist.nodes.len() + varying(a) * varying(b) * 3 / 2;
        if least > MOST_GATES { Err(Obstacle::TooManyGates) } else { Ok(()) }
    }

    fn divide(&mut self, operator: &Operator<'_>) -> Result<Vec<Net>, Obstacle> {
        let &Operator { kind, a, b, is_signed: [is_signed, _], width, .. } = operator;
        self.make_room(a, &vec![Net::ONE; significant(b).len()])?;
        let [a_sign, b_sign] =
            [a, b].map(|it| it.last().copied().filter(|_| is_signed).unwrap_or(Net::ZERO));
        let [a, b] = [self.negated(a, a_sign), self.negated(b, b_sign)];
        let [quotient, remainder] = self.division(&a, &b);
        let (size, sign) =
            if kind == "$div" { (quotient, self.xor(a_sign, b_sign)) } else { (remainder, a_sign) };
        Ok(self.negated(&resized(&size, width, false), sign))
    }

    fn shift(&mut self, operator: &Operator<'_>) -> Vec<Net> {
        let &Operator { kind, a, b, is_signed: [is_signed, goes_both_ways], width, .. } = operator;
        let whole = resized(a, a.len().max(width), is_signed);
        let (word, fill) = match kind {
            "$shl" | "$sshl" => {
                let reversed = Vec::from_iter(whole[..width].iter().rev().copied());
                return self.window(&reversed, b, width, Net::ZERO).into_iter().rev().collect();
            }
            "$sshr" if is_signed => (a, whole[whole.len() - 1]),
            "$shiftx" => (a, Net::UNKNOWN),
            _ => (&whole[..], Net::ZERO),
        };
        match goes_both_ways && kind.starts_with("$shift") {
            true => self.signed_window(word, b, width, fill),
            false => self.window(word, b, width, fill),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::netlist::Node;

    /// The gates' output, where the bits of `a` and `b` that are in the mask are constants.
    fn by_gates(
        kind: &str,
        operands: [(i64, usize); 2],
        mask: u32,
        is_signed: [bool; 2],
        width: usize,
    ) -> i64 {
        let (mut logic, mut values, mut mask) = (Logic::new(), vec![false, true, false], mask);
        let [a, b] = operands.map(|(value, bits)| {
            let net = |place| {
                mask >>= 1;
                let bit = value >> place & 1 == 1;
                values.extend((mask & 1 == 0).then_some(bit));
                if mask & 1 == 0 { logic.add(Node::Input) } else { Net::of(bit) }
            };
            Vec::from_iter((0..bits).map(net))
        });
        let output =
            logic.operate(&Operator { kind, a: &a, b: &b, select: &[], is_signed, width }).unwrap();
        for node in &logic.netlist.nodes[values.len()..] {
            values.push(match *node {
                Node::Mux([select, low, high]) => {
                    values[if values[select.index()] { high } else { low }.index()]
                }
                Node::Xor([a, b]) => values[a.index()] ^ values[b.index()],
                _ => unreachable!(),
            });
        }
        output.iter().rev().fold(0, |number, net| number << 1 | i64::from(values[net.index()]))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn the_gates_give_what_the_operators_do(
            raw in any::<[u8; 2]>(), bits in [1..=8usize, 1..=5], width in 1..=12usize, is_signed: bool, masks: [u32; 2],
        ) {
            let ones = |bits: usize| (1i64 << bits) - 1;
            let unsigned = [0, 1].map(|it| i64::from(raw[it]) & ones(bits[it]));
            let [a, b] = [0, 1].map(|it| unsigned[it] - i64::from(is_signed) * (unsigned[it] >> (bits[it] - 1) << bits[it]));
            let (amount, whole) = (unsigned[1], a & ones(bits[0].max(width)));
            let dues = [
                ("$add", Some(a + b)), ("$sub", Some(a - b)), ("$mul", Some(a * b)), ("$neg", Some(-a)),
                ("$div", a.checked_div(b)), ("$mod", a.checked_rem(b)), ("$xnor", Some(!(a ^ b))),
                ("$lt", Some((a < b).into())), ("$le", Some((a <= b).into())), ("$ge", Some((a >= b).into())),
                ("$eq", Some((a == b).into())), ("$logic_and", Some((a != 0 && b != 0).into())),
                ("$reduce_and", Some((unsigned[0] == ones(bits[0])).into())),
                ("$shl", Some(a << amount)), ("$shr", Some(whole >> amount)), ("$sshr", Some(a >> amount)),
                ("$shift", Some(if b < 0 { whole << -b } else { whole >> b })),
                ("$shiftx", (0..=bits[0] as i64 - width as i64).contains(&b).then(|| unsigned[0] >> b)),
            ];
            for (kind, due) in dues {
                let found = by_gates(kind, [(a, bits[0]), (b, bits[1])], masks[0] & masks[1], [is_signed; 2], width);
                prop_assert!(due.is_none_or(|due| due & ones(width) == found), "{kind} {a} {b}: {found}");
            }
        }
    }
}
