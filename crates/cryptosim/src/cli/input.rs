//! Files and numbers that the user names.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use cryptosim::BigUint;
use cryptosim::ecc::Curve;
use cryptosim::timing::Table;
use cryptosim_reference::key::EcKey;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_reference::{key, number};
use cryptosim_text::{self as text, FileError};
use cryptosim_vectors::manifest::{self, Manifest};

use crate::staging;

pub(crate) const LARGEST_FILE: u64 = 16 << 20;

pub(crate) fn bytes(path: &Path) -> Result<Vec<u8>> {
    bytes_up_to(path, LARGEST_FILE)
}

/// Reads at most `limit` bytes, so that an endless file is refused at once.
pub(crate) fn bytes_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    staging::protect(path);
    read(path, limit)
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|cause| anyhow!("cannot read {}: {cause}; check the path", path.display()))?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{} is longer than the limit of {} MiB; check that it is the right file",
        path.display(),
        limit >> 20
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
    Ok(number::count(argument)?)
}

/// The items of a list of counts, each read by `item`, as a value parser for clap.
pub(crate) fn list<T>(argument: &str, item: fn(&str) -> Result<T>) -> Result<Vec<T>> {
    number::items(argument).iter().map(|text| item(text)).collect()
}

/// Cycles as `FROM..TO`, as a value parser for clap.
pub(crate) fn window(text: &str) -> Result<RangeInclusive<u64>> {
    let (from, to) = text.split_once("..").context("write the window as FROM..TO")?;
    let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { count(text) };
    let window = end(from, 0)?..=end(to.trim_start_matches('='), u64::MAX)?;
    ensure!(!window.is_empty(), "the window ends before it starts; put the smaller cycle first");
    Ok(window)
}

pub(crate) fn rsa_key(path: &Path) -> Result<RsaKey> {
    key::read_rsa(&bytes(path)?).with_context(|| format!("cannot use {} as a key", path.display()))
}

pub(crate) fn ec_key(path: &Path) -> Result<EcKey> {
    key::read_ec(&bytes(path)?).with_context(|| format!("cannot use {} as a key", path.display()))
}

/// A built-in curve, or else the one in the file of that name.
pub(crate) fn curve(name: &str) -> Result<Curve> {
    if let Some(curve) = Curve::named(name) {
        return Ok(curve);
    }
    let bytes = bytes(Path::new(name)).with_context(|| {
        let known: Vec<&str> = Curve::built_in().map(Curve::name).collect();
        format!("--curve is none of {}", known.join(", "))
    })?;
    let short_name = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
    let curve = match key::read_curve(&bytes, &short_name) {
        Some(encoded) => encoded.map_err(anyhow::Error::from),
        None => Curve::parse(&text::decode(&bytes), &short_name).map_err(anyhow::Error::from),
    };
    curve.with_context(|| format!("cannot use {name} as a curve"))
}

/// Reads the text file at `path`, which is to be `what`.
pub(crate) fn parsed<T>(
    path: &Path,
    what: &str,
    parse: impl FnOnce(&str) -> Result<T, FileError>,
) -> Result<T> {
    parse(&text::decode(&bytes(path)?))
        .with_context(|| format!("cannot use {} as {what}", path.display()))
}

pub(crate) fn timing_table(path: &Path) -> Result<Table> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    parsed(path, "a timing table", |text| Table::parse(text, &name))
}

/// The manifest at `path`, or in the folder at `path`; and the folder that holds it.
pub(crate) fn manifest(path: &Path) -> Result<(Manifest, PathBuf)> {
    let file = if path.is_dir() { path.join(manifest::NAME) } else { path.to_owned() };
    let manifest = Manifest::parse(&text::decode(&bytes(&file)?));
    let manifest = manifest.with_context(|| format!("cannot use {}", file.display()))?;
    Ok((manifest, file.parent().unwrap_or(path).to_owned()))
}

/// The manifest in a folder that is to be written. It is no input, so it may be replaced.
pub(crate) fn earlier_manifest(folder: &Path) -> Option<Manifest> {
    let file = Some(folder.join(manifest::NAME)).filter(|file| file.is_file())?;
    Manifest::parse(&text::decode(&read(&file, LARGEST_FILE).ok()?)).ok()
}
