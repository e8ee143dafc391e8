//! Key formats that are not read, so that a refusal can name them and their cure.

use super::KeyError;

/// The format of a text that has no PEM block of ours.
pub(super) fn format(text: &str) -> Option<KeyError> {
    // In `authorized_keys` and `known_hosts`, other words come before the key's type.
    let is_ssh_type = |word: &str| {
        ["ssh-", "ecdsa-sha2-", "sk-ssh-", "sk-ecdsa-"].iter().any(|it| word.starts_with(it))
    };
    let words = || text.split_whitespace();
    Some(if text.contains("PuTTY-User-Key-File") {
        KeyError::Putty
    } else if text.contains("BEGIN SSH2 ") {
        KeyError::Ssh2
    } else if text.contains("BEGIN PGP ") {
        KeyError::OpenPgp
    } else if text.contains("\"kty\"") {
        KeyError::Jwk
    } else if words()
        .zip(words().skip(1))
        .any(|(kind, key)| is_ssh_type(kind) && key.starts_with("AAAA"))
    {
        KeyError::OpenSsh
    } else {
        return None;
    })
}
