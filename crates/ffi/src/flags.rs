//! A design in the command line's own flags.

use cryptosim_catalog::{Choice, Flag};
use cryptosim_reference::number;

use crate::boundary::Failure;

/// What `cryptosim_create` was given.
pub(crate) struct Flags {
    pub(crate) choice: Choice,
    pub(crate) bits: Option<usize>,
}

pub(crate) fn parse(text: &str) -> Result<Flags, Failure> {
    let text = text.to_lowercase().replace('=', " ");
    let (mut pairs, mut words) = (Vec::<(&str, &str)>::new(), text.split_whitespace().peekable());
    while let Some(flag) = words.next() {
        let no_flag = || format!("{flag} is no flag; write them as in \"--arch serial --s 64\"");
        let name = flag.strip_prefix("--").ok_or_else(no_flag)?;
        if pairs.iter().any(|&(known, _)| known == name) {
            Err(format!("{flag} is given twice"))?;
        }
        let is_switch = Flag::all().iter().any(|it| it.long == name && it.is_switch());
        let value = words.next_if(|word| !word.starts_with("--")).or(is_switch.then_some("yes"));
        pairs.push((name, value.ok_or_else(|| format!("{flag} needs a value"))?));
    }
    let mut take = |name| Some(pairs.remove(pairs.iter().position(|pair| pair.0 == name)?).1);
    if take("curve").is_some() {
        Err(
            "the curve comes with the job; give it to cryptosim_load_point or cryptosim_load_protocol",
        )?;
    }
    let arch = take("arch").ok_or("choose a design with --arch")?.parse()?;
    let bits = take("bits").map(number::count).transpose();
    let bits = bits.map_err(|cause| format!("--bits: {cause}"))?;
    Ok(Flags { choice: Choice::parse(arch, pairs)?.choice, bits })
}
