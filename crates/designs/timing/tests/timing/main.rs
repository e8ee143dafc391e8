//! Tables from text to figures.

mod resources;
mod spreadsheets;
mod tables;
