//! One group of exponentiations, left to right with a fixed window, so that all lanes keep in step.

use num_bigint::BigUint;

use crate::montgomery::{Format, Montgomery, Numbers};
use crate::path::Lanes;
use crate::to_bits;
use crate::{Power, WrongProduct};

const WIDEST_WINDOW: usize = 6;

/// The answers for one to `L::COUNT` odd moduli.
pub(crate) fn exponentiate<L: Lanes>(
    lanes: L,
    group: &[Power<'_>],
) -> Result<Vec<BigUint>, WrongProduct> {
    let longest = |bits: fn(&Power<'_>) -> u64| group.iter().map(bits).fold(1, u64::max) as usize;
    let (format, exponent_bits) =
        (Format::new(lanes, longest(|it| it.modulus.bits())), longest(|it| it.exponent.bits()));
    let products = |window: &usize| (1 << window) + exponent_bits.div_ceil(*window);
    let window = (1..=WIDEST_WINDOW).min_by_key(products).unwrap_or(1);

    let mut field =
        Montgomery::new(format, format.split(group.iter().map(|it| it.modulus.clone())));
    let one = BigUint::from(1u32);
    let entered = |value: &BigUint, power: &Power<'_>| (value << format.r_bits()) % power.modulus;
    let mut table = vec![
        format.split(group.iter().map(|power| entered(&one, power))),
        format.split(group.iter().map(|power| entered(power.base, power))),
    ];
    for entry in 2..1 << window {
        let mut power = table[entry - 1].clone();
        field.multiply(&mut power, Some(&table[1]));
        table.push(power);
    }

    let exponents: Vec<_> = group.iter().map(|it| to_bits(it.exponent)).collect();
    let (mut x, mut factor) = (table[0].clone(), table[0].clone());
    let choose = |place: usize, chosen: &mut _| {
        let digit = |lane| exponents.get(lane).unwrap_or(&exponents[0]).bits_at(place, window);
        select(format, |lane| &table[digit(lane) as usize], chosen);
    };
    let mut places = (0..exponent_bits).step_by(window).rev();
    choose(places.next().unwrap_or(0), &mut x);
    for place in places {
        (0..window).for_each(|_| field.multiply(&mut x, None));
        choose(place, &mut factor);
        field.multiply(&mut x, Some(&factor));
    }
    field.multiply(&mut x, Some(&format.split([one].into_iter())));

    // The last product is at most N, and it is N only for an answer of zero.
    let answers = group.iter().enumerate().map(|(lane, it)| format.join(&x, lane) % it.modulus);
    field.is_sound.then(|| answers.collect()).ok_or(WrongProduct)
}

/// Gives each lane of `chosen` that lane of its own `entry`. The residue comes along, so the next
/// product's test sees limbs that are mixed up between entries.
fn select<'a, L: Lanes<Limbs: 'a>>(
    Format { lanes, zero, .. }: Format<L>,
    entry: impl Fn(usize) -> &'a Numbers<L::Limbs>,
    chosen: &mut Numbers<L::Limbs>,
) {
    lanes.enabled(
        #[inline(always)]
        || {
            chosen.limbs.fill(zero);
            chosen.residue = zero;
            for lane in 0..L::COUNT {
                let (entry, mask) =
                    (entry(lane), lanes.gather(|it| u64::from(it == lane).wrapping_neg()));
                for (sum, &limb) in chosen.limbs.iter_mut().zip(&entry.limbs) {
                    *sum = lanes.add(*sum, lanes.and(limb, mask));
                }
                chosen.residue = lanes.add(chosen.residue, lanes.and(entry.residue, mask));
            }
        },
    );
}
