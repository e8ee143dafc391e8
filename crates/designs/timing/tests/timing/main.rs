//! Tables from text to figures.

mod reports;
mod resources;
mod spreadsheets;
mod tables;
