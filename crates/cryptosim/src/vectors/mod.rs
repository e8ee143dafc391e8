//! Golden vectors in memory, and verdicts on a core's answers.
//!
//! A [`Request`] describes a core and what it computes. It gives the same [`Vectors`] as
//! `cryptosim vectors`, or an [`Oracle`] for cases of your own. Each [`Vector`] judges an answer.
//!
//! ```
//! use cryptosim::vectors::{Field, Op, Request};
//!
//! let request = Request::new(Op::Modadd).with_bits(64).with_count(100);
//! for vector in request.vectors()? {
//!     let vector = vector?;
//!     let sum = (&vector[Field::A] + &vector[Field::B]) % &vector[Field::Modulus];
//!     assert_eq!(vector.judge(Field::Result, &sum), Ok(()));
//! }
//!
//! let case = [(Field::Modulus, 11u32), (Field::A, 7), (Field::B, 9)];
//! let fault = request.oracle()?.evaluate(case)?.judge(Field::Result, &16u32.into()).unwrap_err();
//! assert_eq!(fault.cause(), Some("plus-n"));
//! # Ok::<(), cryptosim::vectors::Error>(())
//! ```
//!
//! [`Check`] is `cryptosim check`: it compares a results file with a set on disk.

mod check;
mod error;
mod request;
mod vector;

/// The fields of signatures, beside those that [`Field`] lists.
pub mod fields {
    pub use cryptosim_ops::scheme::{
        DIGEST, MESSAGE, MESSAGE_BYTES, NONCE, PUBLIC_KEY, R, S, SEED, SIGNATURE, VALID,
    };
}

pub use cryptosim_ops::scheme::{Hash, Nonce, Padding};
pub use cryptosim_ops::{Field, Op, WordOrder};
pub use cryptosim_text::spelling::Radix;

pub use self::check::{Check, Failure, Verdict};
pub use self::error::Error;
pub use self::request::{Oracle, Request, Vectors};
pub use self::vector::{Fault, Vector};
