//! A flag for each parameter that a design describes.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches};
use cryptosim_catalog::{Arch, Flag};
use cryptosim_timing::{DEVICES, Device};

/// A flag takes one value.
pub(crate) const SINGLE: u8 = 0;
/// It takes a list, and has one default.
pub(crate) const LISTED: u8 = 1;
/// It takes a list, and has a list as its default.
pub(crate) const SWEPT: u8 = 2;

/// The name and the text of each one that was given.
#[derive(Default)]
pub(crate) struct ParameterArgs<const FORM: u8>(pub(crate) Vec<(&'static str, String)>);

impl<const FORM: u8> Args for ParameterArgs<FORM> {
    fn augment_args(command: Command) -> Command {
        command.args(Flag::all().iter().map(|flag| {
            let mut arg = Arg::new(flag.name).long(flag.long.as_str());
            if flag.is_switch() {
                arg = arg.num_args(0..=1).default_missing_value("yes").hide_possible_values(true);
            }
            if FORM != SINGLE {
                let help = if FORM == SWEPT { flag.sweep_help() } else { flag.help() };
                return arg.value_name("LIST").help(help);
            }
            let words = flag.words().map(|word| PossibleValue::new(word.name).help(word.help));
            arg.value_name(flag.parameters[0].placeholder)
                .help(flag.help())
                .requires("arch")
                .value_parser(Offering(words.collect(), StringValueParser::new()))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const FORM: u8> FromArgMatches for ParameterArgs<FORM> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = |flag: &Flag| Some((flag.name, matches.get_one::<String>(flag.name)?.clone()));
        Ok(Self(Flag::all().iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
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
