//! PEM blocks, wherever they stand in a text and however their lines were wrapped.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use super::KeyError;

/// One block, decoded.
pub(super) enum Block {
    /// A key, a certificate or a certificate request, in DER.
    Key(Vec<u8>),
    /// A curve on its own, in DER.
    Parameters(Vec<u8>),
    /// A private key that cannot be opened.
    Closed(KeyError),
}

/// The blocks that bear on a key or a curve.
pub(super) fn blocks(text: &str) -> Result<Vec<Block>, KeyError> {
    let mut blocks = Vec::new();
    for block in text.split("-----BEGIN ").skip(1) {
        let Some((label, rest)) = block.split_once("-----") else { continue };
        let is_curve = ["EC PARAMETERS", "SM2 PARAMETERS"].contains(&label);
        let is_key = ["KEY", "CERTIFICATE", "PKCS7", "CMS"].iter().any(|kind| label.contains(kind));
        if label.contains('\n') || label.starts_with("PGP") || !(is_key || is_curve) {
            continue;
        }
        let damaged = |what: &str| KeyError::Damaged(format!("its {label} block {what}"));
        let body = rest.split_once("-----END ").ok_or_else(|| damaged("has no END line"));
        let der = || base64(body.clone()?.0).ok_or_else(|| damaged("is not Base64"));
        if is_curve {
            // A key beside it names its own curve, so damage here need not stop it.
            blocks.push(Block::Parameters(der().unwrap_or_default()));
        } else if label.starts_with("OPENSSH") {
            blocks.push(Block::Closed(KeyError::OpenSsh));
        } else if label.starts_with("ENCRYPTED") || body.clone()?.0.contains("4,ENCRYPTED") {
            blocks.push(Block::Closed(KeyError::Encrypted));
        } else {
            blocks.push(Block::Key(der()?));
        }
    }
    Ok(blocks)
}

fn base64(body: &str) -> Option<Vec<u8>> {
    // A key pasted from JSON or an environment file has its line breaks escaped.
    let body = body.replace("\\r", "\n").replace("\\n", "\n");
    let digits: String = body
        .lines()
        .filter(|line| !line.contains(':'))
        .flat_map(|line| line.chars().filter(|c| !c.is_whitespace()))
        .collect();
    STANDARD_PAD_INDIFFERENT.decode(digits).ok()
}
