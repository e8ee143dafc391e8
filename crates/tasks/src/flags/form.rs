//! The flags that say how a core holds its numbers.

use clap::builder::{PossibleValue as Word, TypedValueParser};
use cryptosim_ops::form::{Bound, ByteOrder, Compare, Form, Scaled};

use super::choice;

/// How a core's numbers differ from a vector's.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct FormRequest {
    /// Which of the numbers that are congruent to a result are right [default: exact]
    #[arg(long, value_name = "HOW", ignore_case = true, value_parser = compare())]
    pub compare: Option<Compare>,
    /// Take a congruent result only if its size is below this, such as 2N
    #[arg(long, value_name = "BOUND")]
    pub bound: Option<Bound>,
    /// The values that have a factor of R
    #[arg(long, value_name = "VALUES", ignore_case = true, value_parser = scaled())]
    pub montgomery: Option<Scaled>,
    /// Whether the first byte of a string is the most significant or the least [default: big]
    #[arg(long, value_name = "ORDER", ignore_case = true, value_parser = byte_order())]
    pub byte_order: Option<ByteOrder>,
}

impl FormRequest {
    /// It has no coordinates.
    pub fn form(&self) -> Form {
        let Self { compare, bound, montgomery, byte_order } = self.clone();
        Form { compare, bound, montgomery, byte_order, coordinates: None }
    }
}

fn byte_order() -> impl TypedValueParser<Value = ByteOrder> {
    choice([(ByteOrder::Big, Word::new("big")), (ByteOrder::Little, Word::new("little"))])
}

fn compare() -> impl TypedValueParser<Value = Compare> {
    choice([
        (Compare::Exact, Word::new("exact").help("The one from 0 to N - 1")),
        (Compare::Congruent, Word::new("congruent").help("Any, with a sign if its port is signed")),
        (Compare::Signed, Word::new("signed").help("Any, in two's complement")),
        (
            Compare::Centred,
            Word::new("centred")
                .alias("centered")
                .help("The one nearest to 0, in two's complement"),
        ),
    ])
}

fn scaled() -> impl TypedValueParser<Value = Scaled> {
    choice([
        (Scaled::Operands, Word::new("operands").alias("inputs")),
        (Scaled::Results, Word::new("results").alias("outputs")),
        (Scaled::All, Word::new("all").alias("both")),
    ])
}
