//! What brings a product back below N: a last subtraction, or a whole reduction without Montgomery form.

mod barrett;
mod division;
mod pseudo_mersenne;
mod solinas;
mod subtraction;
mod truncated;
mod wide;

use num_bigint::BigUint;

use self::barrett::{Barrett, Cut};
use self::division::Division;
use self::pseudo_mersenne::PseudoMersenne;
use self::solinas::Solinas;
use self::subtraction::Subtraction;
pub(crate) use self::truncated::Truncated;
pub(crate) use self::wide::edgy_residue;
use crate::algorithm::Algorithm;
use crate::{Aim, Work};

/// The reduction that `modulus` has beside those of every modulus, if it has a special form.
pub fn special_form(modulus: &BigUint) -> Option<&'static str> {
    let is_pseudo_mersenne = pseudo_mersenne::constant(modulus).is_some();
    let solinas = solinas::Prime::of(modulus).map(|_| solinas::FAMILY);
    solinas.or(is_pseudo_mersenne.then_some(pseudo_mersenne::FAMILY))
}

pub(crate) fn all(aim: &Aim) -> Vec<Box<dyn Algorithm>> {
    let mut all = Vec::<Box<dyn Algorithm>>::new();
    match aim.work {
        Work::Montmul => all.push(Box::new(Subtraction::new(aim))),
        Work::Modmul | Work::Reduce => {
            all.extend(Solinas::new(aim).map(|it| Box::new(it) as _));
            all.extend(PseudoMersenne::all(aim).into_iter().map(|it| Box::new(it) as _));
            all.extend(Cut::ALL.map(|cut| Box::new(Barrett::new(aim, cut)) as _));
            all.extend(Division::new(aim).map(|it| Box::new(it) as _));
        }
        Work::Modinv => {}
    }
    all
}
