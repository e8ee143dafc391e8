//! The modulus and the generator.

use cryptosim_catalog::host::check_modulus;
use cryptosim_reference::number;
use cryptosim_reference::prime::is_prime;
use cryptosim_text::{FileError, Toml};
use num_bigint::BigUint;
use toml::de::DeTable;

/// A prime N and a generator g.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Group {
    pub n: BigUint,
    pub g: BigUint,
}

impl Group {
    /// The group of RFC 5054 with this many bits, written in decimal.
    pub fn standard(bits: &str) -> Option<Self> {
        let groups = DeTable::parse(cryptosim_data::SRP_GROUPS).ok()?;
        let (_, table) = groups.get_ref().iter().find(|(name, _)| name.get_ref() == bits)?;
        Self::read(table.get_ref().as_table()?, &Toml::new("")).ok().map(|(group, _)| group)
    }

    /// Reads a file with `n` and `g`.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let source = Toml::new(text);
        let table = DeTable::parse(source.text())
            .map_err(|cause| source.error(cause.span().map(|it| it.start), cause.message()))?;
        let (group, [n_at, g_at]) = Self::read(table.get_ref(), &source)?;
        check_modulus(&group.n).map_err(|cause| source.error(Some(n_at), cause.to_string()))?;
        if !is_prime(&group.n) {
            return Err(
                source.error(Some(n_at), "n is composite; SRP needs a prime, best a safe one")
            );
        }
        let is_in_range = group.g.bits() > 1 && &group.g + 1u32 < group.n;
        is_in_range
            .then_some(group)
            .ok_or_else(|| source.error(Some(g_at), "give a g from 2 to n - 2"))
    }

    /// The group, and where its two keys stand.
    fn read(table: &DeTable<'_>, source: &Toml) -> Result<(Self, [usize; 2]), FileError> {
        let mut found = [None, None];
        for (key, value) in table {
            let (offset, key) = (key.span().start, key.get_ref().to_lowercase());
            let place =
                ["n", "g"].iter().position(|known| *known == key).filter(|&it| found[it].is_none());
            let place = place.ok_or_else(|| {
                source.error(
                    Some(offset),
                    format!("{key:?} is unknown or repeated; the keys are n and g"),
                )
            })?;
            found[place] = Some(match number::from_toml(value.get_ref()) {
                Ok((false, number)) => (number, offset),
                Ok((true, _)) => {
                    return Err(source.error(Some(offset), format!("{key} is negative")));
                }
                Err(cause) => return Err(source.error(Some(offset), format!("{key}: {cause}"))),
            });
        }
        let [Some((n, n_at)), Some((g, g_at))] = found else {
            return Err(source.error(None, "a group needs both n and g"));
        };
        Ok((Self { n, g }, [n_at, g_at]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_groups_have_their_lengths_and_safe_primes() {
        for bits in [1024, 1536, 2048, 3072, 4096, 6144, 8192] {
            let Group { n, .. } = Group::standard(&bits.to_string()).unwrap();
            assert!(n.bits() == bits && (bits > 4096 || is_prime(&(n >> 1u32))));
        }
    }
}
