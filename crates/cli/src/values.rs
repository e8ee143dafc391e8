//! Value parsers for clap.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use cryptosim_reference::number;

/// A count or a size in any spelling.
pub(crate) fn count<T: TryFrom<u64>>(argument: &str) -> Result<T> {
    Ok(number::count(argument)?)
}

/// The items of a list of counts, each read by `item`.
pub(crate) fn list<T>(argument: &str, item: fn(&str) -> Result<T>) -> Result<Vec<T>> {
    number::items(argument).iter().map(|text| item(text)).collect()
}

/// Cycles as `FROM..TO`.
pub(crate) fn window(text: &str) -> Result<RangeInclusive<u64>> {
    let (from, to) = text.split_once("..").context("write the window as FROM..TO")?;
    let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { count(text) };
    let window = end(from, 0)?..=end(to.trim_start_matches('='), u64::MAX)?;
    ensure!(!window.is_empty(), "the window ends before it starts; put the smaller cycle first");
    Ok(window)
}

/// One of a few values, each with the word that names it.
pub(crate) fn choice<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (T, PossibleValue)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|(_, word)| word.clone())).try_map(move |text| {
        let found = choices.iter().find(|(_, word)| word.matches(&text, true));
        found.map(|(value, _)| value.clone()).context("it is none of the choices")
    })
}
