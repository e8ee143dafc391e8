//! One spelling for the names that simulators write differently.

/// Lower case, without escapes or a bit range. An index joins a scope's name, as in `lane0`, and
/// stays in brackets on a variable's, as in `u[3]`.
pub(crate) fn canonical(name: &str) -> String {
    let plain = name.to_lowercase().replace(['\\', ' '], "").replace('/', ".");
    let mut plain = plain.replace('(', "[").replace(')', "]").replace(".[", "[");
    if let Some(range) = plain.rfind('[').filter(|&open| plain[open..].contains(':')) {
        plain.truncate(range);
    }
    match plain.trim_start_matches('.').rsplit_once('.') {
        Some((scopes, variable)) => format!("{}.{variable}", scopes.replace(['[', ']'], "")),
        None => plain.trim_start_matches('.').to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::canonical;

    #[test]
    fn every_simulators_spelling_comes_to_the_same() {
        for name in [
            r"TB.lane[1].\u[3] [63:0]",
            "tb.lane(1).u(3)",
            "tb.lane.[1].u.[3]",
            "/tb/lane1/u[3][0:63]",
        ] {
            assert_eq!(canonical(name), "tb.lane1.u[3]");
        }
    }
}
