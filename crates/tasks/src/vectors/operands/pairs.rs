//! Operands as `a=3,b=5`.

use cryptosim_text::FileError;
use cryptosim_text::spelling::Radix;

use super::wanted::Collected;

pub(super) fn read(cases: &[String], collected: &mut Collected<'_>) -> Result<(), FileError> {
    let wanted = collected.wanted;
    for (place, case) in (1..).zip(cases) {
        let pairs = case.split(',').filter(|pair| !pair.trim().is_empty()).map(|pair| {
            let known = pair.split_once('=').and_then(|(name, text)| {
                Some((wanted.field(name.trim())?, text.trim(), Some(Radix::Dec)))
            });
            let unknown = || format!("{pair:.40?} is not FIELD=VALUE; {}", wanted.advice());
            known.ok_or_else(|| FileError::new(Some(place), unknown()))
        });
        let pairs = pairs.collect::<Result<Vec<_>, _>>()?;
        wanted.check(pairs.iter().map(|pair| pair.0), place)?;
        collected.add(place, &pairs)?;
    }
    Ok(())
}
