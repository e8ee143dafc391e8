//! One step of a recipe.

use std::collections::BTreeMap;

use cryptosim_ops::WordOrder;
use serde::{Deserialize, Serialize};

use super::Scalar;

/// By pin.
type Values = BTreeMap<String, Scalar>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Keys", into = "Keys")]
pub(crate) struct Step {
    pub(crate) action: Action,
    keys: Keys,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Write {
        address: u64,
        value: Scalar,
        transfer: Transfer,
    },
    Read {
        address: u64,
        value: Scalar,
        transfer: Transfer,
    },
    /// Reads a flag, which is set if the word passes the test.
    Sense {
        address: u64,
        value: Scalar,
        test: Test,
    },
    Poll {
        address: u64,
        test: Test,
    },
    Send {
        values: Values,
        last: Option<String>,
        transfer: Transfer,
    },
    Receive {
        values: Values,
        transfer: Transfer,
    },
    Set(Values),
    Pulse(String),
    Until(String),
    Wait(u32),
}

/// That the bits of a word under `mask` are as in `equals`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Test {
    pub(crate) mask: u64,
    pub(crate) equals: u64,
}

/// How a number is cut into words, where that is not as usual.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Transfer {
    pub(crate) words: Option<u16>,
    pub(crate) order: Option<WordOrder>,
    /// From one word's address to the next.
    pub(crate) stride: Option<u16>,
}

/// The step as it is written: one verb, and the keys that go with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    write: Option<u64>,
    read: Option<u64>,
    poll: Option<u64>,
    send: Option<Values>,
    receive: Option<Values>,
    set: Option<Values>,
    pulse: Option<String>,
    until: Option<String>,
    wait: Option<u32>,
    value: Option<Scalar>,
    mask: Option<u64>,
    equals: Option<u64>,
    last: Option<String>,
    words: Option<u16>,
    order: Option<WordOrder>,
    stride: Option<u16>,
}

impl Keys {
    /// Takes out the first verb and its keys.
    fn take_action(&mut self) -> Result<Action, &'static str> {
        const NO_VALUE: &str = "this step needs a `value`";
        Ok(if let Some(address) = self.write.take() {
            let value = self.value.take().ok_or(NO_VALUE)?;
            Action::Write { address, value, transfer: self.take_addressed() }
        } else if let Some(address) = self.read.take() {
            let value = self.value.take().ok_or(NO_VALUE)?;
            match self.mask {
                Some(_) => Action::Sense { address, value, test: self.take_test()? },
                None => Action::Read { address, value, transfer: self.take_addressed() },
            }
        } else if let Some(address) = self.poll.take() {
            Action::Poll { address, test: self.take_test()? }
        } else if let Some(values) = self.send.take() {
            Action::Send { values, last: self.last.take(), transfer: self.take_streamed() }
        } else if let Some(values) = self.receive.take() {
            Action::Receive { values, transfer: self.take_streamed() }
        } else if let Some(values) = self.set.take() {
            Action::Set(values)
        } else if let Some(pin) = self.pulse.take() {
            Action::Pulse(pin)
        } else if let Some(pin) = self.until.take() {
            Action::Until(pin)
        } else {
            let verbs =
                "a step needs one of write, read, poll, send, receive, set, pulse, until and wait";
            Action::Wait(self.wait.take().ok_or(verbs)?)
        })
    }

    fn take_test(&mut self) -> Result<Test, &'static str> {
        let mask =
            self.mask.take().filter(|&it| it > 0).ok_or("this step needs a `mask` above 0")?;
        let equals = Some(self.equals.take().unwrap_or(mask)).filter(|it| it & !mask == 0);
        Ok(Test { mask, equals: equals.ok_or("`equals` has bits outside `mask`")? })
    }

    fn take_streamed(&mut self) -> Transfer {
        Transfer { words: self.words.take(), order: self.order.take(), stride: None }
    }

    fn take_addressed(&mut self) -> Transfer {
        Transfer { stride: self.stride.take(), ..self.take_streamed() }
    }
}

impl TryFrom<Keys> for Step {
    type Error = String;

    fn try_from(keys: Keys) -> Result<Self, String> {
        let mut rest = keys.clone();
        let action = rest.take_action()?;
        let rest = toml::Table::try_from(rest).unwrap_or_default();
        match rest.keys().next() {
            Some(key) => Err(format!("`{key}` does not go with the rest of this step")),
            None if keys.words == Some(0) => Err("`words` must be 1 or more".to_owned()),
            None => Ok(Self { action, keys }),
        }
    }
}

impl From<Step> for Keys {
    fn from(step: Step) -> Self {
        step.keys
    }
}

impl Action {
    pub(crate) fn uses_bus(&self) -> bool {
        matches!(
            self,
            Self::Write { .. } | Self::Read { .. } | Self::Sense { .. } | Self::Poll { .. }
        )
    }

    pub(super) fn pins(&self) -> Vec<&str> {
        let pins: Vec<&String> = match self {
            Self::Send { values, last, .. } => values.keys().chain(last).collect(),
            Self::Receive { values, .. } | Self::Set(values) => values.keys().collect(),
            Self::Pulse(pin) | Self::Until(pin) => vec![pin],
            Self::Write { .. }
            | Self::Read { .. }
            | Self::Sense { .. }
            | Self::Poll { .. }
            | Self::Wait(_) => Vec::new(),
        };
        pins.into_iter().map(String::as_str).collect()
    }

    pub(crate) fn values(&self) -> Vec<String> {
        match self {
            Self::Write { value, .. } | Self::Read { value, .. } | Self::Sense { value, .. } => {
                vec![value.to_string()]
            }
            Self::Send { values, .. } | Self::Receive { values, .. } | Self::Set(values) => {
                values.values().map(Scalar::to_string).collect()
            }
            Self::Poll { .. } | Self::Pulse(_) | Self::Until(_) | Self::Wait(_) => Vec::new(),
        }
    }
}
