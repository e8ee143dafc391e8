//! Names and separators that would make a file unusable to its reader.

use cryptosim_ops::Field;
use cryptosim_text::{refuse, require};

use super::options::{Column, Format, Layout};
use crate::Error;

/// The keywords of C23 and C++20, and what GCC and Clang define unasked.
const C_WORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char16_t char32_t char8_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else \
    enum explicit export extern false float for friend goto if inline int linux long mutable \
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof typeof_unqual union unix unsigned using virtual void volatile wchar_t while xor xor_eq";

/// The header's own macros, and the types of its members, which C++ does not let a member hide.
const C_HEADER_NAMES: &str = "CRYPTOSIM_VECTORS_H CRYPTOSIM_VECTOR_COUNT CRYPTOSIM_WORD_BITS \
    uint8_t uint16_t uint32_t uint64_t";

/// The reserved words of VHDL-2008, and the elements' type, which an element would hide.
const VHDL_WORDS: &str = "abs access after alias all and architecture array assert assume \
    assume_guarantee attribute begin block body buffer bus case component configuration constant \
    context cover default disconnect downto else elsif end entity exit fairness file for force \
    function generate generic group guarded if impure in inertial inherit inout is label library \
    linkage literal loop map mod nand new next nor not null of on open or others out package \
    parameter port postponed procedure process property protected pure range record register \
    reject release rem report restrict restrict_guarantee return rol ror select sequence severity \
    shared signal sla sll sra srl strong subtype then to transport type unaffected units until \
    use variable vmode vprop vunit wait when while with xnor xor std_logic_vector";

impl Layout {
    /// Refuses a layout whose file would not compile, or not split into its cells.
    ///
    /// This is for new layouts only: one from a stored manifest is written as it always was.
    pub fn check_readable(&self) -> Result<(), Error> {
        for Column { name, .. } in &self.fields {
            if let Some(fault) = name_fault(self.format, name) {
                let cause = format!("‹format› {} cannot have a field named {name}", self.format);
                return Err(refuse!(Unusable, "fields", "{cause}: {fault}; rename it").into());
            }
        }
        let separator = self.separator.as_str();
        require!(
            self.format != Format::Csv || !self.splits_cells(),
            Inapplicable,
            "separator",
            "the separator {separator:?} would split a cell or a row of the CSV file; choose another, such as ; or a tab"
        );
        Ok(())
    }

    /// Tags are words with hyphens, and a space stands between two of them.
    fn splits_cells(&self) -> bool {
        let separator = self.separator.as_str();
        separator.contains(['\n', '"'])
            || self.fields.iter().any(|column| {
                column.name.contains(separator)
                    || column.field == Field::Tags && [" ", "-"].contains(&separator)
            })
    }
}

fn name_fault(format: Format, name: &str) -> Option<&'static str> {
    let is_among = |words: &str, name: &str| words.split(' ').any(|word| word == name);
    match format {
        Format::C if is_among(C_WORDS, name) => Some("C or C++ reserves that word"),
        Format::C => (is_among(C_HEADER_NAMES, name) || is_limit_macro(name))
            .then_some("the header or <stdint.h> uses that name"),
        Format::Vhdl if name.ends_with('_') || name.contains("__") => {
            Some("VHDL allows _ only between two letters or digits")
        }
        Format::Vhdl => is_among(VHDL_WORDS, &name.to_ascii_lowercase())
            .then_some("VHDL reserves that word, in any letter case"),
        // Every Verilog name has a prefix, so that even `module` is safe.
        Format::Verilog => None,
        Format::Readmemh
        | Format::Readmemb
        | Format::Lines
        | Format::Csv
        | Format::Nist
        | Format::Rsp
        | Format::Acvp => None,
    }
}

/// `SIZE_MAX`, `UINT_FAST8_WIDTH` and their like.
fn is_limit_macro(name: &str) -> bool {
    name.rsplit_once('_').is_some_and(|(of, limit)| {
        let is_sized = of.strip_prefix('U').unwrap_or(of).strip_prefix("INT").is_some_and(|rest| {
            let bits = rest.trim_start_matches("_FAST").trim_start_matches("_LEAST");
            ["8", "16", "32", "64", "PTR", "MAX"].contains(&bits)
        });
        ["MIN", "MAX", "WIDTH"].contains(&limit)
            && (is_sized || ["SIZE", "PTRDIFF", "SIG_ATOMIC", "WCHAR", "WINT"].contains(&of))
    })
}
