//! A bench's source. The templates declare, connect, and read files; all else is the program.

mod statements;
mod wrapper;

use std::collections::{BTreeMap, BTreeSet};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, context};

use self::statements::Speller;
use self::wrapper::{Wrapper, flat_name};
use crate::machines::variables::{FALLING, PEEKS};
use crate::program::{Program, Register};
use crate::{Bench, EXPECTED_FILE, Edition, Knob, Language, Literal, NAME, Pace, VECTORS_FILE};

/// The module of [`Bench::shell`].
pub const SHELL: &str = "cryptosim_shell";

/// What that module calls this `port` of the core's.
pub fn shell_port(port: &str) -> String {
    format!("core_{}", flat_name(port))
}

/// The core as its bench instantiates it.
#[derive(Clone, Debug)]
pub struct Instance {
    /// Its module or entity.
    pub top: String,
    /// That of its sources, and so of the bench.
    pub language: Language,
    /// That of its VHDL, once that is known.
    pub edition: Option<Edition>,
    /// The Verilog modules that stand beside it, and that it may reach by their names.
    pub other_tops: Vec<String>,
    /// The parameters or generics that are set. Those of a link have names such as `bus.WIDTH`.
    pub parameters: BTreeMap<String, Literal>,
}

impl Bench {
    /// Whether `source` is that of a bench of ours.
    pub fn is_generated(source: &str) -> bool {
        source.lines().next().is_some_and(|line| line.contains("written by `cryptosim test`"))
    }

    /// A Verilog module around the core, with its parameters set and each of its ports as a flat vector. The
    /// core's instance is called `core`.
    pub fn shell(&self, core: &Instance) -> String {
        let program = &Program { spares: self.program.spares.clone(), ..Program::default() };
        let (variables, columns) = Default::default();
        let speller = Speller { language: Language::Verilog, program, variables, columns };
        let context = context! {
            name => SHELL,
            top => core.top.clone(),
            overrides => core.overrides(None),
            wrapper => Serde(Wrapper::new(&self.interface, core, &speller)),
        };
        render(include_str!("shell.v.j2"), context).expect("the template fits its context")
    }

    /// Its source, which keeps to `pace` unless a run says otherwise.
    pub fn source(&self, core: &Instance, pace: &Pace) -> String {
        let (program, language) = (&self.program, core.language);
        let (variables, columns) =
            (BTreeSet::from([PEEKS.0, FALLING.0]).into(), Default::default());
        let speller = Speller { language, program, variables, columns };
        let settings = self.settings(pace, None);
        let registers = |registers: &[Register]| {
            let view = |it: &Register| {
                context! { name => it.name.clone(), bits => it.bits, pieces => speller.pieces(it) }
            };
            Vec::from_iter(registers.iter().map(view))
        };
        let machines = Vec::from_iter(
            program.machines.iter().map(|it| (it.purpose, speller.lines(&it.statements))),
        );
        let mut variables = speller.variables.take();
        variables.retain(|name| settings.iter().all(|it| it.name != *name));
        let parameters = core.parameters.iter().map(|(name, it)| (name, it.spelled(language)));
        let context = context! {
            name => NAME,
            top => core.top.clone(),
            files => Serde([VECTORS_FILE, EXPECTED_FILE]),
            libraries => Serde(&self.interface.libraries),
            year => u16::from(core.edition.unwrap_or(Edition::Of2008)),
            overrides => core.overrides(None),
            parameters => Serde(Vec::from_iter(parameters)),
            settings => Serde(settings),
            wrapper => Serde(Wrapper::new(&self.interface, core, &speller)),
            operands => registers(&program.operands),
            found => registers(&program.found),
            held => registers(&program.held),
            knobs => Serde(Vec::from_iter(Knob::all().map(|it| it.to_string()))),
            expected => registers(&program.expected),
            watched => Serde(Vec::from_iter(program.watched.iter().map(ToString::to_string))),
            memories => Serde(&program.memories),
            variables => Serde(variables),
            columns => Serde(speller.columns.take()),
            queue_depth => program.queue_depth,
            machines => Serde(machines),
        };
        let template = match language {
            Language::Verilog => include_str!("bench.v.j2"),
            Language::Vhdl => include_str!("bench.vhd.j2"),
        };
        render(template, context).expect("the template fits its context")
    }
}

fn render(template: &str, context: minijinja::Value) -> Result<String, minijinja::Error> {
    let (mut environment, mut syntax) = (Environment::new(), SyntaxConfig::builder());
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    environment.set_syntax(syntax.build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.render_str(template, context)
}
