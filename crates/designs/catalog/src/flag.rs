//! The designs' parameters by name, as every front end offers them.

use std::sync::LazyLock;

use cryptosim_kernel::{Keyword, Parameter, Setting, Values};
use cryptosim_reference::number;
use cryptosim_text::{Refusal, refuse, require};

use crate::arch::{Arch, plain};

/// A name that at least one design has a parameter by.
#[derive(Debug)]
pub struct Flag {
    /// As files spell it.
    pub name: &'static str,
    /// As a command line does, without its first two dashes.
    pub long: String,
    /// The designs that have it.
    pub owners: Vec<Arch>,
    /// What it means to them. A system shares its processor's.
    pub parameters: Vec<&'static Parameter>,
}

static ALL: LazyLock<Vec<Flag>> = LazyLock::new(|| {
    let mut flags = Vec::<Flag>::new();
    for &arch in Arch::ALL {
        for &parameter in arch.description().parameters {
            let name = parameter.name;
            let place = flags.iter().position(|flag| flag.name == name).unwrap_or_else(|| {
                flags.push(Flag {
                    name,
                    long: plain(name),
                    owners: Vec::new(),
                    parameters: Vec::new(),
                });
                flags.len() - 1
            });
            let flag = &mut flags[place];
            flag.owners.push(arch);
            if !flag.parameters.contains(&parameter) {
                flag.parameters.push(parameter);
            }
        }
    }
    flags
});

impl Flag {
    /// In the order of the designs.
    pub fn all() -> &'static [Self] {
        &ALL
    }

    /// The flag called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|flag| flag.name == name)
    }

    /// Whether it says `yes` when it has no value.
    pub fn is_switch(&self) -> bool {
        self.parameters[0].is_switch()
    }

    /// The words that it takes; none if it takes numbers.
    pub fn words(&self) -> impl Iterator<Item = &'static Keyword> {
        self.parameters.iter().flat_map(|parameter| match parameter.values {
            Values::Words(words) => words,
            Values::Range { .. } | Values::Few(_) => &[],
        })
    }

    /// `text` as the first design that can read it does. Its range is not checked.
    pub fn read(&self, text: &str) -> Result<Setting, Refusal> {
        let first = read(self.parameters[0], text);
        self.parameters[1..].iter().fold(first, |best, it| best.or_else(|_| read(it, text)))
    }

    /// What it sets, with its values and its default, for each design.
    pub fn help(&self) -> String {
        self.explain(|parameter| {
            let values = match parameter.values {
                Values::Range { least, most, .. } => format!(", {least} to {most}"),
                Values::Few(all) => format!(": {}", listed(parameter, all, ", ")),
                Values::Words(_) => String::new(),
            };
            format!("{values} [default: {}]", Setting { parameter, value: parameter.default })
        })
    }

    /// The same for an axis of a sweep.
    pub fn sweep_help(&self) -> String {
        self.explain(|parameter| format!(" [default: {}]", listed(parameter, parameter.swept, ",")))
    }

    fn explain(&self, ending: impl Fn(&'static Parameter) -> String) -> String {
        let lines = self.parameters.iter().map(|it| format!("{}{}", it.help, ending(it)));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The designs that have it, as a list.
    pub fn owner_names(&self) -> String {
        self.owners.iter().map(|arch| arch.name()).collect::<Vec<_>>().join(", ")
    }

    /// The remark for `arch`, which lacks it, or its refusal.
    pub(crate) fn without_owner(&self, arch: Arch) -> Result<String, Refusal> {
        let (name, owners) = (self.name, self.owner_names());
        require!(
            self.parameters.iter().any(|parameter| parameter.is_tolerated),
            Inapplicable,
            name,
            "‹{name}› is no flag of ‹arch› {arch}. ‹{name}› is for ‹arch› {owners}; use that, or leave the flag out"
        );
        Ok(format!("‹{name}› applies to ‹arch› {owners} only"))
    }
}

fn listed(parameter: &'static Parameter, values: &[usize], separator: &str) -> String {
    let texts = values.iter().map(|&value| Setting { parameter, value }.to_string());
    texts.collect::<Vec<_>>().join(separator)
}

/// `text` as a value of `parameter`. Its range is not checked.
pub(crate) fn read(parameter: &'static Parameter, text: &str) -> Result<Setting, Refusal> {
    let name = parameter.name;
    let value = match parameter.values {
        Values::Words(words) => {
            let given = plain(text);
            let is_it = |word: &Keyword| word.name == given || word.aliases.contains(&&*given);
            words.iter().position(is_it).ok_or_else(|| {
                let names: Vec<_> = words.iter().map(|word| word.name).collect();
                refuse!(OutOfRange, name, "‹{name}› is {}, not {text:?}", names.join(" or "))
            })?
        }
        Values::Range { .. } | Values::Few(_) => {
            number::count(text).map_err(|cause| refuse!(Unusable, name, "‹{name}›: {cause}"))?
        }
    };
    Ok(Setting { parameter, value })
}
