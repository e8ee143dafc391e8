//! Operands that are simpler than those of a failure. An operation's list of fields says which of
//! them may change.

use cryptosim_reference::montgomery::{ones, power_of_two};
use num_bigint::BigUint;

use crate::{Field, Freedom, Operation, Value, Values, Width};

/// Tiny cases have moduli, residues and exponents below these.
const TINY_MODULI: u32 = 32;
const TINY_RESIDUES: u32 = 16;
const TINY_EXPONENTS: u32 = 4;

/// Once there are this many tiny cases, the remaining operands stay as they are.
const ENOUGH_CASES: usize = 4096;

/// Lower for a case that is easier to follow by hand: short operands, then few ones in them.
pub fn complexity(operands: &Values) -> (u64, u64) {
    let total = |measure: fn(&BigUint) -> u64| operands.values().map(measure).sum::<u64>();
    let bytes: usize = operands.keys().filter_map(|&it| operands.byte_count(it)).sum();
    (total(BigUint::bits) + 8 * bytes as u64, total(BigUint::count_ones))
}

/// Those of `operands` that may change. A modulus is among them only if it is not pinned, and no key.
fn free(operation: &Operation, operands: &Values) -> Vec<Field> {
    let is_free = |&it: &Field| {
        it == Field::Modulus && !operation.can_refuse()
            || operation.spec(it).freedom != Freedom::Fixed
    };
    operands.keys().copied().filter(is_free).collect()
}

/// Every case of tiny operands, the simplest first. A free modulus is tiny too, or as simple as one
/// of `bits` can be.
pub fn tiny(operation: &Operation, like: &Values, bits: usize) -> Vec<Values> {
    let mut cases = vec![like.clone()];
    for field in free(operation, like) {
        if cases.len() >= ENOUGH_CASES {
            break;
        }
        let below = |end: u32| (0..end).map(|it| Value::Number(it.into()));
        let values: Vec<Value> = match operation.spec(field).width {
            _ if field == Field::Modulus => {
                let sparse = Value::Number(power_of_two(bits - 1) + 1u32);
                below(TINY_MODULI).skip(2).chain([sparse]).collect()
            }
            Width::Exponent => below(TINY_EXPONENTS).collect(),
            Width::Bytes(least, _) => {
                let zeros = |count| vec![0; count];
                let ending = |last| [zeros(least.saturating_sub(1)), vec![last as u8]].concat();
                let strings = (1..TINY_RESIDUES).map(ending).chain([zeros(least)]);
                strings.map(Value::Bytes).collect()
            }
            _ => below(TINY_RESIDUES).collect(),
        };
        let with = |case: &Values, value: &Value| {
            let mut case = case.clone();
            case.set(field, value.clone());
            case
        };
        cases = cases
            .iter()
            .flat_map(|case| values.iter().map(move |value| with(case, value)))
            .collect();
    }
    cases.sort_by_key(complexity);
    cases
}

/// A change to some operands. Equal ones may have to stay equal, as in a square.
#[derive(Clone)]
pub struct Edit {
    operation: &'static Operation,
    fields: Vec<Field>,
    change: Change,
}

#[derive(Clone, Copy)]
enum Change {
    /// Makes `bits` bits zero, from bit `low` up.
    Clear { low: usize, bits: usize },
    /// Takes them out, and moves the higher ones down.
    Remove { low: usize, bits: usize },
}

impl Edit {
    /// An odd modulus stays odd, and a reduced operand stays reduced. A byte string gets shorter if
    /// whole bytes are taken out of it, and it may.
    pub fn apply(&self, operands: &Values) -> Values {
        let mut edited = operands.clone();
        let (Change::Clear { low, bits } | Change::Remove { low, bits }) = self.change;
        let landing = if let Change::Clear { .. } = self.change { low + bits } else { low };
        for &field in &self.fields {
            let value = &operands[&field];
            let odd = BigUint::from(field == Field::Modulus && value.bit(0));
            edited.insert(field, (value >> (low + bits) << landing) | (value & ones(low)) | odd);
            if let Width::Bytes(least, _) = self.operation.spec(field).width {
                let bytes = edited.bytes(field);
                let removed = (low + bits).min(8 * bytes.len()).saturating_sub(landing) / 8;
                let gone = removed.min(bytes.len().saturating_sub(least));
                edited.set(field, Value::Bytes(bytes[gone..].to_vec()));
            }
        }
        let moduli = operands.get(&Field::Modulus).zip(edited.get(&Field::Modulus).cloned());
        if let Some((old, new)) = moduli.filter(|(_, new)| new.bits() > 1) {
            for (field, value) in edited.iter_mut() {
                if self.operation.spec(*field).freedom == Freedom::Residue && operands[field] < *old
                {
                    *value %= &new;
                }
            }
        }
        edited
    }
}

/// The edits of `size` bits at a time that change something, from the top bits down.
pub fn edits(operation: &'static Operation, operands: &Values, size: usize) -> Vec<Edit> {
    let free = free(operation, operands);
    let mut groups: Vec<Vec<Field>> = free.iter().map(|&field| vec![field]).collect();
    let mut residues = free.clone();
    residues.retain(|&it| operation.spec(it).freedom == Freedom::Residue);
    if matches!(residues[..], [a, b] if operands[&a] == operands[&b]) {
        groups.push(residues);
    }
    let lows = |fields: &[Field]| {
        let length = fields.iter().map(|field| operands[field].bits() as usize).max().unwrap_or(0);
        (0..length.div_ceil(size)).rev().map(|place| place * size)
    };
    let edit = |fields: &[Field], change| Edit { operation, fields: fields.to_vec(), change };
    let removal = |low| edit(&free, Change::Remove { low, bits: size });
    let mut edits: Vec<Edit> = lows(&free).map(removal).collect();
    for fields in groups {
        let clearing = |low| Change::Clear { low, bits: size };
        let changes = lows(&fields).map(clearing).chain([Change::Remove { low: 0, bits: size }]);
        edits.extend(changes.map(|change| edit(&fields, change)));
    }
    edits.retain(|edit| edit.apply(operands) != *operands);
    edits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::operand;
    use crate::{Op, PointFields, Structure, describe};

    fn edited(operation: &'static Operation, operands: &Values) -> Vec<Values> {
        let all = [1, 2, 4, 8, 16].map(|size| edits(operation, operands, size)).concat();
        assert!(!all.is_empty());
        all.iter().map(|edit| edit.apply(operands)).collect()
    }

    #[test]
    fn edits_keep_a_modulus_odd_and_its_residues_reduced() {
        let [n, a] = [0xf1a3u32, 0xe777].map(BigUint::from);
        let square = Values::from([(Field::Modulus, n), (Field::A, a.clone()), (Field::B, a)]);
        let cases = edited(describe(Op::Montmul), &square);
        for case in cases.iter().filter(|it| it[&Field::Modulus].bits() > 1) {
            let n = &case[&Field::Modulus];
            assert!(n.bit(0) && case[&Field::A] < *n && case[&Field::B] < *n, "{case:?}");
        }
        let is_new_square =
            |it: &Values| it[&Field::A] == it[&Field::B] && it[&Field::A].bits() < 9;
        assert!(cases.iter().any(is_new_square));
    }

    #[test]
    fn a_point_stays_on_its_curve() {
        let point = cryptosim_reference::curve::Point::Affine(77u32.into(), 99u32.into());
        let mut operands = Values::from(PointFields::FIRST.write(&point));
        operands.insert(Field::Scalar, 1234u32.into());
        let operation = describe(Op::ScalarMult);
        for case in [edited(operation, &operands), tiny(operation, &operands, 8)].concat() {
            assert_eq!(PointFields::FIRST.read(&case), point);
        }
    }

    #[test]
    fn a_byte_string_gets_as_short_as_it_may() {
        const TEXT: Field = Field::named(&"text");
        static OPERATION: Operation = Operation::new(
            "test",
            Structure::Plain,
            &[operand(TEXT).sized(Width::Bytes(2, 8))],
            |_, _, _| Ok(()),
        );
        let operands = Values::from_iter([(TEXT, Value::Bytes(vec![0, 0xab, 0xcd]))]);
        let cases = [edited(&OPERATION, &operands), tiny(&OPERATION, &operands, 8)].concat();
        let texts = Vec::from_iter(cases.iter().map(|case| case.value(TEXT).to_string()));
        assert!(texts.iter().all(|text| [4, 6].contains(&text.len())), "{texts:?}");
        for due in ["00ab", "00cd", "0000", "0000cd"] {
            assert!(texts.iter().any(|text| text == due), "{due}: {texts:?}");
        }
    }
}
