//! What to compute: given operands, a key file or a seeded key.

mod plan;
mod point;
mod request;
mod rsa;

pub(crate) use self::plan::Calculation;
pub(crate) use self::point::Multiplication;
pub use self::point::PointRequest;
pub(crate) use self::request::only_for;
pub use self::request::{JobRequest, RsaOp, USUAL_CRT_PROCESSORS, USUAL_SEED};
