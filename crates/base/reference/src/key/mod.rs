//! Key files: PKCS #1, SEC 1, PKCS #8, public keys and X.509, in PEM or DER.

mod asn1;
mod ec;
mod error;
mod foreign;
mod pem;
#[cfg(test)]
mod tests;
mod write;

use self::asn1::Key;
pub use self::ec::EcKey;
pub use self::error::KeyError;
use self::pem::Block;
pub use self::write::public_pem;
use crate::curve::Curve;
pub use crate::rsa::LONGEST_MODULUS;
use crate::rsa::RsaKey;

/// Reads the RSA key in a file: its private key if it has one, else its first public key.
pub fn read_rsa(file: &[u8]) -> Result<RsaKey, KeyError> {
    let Key::Rsa(key) = read(file)? else { return Err(KeyError::EllipticCurve) };
    key.inconsistency().map_or(Ok(key), |reason| Err(KeyError::Inconsistent(reason)))
}

/// [`read_rsa`] for an elliptic-curve key.
pub fn read_ec(file: &[u8]) -> Result<EcKey, KeyError> {
    let Key::Ec(key) = read(file)? else { return Err(KeyError::Rsa) };
    Ok(key)
}

/// The curve in a file of EC parameters, or that of a key; `None` if the file is neither.
///
/// `name` stands as its name unless it is built in.
pub fn read_curve(file: &[u8], name: &str) -> Option<Result<Curve, KeyError>> {
    let blocks = match blocks(file) {
        Ok(blocks) => blocks,
        Err(cause) => return Some(Err(cause)),
    };
    let parameters = blocks.iter().find_map(|block| match block {
        Block::Parameters(der) => Some(der),
        Block::Key(_) | Block::Closed(_) => None,
    });
    Some(match parameters {
        Some(der) => ec::parameters(der, name).map_err(|cause| match cause {
            KeyError::UnknownCurve(curve) => {
                KeyError::UnknownParameters { curve, is_der: asn1::is_der(file) }
            }
            other => other,
        }),
        None if blocks.is_empty() => return None,
        None => read_ec(file).map(|key| key.curve),
    })
}

fn blocks(file: &[u8]) -> Result<Vec<Block>, KeyError> {
    if !asn1::is_der(file) {
        pem::blocks(&cryptosim_text::decode(file))
    } else if asn1::is_parameters(file) {
        Ok(vec![Block::Parameters(file.to_vec())])
    } else {
        Ok(vec![Block::Key(file.to_vec())])
    }
}

fn read(file: &[u8]) -> Result<Key, KeyError> {
    let (mut items, mut unusable) = (Vec::new(), None);
    for block in blocks(file)? {
        match block {
            Block::Key(der) => items.push(asn1::decode(&der)),
            Block::Closed(cause) => unusable = Some(cause),
            Block::Parameters(_) => unusable = unusable.or(Some(KeyError::OnlyParameters)),
        }
    }
    // A chain may hold issuers of any algorithm, so only the chosen item has to be usable.
    let (private, public): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| item.is_private);
    let key = match private.first().or(public.first()) {
        Some(item) => item.key.clone().map_err(|cause| match cause {
            KeyError::Pkcs7 { .. } => KeyError::Pkcs7 { is_der: asn1::is_der(file) },
            other => other,
        })?,
        None if file.starts_with(&[0x30, 0x82]) => asn1::decode(file).key?,
        None => {
            let foreign = || foreign::format(&cryptosim_text::decode(file));
            return Err(unusable.or_else(foreign).unwrap_or(KeyError::NoKey));
        }
    };
    if private.iter().any(|item| item.key.as_ref() != Ok(&key)) {
        return Err(KeyError::SeveralKeys);
    }
    let belongs = |item: &asn1::Item| match (&item.key, &key) {
        (Ok(Key::Rsa(other)), Key::Rsa(key)) => {
            other.modulus == key.modulus && other.public_exponent == key.public_exponent
        }
        (Ok(Key::Ec(other)), Key::Ec(key)) => {
            other.curve == key.curve && other.public == key.public
        }
        (other, _) => matches!(other, Err(KeyError::Damaged(_))),
    };
    if !public.is_empty() && !public.iter().any(belongs) {
        return Err(KeyError::Unrelated);
    }
    Ok(key)
}
