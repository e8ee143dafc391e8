//! Solving a line for a run of zeros.

use cryptosim_reference::montgomery::power_of_two;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// The least t for which slope·t + offset has `bits` zeros from bit `low` up.
pub(super) fn clearing([slope, offset]: [BigInt; 2], low: usize, bits: usize) -> Option<BigUint> {
    let (modulus, room) = (power_of_two(low + bits), power_of_two(low));
    let [slope, least] =
        [slope, -offset].map(|it| it.mod_floor(&modulus.clone().into()).into_parts().1);
    let most = &least + room - 1u32;
    if most >= modulus { Some(BigUint::ZERO) } else { least_within(slope, modulus, least, most) }
}

/// The least t for which step·t mod `modulus` is from `least` to `most`. If no multiple of `step` lies there,
/// the number of times that it wraps round is the answer to a smaller question, as in Euclid's algorithm.
fn least_within(step: BigUint, modulus: BigUint, least: BigUint, most: BigUint) -> Option<BigUint> {
    if least == BigUint::ZERO || step == BigUint::ZERO {
        return (least == BigUint::ZERO).then_some(least);
    }
    let direct = least.div_ceil(&step);
    if &direct * &step <= most {
        return Some(direct);
    }
    let wraps =
        least_within(&modulus % &step, step.clone(), &step - most % &step, &step - &least % &step)?;
    Some((least + modulus * wraps).div_ceil(&step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_counting_does() {
        for (slope, offset) in
            (-40..300).step_by(3).flat_map(|slope| (-9..270).step_by(31).map(move |it| (slope, it)))
        {
            let counted = (0..256i32).find(|t| (slope * t + offset) >> 3 & 31 == 0);
            assert_eq!(
                clearing([slope.into(), offset.into()], 3, 5),
                counted.map(|it| (it as u32).into())
            );
        }
    }
}
