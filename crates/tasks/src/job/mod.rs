//! What to compute: given operands, a key file or a seeded key.

mod plan;
mod point;
mod protocol;
mod request;
mod rsa;

pub(crate) use self::plan::Calculation;
pub(crate) use self::point::Multiplication;
pub use self::point::PointRequest;
pub(crate) use self::protocol::Protocol;
pub use self::protocol::SignatureRequest;
pub use self::request::{BlindingRequest, JobRequest, KeyOp, RsaOp};
pub(crate) use self::request::{USUAL_CRT_PROCESSORS, USUAL_SEED, only_for};
