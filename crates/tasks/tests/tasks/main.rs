//! The tasks, as a program calls them.

mod calls;
mod operands;
