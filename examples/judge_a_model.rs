//! Judges a model of a Montgomery multiplier by golden vectors, then by a case of its own.
//!
//! The model compares with `>` where `>=` is due. Random operands would never show that.
//!
//! Run it with `cargo run --example judge_a_model`.
#![allow(clippy::print_stdout)]

use cryptosim::BigUint;
use cryptosim::vectors::{Error, Field, Op, Request, Vector};

const BITS: usize = 128;

/// a·b·2^−BITS mod N, one bit of `a` at a time.
fn model(vector: &Vector) -> BigUint {
    let (a, b, n) = (&vector[Field::A], &vector[Field::B], &vector[Field::Modulus]);
    let mut sum = BigUint::ZERO;
    for bit in 0..BITS as u64 {
        if a.bit(bit) {
            sum += b;
        }
        if sum.bit(0) {
            sum += n;
        }
        sum >>= 1;
    }
    if sum > *n { sum - n } else { sum }
}

fn main() -> Result<(), Error> {
    let request = Request::new(Op::Montmul).with_bits(BITS).with_exclude("operand-unreduced");
    for vector in request.vectors()? {
        let vector = vector?;
        if let Err(fault) = vector.judge(Field::Result, &model(&vector)) {
            let tags: Vec<&str> = vector.tags().collect();
            println!("vector {} ({})\n  {fault}", vector[Field::Index], tags.join(" "));
        }
    }

    // The tags say that the product equals N before its subtraction. So does that of 3·3 mod 9.
    let case = [(Field::Modulus, 9u32), (Field::A, 3), (Field::B, 3)];
    let vector = request.oracle()?.evaluate(case)?;
    if let Err(fault) = vector.judge(Field::Result, &model(&vector)) {
        println!("3·3 mod 9\n  {fault}");
    }
    Ok(())
}
