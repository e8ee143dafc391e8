//! The mathematics on num-bigint, and the ways in which people write it down.
//!
//! No architecture crate uses this one outside its tests, so it is an independent oracle.

pub mod curve;
pub mod key;
pub mod montgomery;
pub mod number;
pub mod prime;
pub mod random;
pub mod root;
pub mod rsa;
pub mod signature;
pub mod x25519;
