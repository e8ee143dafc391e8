//! A map to start from.

use std::collections::HashSet;

use cryptosim_kernel::{Description, Signal};
use cryptosim_text::Refusal;

use super::Map;
use super::control::is_control;
use super::pairing::{find, locate};
use super::scope::{Found, Scope};
use crate::read::Dump;

const MOST_LISTED: usize = 2000;

/// A map of what pairs up by itself, with the rest of both sides in comments.
pub fn starter(
    dump: &Dump,
    design: &Description,
    signals: &[Signal],
    map: &Map,
) -> Result<String, Refusal> {
    let scope = locate(dump, signals, map).or_else(|_| Scope::new(dump, map))?;
    let root = scope.root.as_deref().unwrap_or("");
    let setting = |key: &str, value: Option<&str>, example: &str, remark: &str| match value {
        Some(value) => format!("{key} = {value:?}  # {remark}\n"),
        None => format!("# {key} = {example}  # {remark}\n"),
    };
    let controls = scope.controls(map).ok();
    let lines = controls.map(|it| [Some(it.clock), it.start, it.reset]).unwrap_or_default();
    let [clock, start, reset] = lines.map(|line| {
        line.map(|it| format!("{}{}", if it.is_active_high { "" } else { "!" }, it.variable.path))
    });
    let mut text = [
        "# How a waveform's names and timing differ from the model's.\nformat = 1\n".to_owned(),
        setting("scope", root.strip_suffix('.'), "\"tb.dut\"", "the core's instance"),
        setting("clock", clock.as_deref(), "\"clk\"", "! before it samples on the falling edge"),
        setting("start", start.as_deref(), "\"start\"", "cycle 0 follows the edge that samples it"),
        setting("reset", reset.as_deref(), "\"!rst_n\"", "! marks an active-low signal"),
        setting("latency", None, "0", "cycles by which the whole core runs behind the model"),
        setting("ignore", None, "[\"control\"]", "the model's paths, scopes or patterns to leave out"),
        "\n# The model's signal or scope = yours, or { name = \"yours\", latency = 1 }.\n[signals]\n".to_owned(),
    ]
    .concat();
    let found = |path: &str| find(&scope, path, &Map::default()).ok().flatten();
    // A map that names control signals alone asks to pass on them, which only the user may do.
    let has_data =
        signals.iter().any(|it| !is_control(design, &it.path) && found(&it.path).is_some());
    let mut paired = HashSet::new();
    for Signal { path, width, depth, .. } in signals {
        let size = format!(
            "{}{width} bits",
            depth.map_or(String::new(), |depth| format!("{depth} words of "))
        );
        let found = found(path);
        paired.extend(found.iter().flat_map(Found::nets));
        let name = found.map(|_| path.as_str());
        let example = format!("{:?}", name.unwrap_or(""));
        text += &setting(&format!("{path:?}"), name.filter(|_| has_data), &example, &size);
    }
    text += "\n# The waveform's other signals:\n";
    let others = dump.header.variables.iter().filter(|it| !paired.contains(&it.net));
    let others =
        others.filter_map(|it| Some((it.path.strip_prefix(root)?.escape_debug(), it.width)));
    text.extend(
        others.take(MOST_LISTED).map(|(path, width)| format!("#   {path}  ({width} bits)\n")),
    );
    Ok(text)
}
