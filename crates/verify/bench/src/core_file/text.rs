//! A core file as `--write-core` starts it, with advice where the user has something left to say.

use cryptosim_ops::{Field, describe};

use super::{Bus, CoreFile, OPEN, Scalar, named};
use crate::guess::is_valid;

const HEAD: &str = "\
# A core file for `cryptosim test --core FILE`. Paths start from this file's folder.
# The page \"Core files\" of the manual describes every key.
";

/// A text of the keys, and the advice that follows it.
const ADVICE: [(&str, &str); 2] = [
    ("= \"?\"", "a number, a value such as \"modulus\", or move it to [handshake]"),
    ("[memory.holds]", "the first address of each value, such as a = 0"),
];

/// From so many open inputs, it is worth saying how to settle them all.
const MANY: usize = 3;

impl CoreFile {
    /// The file's text.
    pub fn text(&self) -> String {
        let keys = toml::to_string(&Self { format: Some(1), ..self.clone() });
        let mut keys = keys.expect("every key has a TOML form");
        for (text, advice) in ADVICE {
            keys = keys.replace(text, &format!("{text}  # {advice}"));
        }
        if self.open_inputs().count() >= MANY {
            let tying = "[inputs]\n# \"*\" = 0  # ties all those low that have no other value\n";
            keys = keys.replacen("[inputs]\n", tying, 1);
        }
        // A key that follows a table's header would be one of that table's.
        let (top, tables) = keys.split_at(keys.find("\n[").unwrap_or(keys.len()));
        [HEAD, top, &self.proposed_recipe().unwrap_or_default(), tables].concat()
    }

    /// The inputs that the user has yet to settle.
    pub(crate) fn open_inputs(&self) -> impl Iterator<Item = &String> {
        self.inputs
            .iter()
            .filter(|it| matches!(it.1, Scalar::Text(text) if text == OPEN))
            .map(|it| it.0)
    }

    /// In a comment, if the core has a bus or seems to take a stream of words.
    fn proposed_recipe(&self) -> Option<String> {
        let operation = describe(self.op.filter(|_| self.recipe.is_empty())?);
        let has_own_modulus = self.domain.modulus.is_some() || self.domain.curve.is_some();
        let is_moved = |it: &Field| !(it.is_flag() || has_own_modulus && *it == Field::Modulus);
        let (inputs, outputs) =
            (operation.inputs().filter(is_moved), operation.answers().filter(is_moved));
        let (advice, steps): (_, Vec<String>) = if self.bus != Bus::default() {
            let mut addresses = (1..).map(|place| 0x100 * place);
            let mut step = |verb, it| {
                format!("{verb} = {:#x}, value = \"{it}\"", addresses.next().unwrap_or(0))
            };
            let mut steps = Vec::from_iter(inputs.map(|it| step("write", it)));
            steps.extend(["write = 0x00, value = 1", "poll = 0x04, mask = 1"].map(str::to_owned));
            steps.extend(outputs.map(|it| step("read", it)));
            ("Give the addresses of the registers here", steps)
        } else {
            named(&self.handshake.start).filter(|it| is_valid(it))?;
            let (source, sink) = (self.open_inputs().next()?, self.outputs.keys().next()?);
            let sends = inputs.map(|it| format!("send = {{ \"{source}\" = \"{it}\" }}"));
            let steps =
                sends.chain(outputs.map(|it| format!("receive = {{ \"{sink}\" = \"{it}\" }}")));
            (
                "If numbers go word by word, use this in place of those pins' lines below",
                steps.collect(),
            )
        };
        let steps = String::from_iter(steps.iter().map(|step| format!("#     {{ {step} }},\n")));
        Some(format!("\n# {advice}, and `bits` in [domain]:\n# recipe = [\n{steps}# ]\n"))
    }
}
