//! Protocols whose exponentiations run on simulated hardware. Nothing here opens a socket.

pub mod certificates;
pub mod srp;

use cryptosim_catalog::system::Error;
