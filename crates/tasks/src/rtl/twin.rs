//! A twin's text, made into one design.

use cryptosim_catalog::{Arch, Choice};
use cryptosim_text::{Refusal, refuse};
use cryptosim_twins::Twin;
use cryptosim_vectors::Op;

use crate::vectors::SetRequest;

pub(super) const CORE_FILE: &str = "core.toml";

/// A twin whose defaults are one design, with what tests it.
pub(crate) struct SizedTwin {
    pub(crate) files: &'static Twin,
    /// Each file's name and text, the top's first.
    pub(crate) sources: Vec<(&'static str, String)>,
    pub(super) op: Op,
    /// The vectors that its bench takes.
    pub(super) vectors: SetRequest,
    pub(super) bench_name: &'static str,
    pub(super) bench: String,
    /// The core file, and any file that it names beside the sources.
    pub(super) for_test: Vec<(&'static str, String)>,
}

impl SizedTwin {
    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.sources.iter().map(|(name, _)| *name).collect()
    }
}

/// The twin of the architecture of `choice`.
pub(super) fn files(choice: Choice) -> Result<&'static Twin, Refusal> {
    let top = choice.arch().description().twin;
    cryptosim_twins::ALL.iter().find(|twin| Some(twin.top) == top).ok_or_else(|| {
        let twinned = Arch::ALL.iter().filter(|arch| arch.description().twin.is_some());
        let names: Vec<_> = twinned.map(|arch| arch.name()).collect();
        let (noun, names) = (choice.arch().description().noun, names.join(", "));
        refuse!(Inapplicable, "arch", "the {noun} has no Verilog twin; choose ‹arch› from {names}")
    })
}

/// The refusal of a form of a design that its twin cannot take. The twin has the `fixed` parameters' defaults.
pub(super) fn untwinned(choice: Choice, fixed: impl Fn(&str) -> bool) -> Refusal {
    let changed =
        choice.settings().iter().filter(|it| !it.is_default() && fixed(it.parameter.name));
    let flags: Vec<_> = changed.map(|it| format!("‹{}› {it}", it.parameter.name)).collect();
    let noun = choice.arch().description().noun;
    refuse!(Inapplicable, "arch", "the {noun} has no Verilog twin with {}", flags.join(" and "))
}

/// The modules of `twin`, with these `parameters` as the top's defaults. Their includes are written
/// out, so that a tool needs no search path.
pub(super) fn sources(twin: &Twin, parameters: &[(&str, String)]) -> Vec<(&'static str, String)> {
    let (headers, modules): (Vec<_>, Vec<_>) =
        twin.files.iter().partition(|file| file.name.ends_with(".vh"));
    let mut sources = Vec::new();
    for module in modules {
        let mut text = module.text.to_owned();
        for header in &headers {
            let indented: Vec<_> = header.text.lines().map(|line| format!("  {line}")).collect();
            let indented = indented.join("\n").replace("\n  \n", "\n\n");
            text = text.replace(&format!("  `include \"{}\"", header.name), &indented);
        }
        match module.name.strip_suffix(".v") == Some(twin.top) {
            true => sources.insert(0, (module.name, with_defaults(&text, parameters))),
            false => sources.push((module.name, text)),
        }
    }
    sources
}

/// `text` with new values for these `parameters`, each of which it declares on a line of its own.
pub(super) fn with_defaults(text: &str, parameters: &[(&str, String)]) -> String {
    let set = |line: &str| {
        let (head, rest) = line.split_once(" = ").filter(|it| it.0.contains("parameter "))?;
        let (_, value) = parameters.iter().find(|it| head.rsplit(' ').next() == Some(it.0))?;
        let code = rest.split_once("//").map_or(rest, |(code, _)| code);
        let end = code.trim_end().trim_end_matches([',', ';']).len();
        Some(format!("{head} = {value}{}", &rest[end..]))
    };
    text.lines().map(|line| set(line).unwrap_or(line.to_owned()) + "\n").collect()
}

/// `text` with `new` in the place of all from `first` to `last`.
pub(super) fn spliced(text: &str, [first, last]: [&str; 2], new: &str) -> String {
    let (before, rest) = text.split_once(first).expect("tests write every twin");
    let (_, after) = rest.split_once(last).expect("tests write every twin");
    [before, new, after].concat()
}
