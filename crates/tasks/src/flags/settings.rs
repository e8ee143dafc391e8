//! A flag for each parameter that a design describes.

use clap::builder::{PossibleValue, StringValueParser};
use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches};
use cryptosim_catalog::Flag;

use super::Offering;

/// A flag takes one value.
pub const SINGLE: u8 = 0;
/// It takes a list, and has one default.
pub const LISTED: u8 = 1;
/// It takes a list, and has a list as its default.
pub const SWEPT: u8 = 2;

/// The name and the text of each one that was given, such as `s` and `64`.
#[derive(Clone, Debug, Default)]
pub struct Settings<const FORM: u8 = SINGLE>(pub Vec<(&'static str, String)>);

impl<const FORM: u8> Args for Settings<FORM> {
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

impl<const FORM: u8> FromArgMatches for Settings<FORM> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = |flag: &Flag| Some((flag.name, matches.get_one::<String>(flag.name)?.clone()));
        Ok(Self(Flag::all().iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}
