//! What a user may choose about a design, and the values that were chosen.

use std::fmt;

/// More than any design has. A fixed bound lets [`Settings`] be copied.
const MOST_PARAMETERS: usize = 8;

/// One choice. Flags, their help, sweep axes and stored files are all made from it.
///
/// A value is a number: the parameter itself, or the place of its word in [`Values::Words`].
#[derive(Debug, PartialEq, Eq)]
pub struct Parameter {
    /// The key in files. Its flag has hyphens for underscores. Two designs may use the same name.
    pub name: &'static str,
    /// What stands for the value in help.
    pub placeholder: &'static str,
    /// What it sets. Help adds the values and the default.
    pub help: &'static str,
    /// What it may be.
    pub values: Values,
    /// Its value unless the user says otherwise.
    pub default: usize,
    /// The values that a sweep tries unless the user lists others.
    pub swept: &'static [usize],
    /// Whether its default is the design without this feature, so that files and labels leave it
    /// out. A parameter that is added to a released design must be so, to keep the stored bytes.
    pub is_extension: bool,
    /// Whether a design that lacks it only notes it. If not, it is refused there.
    pub is_tolerated: bool,
}

/// The values that a parameter takes.
#[derive(Debug, PartialEq, Eq)]
pub enum Values {
    /// Any number between two ends.
    Range {
        /// The lowest that works.
        least: usize,
        /// The highest that works.
        most: usize,
        /// How a refusal starts, with `{}` for the value: `a word size of {} bits is`.
        subject: &'static str,
    },
    /// One of a few numbers, in rising order.
    Few(&'static [usize]),
    /// One of a few words.
    Words(&'static [Keyword]),
}

/// A word that a parameter takes.
#[derive(Debug, PartialEq, Eq)]
pub struct Keyword {
    /// In lower case, with hyphens. Reports and files use this spelling.
    pub name: &'static str,
    /// Other spellings that are read.
    pub aliases: &'static [&'static str],
    /// What it means, in a line.
    pub help: &'static str,
}

impl Values {
    /// Those of a feature that is there or not. Its flag alone says `yes`.
    pub const SWITCH: Self = Self::Words(&[
        Keyword { name: "no", aliases: &["false", "off"], help: "Without it" },
        Keyword { name: "yes", aliases: &["true", "on"], help: "With it" },
    ]);

    /// The value nearest to `value` that works, which is `value` itself if that does.
    pub fn nearest(&self, value: usize) -> usize {
        match *self {
            Self::Range { least, most, .. } => value.clamp(least, most),
            Self::Few(all) => {
                all.iter().copied().min_by_key(|it| it.abs_diff(value)).unwrap_or(value)
            }
            Self::Words(words) => value.min(words.len() - 1),
        }
    }
}

impl Parameter {
    /// A feature that a released design lacks unless it is asked for.
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            placeholder: "yes|no",
            help,
            values: Values::SWITCH,
            default: 0,
            swept: &[0],
            is_extension: true,
            is_tolerated: false,
        }
    }

    /// Whether it is such a feature.
    pub fn is_switch(&self) -> bool {
        self.values == Values::SWITCH
    }
}

/// A parameter with its value. It prints as the value that a user would write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    /// What is set.
    pub parameter: &'static Parameter,
    /// The number, or the place of the word.
    pub value: usize,
}

impl Setting {
    /// The value's word, if the parameter takes words.
    pub fn word(self) -> Option<&'static str> {
        match self.parameter.values {
            Values::Words(words) => Some(words[self.value].name),
            Values::Range { .. } | Values::Few(_) => None,
        }
    }

    /// Whether the user could have left it out.
    pub fn is_default(self) -> bool {
        self.value == self.parameter.default
    }

    /// Whether files and labels leave it out.
    pub fn is_implied(self) -> bool {
        self.parameter.is_extension && self.is_default()
    }

    /// Whether reports leave it out too, as no usual sweep varies it.
    pub fn is_unstated(self) -> bool {
        self.is_implied() && self.parameter.swept.len() == 1
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.word() {
            Some(word) => formatter.pad(word),
            None => self.value.fmt(formatter),
        }
    }
}

/// A value for each parameter of one design.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    parameters: &'static [&'static Parameter],
    values: [usize; MOST_PARAMETERS],
}

impl Settings {
    /// Takes each value from `given`, or else the parameter's default.
    pub fn new(
        parameters: &'static [&'static Parameter],
        given: impl Fn(&'static Parameter) -> Option<usize>,
    ) -> Self {
        let mut values = [0; MOST_PARAMETERS];
        for (index, parameter) in parameters.iter().enumerate() {
            values[index] = given(parameter).unwrap_or(parameter.default);
        }
        Self { parameters, values }
    }

    /// In the order of the design's description.
    pub fn iter(self) -> impl Iterator<Item = Setting> {
        self.parameters
            .iter()
            .zip(self.values)
            .map(|(parameter, value)| Setting { parameter, value })
    }

    /// The setting called `name`, if the design has one.
    pub fn find(self, name: &str) -> Option<Setting> {
        self.iter().find(|setting| setting.parameter.name == name)
    }

    /// The value of `parameter`.
    pub fn get(self, parameter: &Parameter) -> usize {
        self.find(parameter.name).map_or(parameter.default, |setting| setting.value)
    }

    /// Whether a [`Parameter::switch`] is on.
    pub fn has(self, switch: &Parameter) -> bool {
        self.get(switch) == 1
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.iter().map(|setting| (setting.parameter.name, setting.to_string()));
        formatter.debug_map().entries(entries).finish()
    }
}
