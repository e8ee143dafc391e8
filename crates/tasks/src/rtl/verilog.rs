//! The shipped Verilog, rendered for one design.

use cryptosim_twins::{File, Twin};
use minijinja::syntax::{SyntaxConfig, SyntaxConfigBuilder};
use minijinja::{Environment, Value};
use num_bigint::BigUint;

/// A Verilog parameter's name, and its new default.
pub(super) type Parameter = (&'static str, String);

/// The name and the text of each module of `twin`. The top comes first, and has these `defaults`.
pub(super) fn sources(
    twin: &Twin,
    context: &Value,
    defaults: &[Parameter],
) -> Vec<(&'static str, String)> {
    let is_top = |name: &str| name.strip_suffix(".v") == Some(twin.top);
    let mut sources =
        modules(twin.files, context, |name| if is_top(name) { defaults } else { &[] });
    sources.sort_by_key(|(name, _)| !is_top(name));
    sources
}

/// The name and the text of each module among `files`, with the `defaults` for its name. Includes are
/// written out, so that a tool needs no search path.
pub(super) fn modules<'a>(
    files: impl IntoIterator<Item = &'static File>,
    context: &Value,
    defaults: impl Fn(&str) -> &'a [Parameter],
) -> Vec<(&'static str, String)> {
    let (headers, modules): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.name.ends_with(".vh"));
    let include = |text: String, header: &&File| {
        let indented: Vec<_> = header.text.lines().map(|line| format!("  {line}")).collect();
        text.replace(
            &format!("  `include \"{}\"", header.name),
            &indented.join("\n").replace("\n  \n", "\n\n"),
        )
    };
    let module = |file: &File| {
        (file.name, headers.iter().fold(rendered(file, context, defaults(file.name)), include))
    };
    modules.into_iter().map(module).collect()
}

/// The statement that fills one word of a memory, in place of a file that each tool would look for elsewhere.
pub(super) fn initial_word(
    memory: &str,
    address: usize,
    width: usize,
    word: &BigUint,
    remark: Option<&str>,
) -> String {
    let remark = remark.map(|it| format!("  // {it}")).unwrap_or_default();
    format!("{memory}[{address}] = {width}'h{word:x};{remark}")
}

/// `file` as a template, whose tags are comments to Verilog, and with these `defaults`.
pub(super) fn rendered(file: &File, context: &Value, defaults: &[Parameter]) -> String {
    let mut syntax = SyntaxConfig::builder();
    syntax.line_statement_prefix("//%").variable_delimiters("//{{", "}}");
    let text = render(&mut syntax, file.text, context);
    text.lines().map(|line| with_default(line, defaults).unwrap_or(line.into()) + "\n").collect()
}

/// One of our own templates.
pub(super) fn render(syntax: &mut SyntaxConfigBuilder, template: &str, context: &Value) -> String {
    let mut environment = Environment::new();
    let text = syntax.keep_trailing_newline(true).build().and_then(|syntax| {
        environment.set_syntax(syntax);
        environment.render_str(template, context)
    });
    text.expect("tests write every twin")
}

/// `line` with its new value, if it declares one of the parameters. Each has a line of its own.
fn with_default(line: &str, defaults: &[Parameter]) -> Option<String> {
    let (head, rest) = line.split_once(" = ").filter(|it| it.0.contains("parameter "))?;
    let (_, value) = defaults.iter().find(|it| head.rsplit(' ').next() == Some(it.0))?;
    let code = rest.split_once("//").map_or(rest, |(code, _)| code);
    let end = code.trim_end().trim_end_matches([',', ';']).len();
    Some(format!("{head} = {value}{}", &rest[end..]))
}
