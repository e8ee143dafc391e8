//! The modulus and the generator.

use cryptosim_catalog::host::check_modulus;
use cryptosim_reference::number::NumberFile;
use cryptosim_reference::prime::is_prime;
use cryptosim_text::FileError;
use num_bigint::BigUint;

/// A prime N and a generator g.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// N, at best a safe prime.
    pub n: BigUint,
    /// From 2 to N − 2.
    pub g: BigUint,
}

impl Group {
    /// The group of RFC 5054 with this many bits, written in decimal.
    pub fn standard(bits: &str) -> Option<Self> {
        let groups: toml::Table = cryptosim_data::SRP_GROUPS.parse().ok()?;
        let file = NumberFile::parse(&groups.get(bits)?.as_table()?.to_string(), ["n", "g"], &[]);
        let [n, g] = file.ok()?.entries.map(|entry| entry.size);
        Some(Self { n, g })
    }

    /// Reads a file with `n` and `g`.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let [n, g] = NumberFile::parse(text, ["n", "g"], &[])?.entries;
        check_modulus(&n.size).map_err(|cause| FileError::new(Some(n.line), cause.to_string()))?;
        if !is_prime(&n.size) {
            let message = "n is composite; SRP needs a prime, best a safe one";
            return Err(FileError::new(Some(n.line), message));
        }
        if g.size.bits() < 2 || &g.size + 1u32 >= n.size {
            return Err(FileError::new(Some(g.line), "give a g from 2 to n - 2"));
        }
        Ok(Self { n: n.size, g: g.size })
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
