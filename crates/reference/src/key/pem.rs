//! PEM blocks, wherever they stand in a text and however their lines were wrapped.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use super::KeyError;

/// The DER of each block that holds a key, a certificate or a certificate request.
pub(super) fn key_blocks(text: &str) -> Result<Vec<Vec<u8>>, KeyError> {
    let mut blocks = Vec::new();
    for block in text.split("-----BEGIN ").skip(1) {
        let Some((label, rest)) = block.split_once("-----") else { continue };
        let is_wanted = ["KEY", "CERTIFICATE", "PKCS7"].iter().any(|kind| label.contains(kind));
        if label.contains('\n') || !is_wanted {
            continue;
        }
        let damaged = |what: &str| KeyError::Damaged(format!("its {label} block {what}"));
        let (body, _) = rest.split_once("-----END ").ok_or_else(|| damaged("has no END line"))?;
        if label.starts_with("OPENSSH") {
            return Err(KeyError::OpenSsh);
        }
        if label.starts_with("ENCRYPTED") || body.contains("4,ENCRYPTED") {
            return Err(KeyError::Encrypted);
        }
        // A key pasted from JSON or an environment file has its line breaks escaped.
        let body = body.replace("\\r", "\n").replace("\\n", "\n");
        let digits: String = body
            .lines()
            .filter(|line| !line.contains(':'))
            .flat_map(|line| line.chars().filter(|c| !c.is_whitespace()))
            .collect();
        blocks.push(STANDARD_PAD_INDIFFERENT.decode(digits).map_err(|_| damaged("is not Base64"))?);
    }
    Ok(blocks)
}
