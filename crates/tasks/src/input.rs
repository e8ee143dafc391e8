//! Files and numbers that the user names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use cryptosim_reference::curve::{Curve, Edwards, Point, named_prime};
use cryptosim_reference::key::EcKey;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_reference::{key, number, x25519};
use cryptosim_text::{FileError, decode, refuse, require};
use cryptosim_timing::{Device, Table};
use cryptosim_vectors::manifest::{self, Manifest};
use num_bigint::BigUint;

use crate::{Error, Result, staging};

/// Far above any key, table or study.
const LARGEST_FILE: u64 = 16 << 20;

/// A foundry's library with current-source models has some hundreds of megabytes.
const LARGEST_LIBRARY: u64 = 1 << 30;

/// Above a manifest that holds the largest file of operands.
const LARGEST_MANIFEST: u64 = 64 << 20;

/// A whole input file, which no output may then replace.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    staging::protect(path);
    read(path, LARGEST_FILE)
}

/// A Liberty file.
pub(crate) fn library(path: &Path) -> Result<Vec<u8>> {
    staging::protect(path);
    read(path, LARGEST_LIBRARY)
}

/// A whole file that the command is to write again.
pub(crate) fn replaceable_bytes(path: &Path) -> Result<Vec<u8>> {
    read(path, LARGEST_FILE)
}

/// An endless file is refused as soon as it passes the limit.
fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
    if bytes.len() as u64 > limit {
        let cause = format!(
            "it is longer than the limit of {} MiB; check that it is the right file",
            limit >> 20
        );
        return Err(unusable(path, None, FileError::new(None, cause)));
    }
    Ok(bytes)
}

/// The refusal of the file at `path`, which was to have a `role` such as "a key".
pub fn unusable(
    path: &Path,
    role: Option<&'static str>,
    cause: impl std::error::Error + Send + Sync + 'static,
) -> Error {
    Error::Input { path: path.to_owned(), role, cause: Box::new(cause) }
}

/// The value of `parameter`: a number in any spelling, or `@FILE` that holds one.
pub fn number(parameter: &'static str, argument: &str) -> Result<BigUint> {
    let parsed = match argument.strip_prefix('@') {
        Some(path) => {
            let bytes = bytes(Path::new(path))
                .map_err(|cause| refuse!(Unusable, parameter, "‹{parameter}›: {cause}"))?;
            number::parse(&decode(&bytes))
                .map_err(|cause| refuse!(Unusable, parameter, "‹{parameter}› {argument}: {cause}"))
        }
        None => number::parse(argument)
            .map_err(|cause| refuse!(Unusable, parameter, "‹{parameter}›: {cause}")),
    };
    Ok(parsed?)
}

/// The value of ‹modulus›: a number, or the name of a curve's p or order.
pub(crate) fn modulus(argument: &str) -> Result<BigUint> {
    named_prime(argument)
        .filter(|_| !argument.contains('.'))
        .map_or_else(|| number("modulus", argument), Ok)
}

/// The digits of a byte string, without its prefix and separators.
pub(crate) fn plain_digits(text: &str) -> String {
    text.strip_prefix("0x").unwrap_or(text).replace(['_', ' ', ':'], "")
}

/// Whether `text` names a curve's base point.
pub(crate) fn is_generator(text: &str) -> bool {
    ["generator", "g", "base"].iter().any(|name| text.trim().eq_ignore_ascii_case(name))
}

/// A point of `curve`: `X,Y`, `generator` or `infinity`.
pub(crate) fn point(curve: &Curve, text: &str) -> Result<Point> {
    let point = any_point(curve.generator(), text)?;
    require!(
        curve.contains(&point),
        OutOfRange,
        "point",
        "‹point› is not on {}; x and y must be below p, with y^2 = x^3 + ax + b mod p",
        curve.name()
    );
    Ok(point)
}

/// The same for a curve with this `generator`, whether or not it is on that.
pub(crate) fn any_point(generator: &Point, text: &str) -> Result<Point> {
    let text = text.trim().trim_start_matches('(').trim_end_matches(')');
    if ["infinity", "inf"].contains(&text.to_lowercase().as_str()) {
        return Ok(Point::Infinity);
    }
    if is_generator(text) {
        return Ok(generator.clone());
    }
    let [x, y] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
        let cure = "write the two coordinates as X,Y, or `infinity` or `generator`";
        return Err(refuse!(Unusable, "point", "‹point›: {cure}").into());
    };
    let coordinate = |name: &str, text| {
        number("point", text).map_err(|cause| {
            let message = cause.to_string().replacen("‹point›", &format!("‹point›'s {name}"), 1);
            refuse!(Unusable, "point", "{message}")
        })
    };
    Ok(Point::Affine(coordinate("x", x)?, coordinate("y", y)?))
}

/// An RSA key or certificate in any of the usual formats.
pub fn rsa_key(path: &Path) -> Result<RsaKey> {
    key::read_rsa(&bytes(path)?).map_err(|cause| unusable(path, Some("a key"), cause))
}

/// An elliptic-curve key or certificate in any of the usual formats.
pub fn ec_key(path: &Path) -> Result<EcKey> {
    key::read_ec(&bytes(path)?).map_err(|cause| unusable(path, Some("a key"), cause))
}

/// Whether `name` means Curve25519. A curve file of that name goes first.
pub(crate) fn is_25519(name: &str) -> bool {
    x25519::is_name(name) && !Path::new(name).is_file()
}

/// The twisted Edwards curve that is built in under `name`, or that the file of that name holds, if any.
pub fn edwards(name: &str) -> Result<Option<Edwards>> {
    let path = Path::new(name);
    if Curve::named(name).is_some() || !path.is_file() {
        return Ok(Edwards::named(name));
    }
    let (text, short_name) = (
        decode(&bytes(path)?).into_owned(),
        path.file_name().unwrap_or_default().to_string_lossy(),
    );
    let curve = Edwards::is_file(&text).then(|| Edwards::parse(&text, &short_name));
    curve.transpose().map_err(|cause| unusable(path, Some("a curve"), cause))
}

/// A built-in curve, or else the one in the file of that name.
pub fn curve(name: &str) -> Result<Curve> {
    if let Some(curve) = Curve::named(name) {
        return Ok(curve);
    }
    require!(
        !is_25519(name) && edwards(name)?.is_none(),
        Inapplicable,
        "curve",
        "‹curve› {name} is no Weierstrass curve: it serves only `vectors`, `test`, `constants` and ‹arch› pka. The points of Curve25519 are those of ‹op› x25519, or of ‹curve› Ed25519"
    );
    let (path, role) = (Path::new(name), Some("a curve"));
    let bytes = bytes(path).map_err(|cause| {
        let known: Vec<&str> = Curve::built_in()
            .map(Curve::name)
            .chain(Edwards::built_in().map(|it| &*it.name))
            .collect();
        refuse!(Unusable, "curve", "‹curve› is none of {}: {cause}", known.join(", "))
    })?;
    let short_name = path.file_name().unwrap_or_default().to_string_lossy();
    match key::read_curve(&bytes, &short_name) {
        Some(encoded) => encoded.map_err(|cause| unusable(path, role, cause)),
        None => {
            Curve::parse(&decode(&bytes), &short_name).map_err(|cause| unusable(path, role, cause))
        }
    }
}

/// Reads the text file at `path`, which has a `role` such as "a study".
pub fn parsed<T>(
    path: &Path,
    role: &'static str,
    parse: impl FnOnce(&str) -> Result<T, FileError>,
) -> Result<T> {
    parse(&decode(&bytes(path)?)).map_err(|cause| unusable(path, Some(role), cause))
}

/// A timing table in TOML or CSV.
fn timing_table(path: &Path) -> Result<Table> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    parsed(path, "a timing table", |text| cryptosim_catalog::timing::parse(text, &name))
}

/// The user's table at `path`, or the shipped one of `device`. `None` stands for each design's own.
pub fn table(path: Option<&Path>, device: Option<&Device>) -> Result<Option<Table>> {
    require!(
        path.is_none() || device.is_none(),
        Inapplicable,
        "device",
        "‹device› and ‹timing› each give a table; leave one out"
    );
    Ok(path.map(timing_table).transpose()?.or(device.map(cryptosim_catalog::timing::of_device)))
}

/// `table` with the user's `clock`, if they gave one.
pub(crate) fn clocked(table: Option<Table>, clock: Option<&str>) -> Result<Option<Table>> {
    require!(
        clock.is_none() || table.is_some(),
        Missing,
        "clock",
        "{}",
        cryptosim_explore::sweep::CLOCK_NEEDS_TABLE
    );
    let period_ns = clock.map(cryptosim_explore::sweep::period_ns).transpose();
    let period_ns = period_ns.map_err(|cause| refuse!(Unusable, "clock", "‹clock›: {cause}"))?;
    Ok(table.map(|table| table.clocked(period_ns)))
}

/// The manifest at `path`, or in the folder at `path`; and the folder that holds it.
pub fn manifest(path: &Path) -> Result<(Manifest, PathBuf)> {
    let file = if path.is_dir() { path.join(manifest::NAME) } else { path.to_owned() };
    staging::protect(&file);
    let manifest = Manifest::parse(&decode(&read(&file, LARGEST_MANIFEST)?))
        .map_err(|cause| unusable(&file, None, cause))?;
    Ok((manifest, file.parent().unwrap_or(path).to_owned()))
}

/// The manifest in a folder that is to be written. It is no input, so it may be replaced.
pub fn earlier_manifest(folder: &Path) -> Option<Manifest> {
    let file = Some(folder.join(manifest::NAME)).filter(|file| file.is_file())?;
    Manifest::parse(&decode(&read(&file, LARGEST_MANIFEST).ok()?)).ok()
}
