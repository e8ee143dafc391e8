//! The designs' parameters by name, as every front end offers them.

use std::sync::LazyLock;

use cryptosim_kernel::{Keyword, Parameter, Setting, Values};
use cryptosim_reference::number;
use cryptosim_text::{Refusal, refuse, require};
use itertools::Itertools;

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
    let of_arch = |&arch: &Arch| arch.description().parameters.iter().map(move |&it| (arch, it));
    let all = || Arch::ALL.iter().flat_map(of_arch);
    let flag = |name| {
        let (owners, parameters): (_, Vec<_>) = all().filter(|(_, it)| it.name == name).unzip();
        let parameters = parameters.into_iter().unique_by(|&it| std::ptr::from_ref(it)).collect();
        Flag { name, long: plain(name), owners, parameters }
    };
    all().map(|(_, parameter)| parameter.name).unique().map(flag).collect()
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
        self.parameters.iter().map(|it| format!("{}{}", it.help, ending(it))).join("\n")
    }

    /// The designs that have it, as a list.
    pub fn owner_names(&self) -> String {
        self.owners.iter().join(", ")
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
    values.iter().map(|&value| Setting { parameter, value }).join(separator)
}

/// `text` as a value of `parameter`. Its range is not checked.
pub(crate) fn read(parameter: &'static Parameter, text: &str) -> Result<Setting, Refusal> {
    let name = parameter.name;
    let value = match parameter.values {
        Values::Words(words) => {
            let given = plain(text);
            let is_it = |word: &Keyword| word.name == given || word.aliases.contains(&&*given);
            words.iter().position(is_it).ok_or_else(|| {
                let names = words.iter().map(|word| word.name).join(" or ");
                refuse!(OutOfRange, name, "‹{name}› is {names}, not {text:?}")
            })?
        }
        Values::Range { .. } | Values::Few(_) => {
            number::count(text).map_err(|cause| refuse!(Unusable, name, "‹{name}›: {cause}"))?
        }
    };
    Ok(Setting { parameter, value })
}
