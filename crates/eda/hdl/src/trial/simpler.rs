//! Operands that are simpler than those of a failure.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_vectors::{Field, Values};
use num_bigint::BigUint;

/// Tiny cases have moduli, residues and exponents below these.
const TINY_MODULI: u32 = 32;
const TINY_RESIDUES: u32 = 16;
const TINY_EXPONENTS: u32 = 4;

/// Lower for a case that is easier to follow by hand: short operands, then few ones in them.
pub(super) fn complexity(operands: &Values) -> (u64, u64) {
    let total = |measure: fn(&BigUint) -> u64| operands.values().map(measure).sum();
    (total(BigUint::bits), total(BigUint::count_ones))
}

/// A point stays as it is, as hardly any change leaves it on the curve.
fn is_free(field: Field) -> bool {
    use Field::*;
    matches!(field, Modulus | A | B | Base | Exponent | Scalar | U)
}

/// Every case of tiny operands, the simplest first. A free modulus is tiny too, or as simple as one
/// of `bits` can be.
pub(super) fn tiny(like: &Values, bits: usize) -> Vec<Values> {
    let mut cases = vec![like.clone()];
    for &field in like.keys().filter(|&&field| is_free(field)) {
        let below = |end: u32| (0..end).map(BigUint::from);
        let values: Vec<BigUint> = match field {
            Field::Modulus => {
                below(TINY_MODULI).skip(2).chain([power_of_two(bits - 1) + 1u32]).collect()
            }
            Field::Exponent => below(TINY_EXPONENTS).collect(),
            _ => below(TINY_RESIDUES).collect(),
        };
        let with = |case: &Values, value: &BigUint| {
            let mut case = case.clone();
            case.insert(field, value.clone());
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
pub(super) struct Edit {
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
    /// An odd modulus stays odd, and a reduced operand stays reduced.
    pub(super) fn apply(&self, operands: &Values) -> Values {
        let mut edited = operands.clone();
        for (field, value) in edited.iter_mut().filter(|(field, _)| self.fields.contains(field)) {
            let stays_odd = *field == Field::Modulus && value.bit(0);
            let (Change::Clear { low, bits } | Change::Remove { low, bits }) = self.change;
            let landing = if let Change::Clear { .. } = self.change { low + bits } else { low };
            *value = (&*value >> (low + bits) << landing)
                | (&*value & ones(low))
                | BigUint::from(stays_odd);
        }
        let moduli = operands.get(&Field::Modulus).zip(edited.get(&Field::Modulus).cloned());
        if let Some((old, new)) = moduli.filter(|(_, new)| new.bits() > 1) {
            let residues =
                edited.iter_mut().filter(|(it, _)| matches!(it, Field::A | Field::B | Field::Base));
            residues
                .filter(|(field, _)| operands[*field] < *old)
                .for_each(|(_, value)| *value %= &new);
        }
        edited
    }
}

/// The edits of `size` bits at a time that change something, from the top bits down.
pub(super) fn edits(operands: &Values, size: usize) -> Vec<Edit> {
    let free: Vec<Field> = operands.keys().copied().filter(|&field| is_free(field)).collect();
    let mut groups: Vec<Vec<Field>> = free.iter().map(|&field| vec![field]).collect();
    let is_square = operands.get(&Field::A).is_some_and(|a| operands.get(&Field::B) == Some(a));
    groups.extend(is_square.then(|| vec![Field::A, Field::B]));
    let mut edits = Vec::new();
    let lows = |fields: &[Field]| {
        let length = fields.iter().map(|field| operands[field].bits() as usize).max().unwrap_or(0);
        (0..length.div_ceil(size)).rev().map(|place| place * size)
    };
    let removal = |low| Edit { fields: free.clone(), change: Change::Remove { low, bits: size } };
    edits.extend(lows(&free).map(removal));
    for fields in groups {
        let clearing = |low| Change::Clear { low, bits: size };
        let changes = lows(&fields).map(clearing).chain([Change::Remove { low: 0, bits: size }]);
        edits.extend(changes.map(|change| Edit { fields: fields.clone(), change }));
    }
    edits.retain(|edit| edit.apply(operands) != *operands);
    edits
}
