//! A flag for each parameter that a design describes.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches};
use cryptosim_catalog::{Arch, Flag};

/// The name and the text of each one that was given. In a sweep, the text is a list.
#[derive(Default)]
pub(crate) struct ParameterArgs<const IS_SWEPT: bool>(pub(crate) Vec<(&'static str, String)>);

impl<const IS_SWEPT: bool> Args for ParameterArgs<IS_SWEPT> {
    fn augment_args(command: Command) -> Command {
        command.args(Flag::all().iter().map(|flag| {
            let arg = Arg::new(flag.name).long(flag.name);
            if IS_SWEPT {
                return arg.value_name("LIST").help(flag.sweep_help());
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

impl<const IS_SWEPT: bool> FromArgMatches for ParameterArgs<IS_SWEPT> {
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
