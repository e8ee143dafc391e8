//! How the values of a request are read from the words of a command line.

mod form;
mod settings;

use std::error::Error as StdError;
use std::ffi::OsStr;
use std::ops::RangeInclusive;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command, Error};
use cryptosim_catalog::block::Bus;
use cryptosim_catalog::{Arch, Mode};
use cryptosim_ops::{ALL, Op, Operation, WordOrder, describe};
pub use cryptosim_reference::number::count;
use cryptosim_reference::number::items;
use cryptosim_reference::signature::Hash;
use cryptosim_text::spelling::Radix;
use cryptosim_timing::{DEVICES, Device};

pub use self::form::FormRequest;
pub use self::settings::{LISTED, SINGLE, SWEPT, Settings};

/// Why a word is no value of its flag.
pub(crate) type Unreadable = Box<dyn StdError + Send + Sync>;

/// The items of a list of counts, each read by `item`.
pub(crate) fn list<T, E>(argument: &str, item: fn(&str) -> Result<T, E>) -> Result<Vec<T>, E> {
    items(argument).iter().map(|text| item(text)).collect()
}

/// Cycles as `FROM..TO`.
pub(crate) fn window(text: &str) -> Result<RangeInclusive<u64>, Unreadable> {
    let (from, to) = text.split_once("..").ok_or("write the window as FROM..TO")?;
    let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { count(text) };
    let window = end(from, 0)?..=end(to.trim_start_matches('='), u64::MAX)?;
    if window.is_empty() {
        return Err("the window ends before it starts; put the smaller cycle first".into());
    }
    Ok(window)
}

/// One of a few values, each with the word that names it.
pub fn choice<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (T, PossibleValue)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|(_, word)| word.clone())).try_map(move |text| {
        let found = choices.iter().find(|(_, word)| word.matches(&text, true));
        found.map(|(value, _)| value.clone()).ok_or("it is none of the choices")
    })
}

/// Reads the value of `--hash`.
pub(crate) fn hash() -> impl TypedValueParser<Value = Hash> {
    choice([
        (Hash::Sha256, PossibleValue::new("sha256").aliases(["sha-256", "sha2-256"])),
        (Hash::Sha384, PossibleValue::new("sha384").aliases(["sha-384", "sha2-384"])),
        (Hash::Sha512, PossibleValue::new("sha512").aliases(["sha-512", "sha2-512"])),
    ])
}

/// Reads the value of `--mode`.
pub(crate) fn mode() -> impl TypedValueParser<Value = Mode> {
    choice([
        (Mode::Step, PossibleValue::new("step").help("Run every clock")),
        (
            Mode::Fast,
            PossibleValue::new("fast").help("Jump whole products: the same values and cycles"),
        ),
    ])
}

/// Reads the value of `--arch`.
pub(crate) fn arch() -> impl TypedValueParser<Value = Arch> {
    let offer = |arch: &Arch| PossibleValue::new(arch.name()).help(arch.description().summary);
    Offering(Arch::ALL.iter().map(offer).collect(), |text: &str| text.parse::<Arch>())
}

/// Reads the value of `--device`.
pub(crate) fn device() -> impl TypedValueParser<Value = &'static Device> {
    let offer = |device: &Device| PossibleValue::new(device.name).help(device.title);
    Offering(DEVICES.iter().map(offer).collect(), Device::named)
}

/// Reads the value of `--bus`.
pub(crate) fn bus() -> impl TypedValueParser<Value = Bus> {
    Offering(Bus::ALL.map(|it| PossibleValue::new(it.name())).into(), str::parse::<Bus>)
}

/// Reads the value of `--op`, among the operations of vectors.
pub fn operation() -> impl TypedValueParser<Value = Op> {
    let word = |it: &Operation| PossibleValue::new(it.name).aliases(it.aliases);
    choice(ALL.iter().map(move |&it| (it, word(describe(it)))))
}

/// Reads the value of `--word-order`.
pub fn word_order() -> impl TypedValueParser<Value = WordOrder> {
    choice([
        (WordOrder::LswFirst, PossibleValue::new("lsw-first").aliases(["lsw", "little"])),
        (WordOrder::MswFirst, PossibleValue::new("msw-first").aliases(["msw", "big"])),
    ])
}

/// Reads the name of a radix.
pub fn radix() -> impl TypedValueParser<Value = Radix> {
    let radixes = [(Radix::Hex, "hex"), (Radix::Bin, "bin"), (Radix::Dec, "dec")];
    choice(radixes.map(|(radix, name)| (radix, name.into())))
}

/// Shows words in help and completions, and leaves the reading to another parser.
#[derive(Clone)]
struct Offering<P>(Vec<PossibleValue>, P);

impl<P: TypedValueParser> TypedValueParser for Offering<P> {
    type Value = P::Value;

    fn parse_ref(&self, to: &Command, arg: Option<&Arg>, text: &OsStr) -> Result<P::Value, Error> {
        self.1.parse_ref(to, arg, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!self.0.is_empty()).then(|| Box::new(self.0.iter().cloned()) as _)
    }
}
