//! A design in the command line's own flags.

use cryptosim_catalog::spec::{Spec, USUAL_MULTIPLIERS, USUAL_WORD_BITS};
use cryptosim_reference::number;
use serde_json::{Value, json};

use crate::boundary::Failure;

/// The design, and its `--bits` if they are given.
pub(crate) fn parse(flags: &str) -> Result<(Spec, Option<usize>), Failure> {
    let mut fields = json!({
        "arch": null, "bits": null, "s": USUAL_WORD_BITS, "variant": "saggese", "multipliers": USUAL_MULTIPLIERS,
        "memory": "distributed", "algorithm": "lim-lee", "radix": 2, "window": 1, "arrays": 1,
    });
    let flags = flags.to_lowercase().replace('=', " ");
    let mut words = flags.split_whitespace();
    while let Some(flag) = words.next() {
        let field = flag.strip_prefix("--").and_then(|name| fields.get_mut(name));
        let field = field.ok_or_else(|| {
            format!("{flag} is no flag of a design; write them as in \"--arch serial --s 64\"")
        })?;
        let value = words.next().ok_or_else(|| format!("{flag} needs a value"))?;
        *field = number::parse(value)
            .ok()
            .and_then(|it| u64::try_from(it).ok())
            .map_or(value.into(), Value::from);
    }
    if fields["arch"].is_null() {
        Err("choose a design with --arch")?;
    }
    let bits = serde_json::from_value(fields["bits"].take())?;
    Ok((serde_json::from_value(fields)?, bits))
}
