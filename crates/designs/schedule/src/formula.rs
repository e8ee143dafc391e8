//! Formulas as lines like `t = x * y`.

use std::collections::HashMap;

use cryptosim_text::{FileError, tidy};

/// Enough for any point formula, and few enough to schedule in seconds.
const MOST_OPERATIONS: usize = 256;
const MOST_INPUTS: usize = 2 * MOST_OPERATIONS;

/// What an operation computes. All but `Multiply` run on the adder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// Written `x * y`.
    Multiply,
    /// Written `x + y`.
    Add,
    /// Written `x - y`.
    Subtract,
    /// Written `x / 2`, the only division.
    Halve,
}

/// Where an operand comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// The input of this number, which is in every memory from the start.
    Input(usize),
    /// The result of the earlier operation of this number.
    Result(usize),
}

/// One line of a formula.
#[derive(Clone, Debug)]
pub struct Operation {
    /// The name that it assigns.
    pub name: String,
    /// Its right-hand side, with single spaces.
    pub expression: String,
    /// What it computes.
    pub operator: Operator,
    /// Two values, or one to halve.
    pub operands: Vec<Value>,
}

/// Operations in an order in which each follows those that it needs.
#[derive(Clone, Debug)]
pub struct Formula {
    inputs: Vec<String>,
    operations: Vec<Operation>,
}

impl Formula {
    /// Reads `input a, b` lines and assignments. A name may be assigned again; `#` starts a comment.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let mut formula = Self { inputs: Vec::new(), operations: Vec::new() };
        let mut names = HashMap::new();
        let text = tidy(text);
        for (line, number) in text.lines().zip(1..) {
            let code =
                line.split('#').next().and_then(|code| code.split("//").next()).unwrap_or("");
            for statement in
                code.split(';').map(str::trim).filter(|statement| !statement.is_empty())
            {
                formula
                    .add(statement, &mut names)
                    .map_err(|message| FileError::new(Some(number), message))?;
            }
        }
        if formula.operations.is_empty() {
            return Err(FileError::new(None, "it has no operations; add lines like `t = x * y`"));
        }
        Ok(formula)
    }

    /// The names of the inputs.
    pub fn inputs(&self) -> &[String] {
        &self.inputs
    }

    /// The operations, in the order of their lines.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    fn add(&mut self, statement: &str, names: &mut HashMap<String, Value>) -> Result<(), String> {
        let Some((target, expression)) = statement.split_once('=') else {
            let mut words = statement
                .split(|c: char| c == ',' || c == ':' || c.is_whitespace())
                .filter(|word| !word.is_empty());
            if !words
                .next()
                .is_some_and(|word| ["input", "inputs"].contains(&word.to_lowercase().as_str()))
            {
                return Err("expected `input x, y` or an operation such as `t = x * y`".into());
            }
            for word in words {
                if self.inputs.len() == MOST_INPUTS {
                    return Err(format!("a formula has at most {MOST_INPUTS} inputs"));
                }
                names.insert(name(word)?.to_owned(), Value::Input(self.inputs.len()));
                self.inputs.push(word.to_owned());
            }
            return Ok(());
        };
        if self.operations.len() == MOST_OPERATIONS {
            return Err(format!("a formula has at most {MOST_OPERATIONS} operations; split it"));
        }
        let one_operator =
            || "write one operation on each line: x * y, x + y, x - y or x / 2".to_owned();
        let expression = expression.replace(['·', '×'], "*").replace(['−', '–'], "-");
        let [(at, sign)] = expression.match_indices(['*', '+', '-', '/']).collect::<Vec<_>>()[..]
        else {
            return Err(one_operator());
        };
        let (left, right) = (expression[..at].trim(), expression[at + 1..].trim());
        let (operator, operands) = match sign {
            "*" => (Operator::Multiply, vec![left, right]),
            "+" => (Operator::Add, vec![left, right]),
            "-" => (Operator::Subtract, vec![left, right]),
            _ if right == "2" => (Operator::Halve, vec![left]),
            _ => return Err(one_operator()),
        };
        let value = |word: &str| {
            let undefined = || {
                format!(
                    "{word} is not defined; assign it on an earlier line, or list it after `input`"
                )
            };
            names.get(name(word)?).copied().ok_or_else(undefined)
        };
        let operands = operands.into_iter().map(value).collect::<Result<_, _>>()?;
        let name = name(target.trim())?.to_owned();
        names.insert(name.clone(), Value::Result(self.operations.len()));
        self.operations.push(Operation {
            name,
            expression: format!("{left} {sign} {right}"),
            operator,
            operands,
        });
        Ok(())
    }
}

fn name(word: &str) -> Result<&str, String> {
    let is_plain =
        word.len() <= 64 && word.chars().all(|c| c.is_alphanumeric() || "_'".contains(c));
    if is_plain && word.starts_with(char::is_alphabetic) {
        return Ok(word);
    }
    if word.is_empty() {
        return Err(
            "a name is missing; write -x as a subtraction from an input that is zero".into()
        );
    }
    let shown: String = word.chars().take(64).collect();
    Err(format!(
        "{shown:?} is not a name; use letters, digits and _, and write a small multiple as additions"
    ))
}
