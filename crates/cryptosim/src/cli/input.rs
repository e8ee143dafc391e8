//! Files and numbers that the user names.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use cryptosim::BigUint;
use cryptosim::timing::Table;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_reference::{key, number, text};

const LARGEST_FILE: u64 = 16 << 20;

/// Reads at most the limit, so that an endless file is refused at once.
pub(crate) fn bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|cause| anyhow!("cannot read {}: {cause}; check the path", path.display()))?;
    let fits = bytes.len() as u64 <= LARGEST_FILE;
    ensure!(
        fits,
        "{} is longer than the limit of 16 MiB; check that it is the right file",
        path.display()
    );
    Ok(bytes)
}

/// The value of `flag`: a number in any spelling, or `@FILE` that holds one.
pub(crate) fn number(flag: &str, argument: &str) -> Result<BigUint> {
    match argument.strip_prefix('@') {
        Some(path) => {
            let bytes = bytes(Path::new(path)).context(flag.to_owned())?;
            number::parse(&text::decode(&bytes)).with_context(|| format!("{flag} {argument}"))
        }
        None => number::parse(argument).context(flag.to_owned()),
    }
}

/// A count or a size in any spelling, as a value parser for clap.
pub(crate) fn count<T: TryFrom<u64>>(argument: &str) -> Result<T> {
    let value = u64::try_from(number::parse(argument)?).ok();
    value.and_then(|value| T::try_from(value).ok()).context("the number is too large")
}

pub(crate) fn rsa_key(path: &Path) -> Result<RsaKey> {
    key::read_rsa(&bytes(path)?).with_context(|| format!("cannot use {} as a key", path.display()))
}

pub(crate) fn timing_table(path: &Path) -> Result<Table> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Table::parse(&text::decode(&bytes(path)?), &name)
        .with_context(|| format!("cannot use {} as a timing table", path.display()))
}
