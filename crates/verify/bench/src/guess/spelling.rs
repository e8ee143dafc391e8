//! A port's name without what designers put around it.

use super::names;

/// They say which way a port goes, which the simulator has told us already.
const DIRECTIONS: [&str; 13] = [
    "i", "o", "in", "out", "io", "input", "output", "pi", "po", "istream", "ostream", "enq", "deq",
];

const FILLERS: [&str; 25] = [
    "data", "tdata", "dat", "op", "operand", "val", "value", "bits", "reg", "sig", "axis", "axi",
    "wb", "wbs", "core", "num", "payload", "fragment", "cmd", "req", "rsp", "resp", "recv", "send",
    "stream",
];

/// The words of `name`, parted at dots, underscores and humps, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some('_'));
        spaced.push(letter.to_ascii_lowercase());
    }
    spaced.split(['_', '.']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// `words` without the `unwanted` ones, unless that leaves only the last.
fn without(words: &[String], unwanted: &[&str]) -> Vec<String> {
    let kept: Vec<_> =
        words.iter().filter(|it| !unwanted.contains(&it.as_str())).cloned().collect();
    if kept.is_empty() { words.last().cloned().into_iter().collect() } else { kept }
}

/// The name of `pin` without that of the struct or the interface that it is a member of.
pub(crate) fn own_name(pin: &str) -> &str {
    pin.rsplit('.').next().unwrap_or(pin)
}

/// `name` in one word, without its direction.
pub(crate) fn plain(name: &str) -> String {
    without(&words(name), &DIRECTIONS).concat()
}

/// What `pin` may stand for, as the tables of names spell it. `o_data_valid` gives `datavalid` and
/// `valid`, and `inexp` gives `exp` too. A member may go by its own name.
pub(super) fn keys(pin: &str) -> Vec<String> {
    let own = pin.contains('.').then(|| keys_of_whole(own_name(pin)));
    [keys_of_whole(pin), own.unwrap_or_default()].concat()
}

/// Whether `pin` may stand for one of `names`.
pub(super) fn is_listed(pin: &str, names: &str) -> bool {
    keys(pin).iter().any(|key| names.split_whitespace().any(|name| name == key))
}

/// If the last words of `name` are one of `endings`, those before them.
pub(super) fn stem_before(name: &str, endings: &str) -> Option<String> {
    let words = without(&words(name), &DIRECTIONS);
    let is_ending =
        |&place: &usize| endings.split_whitespace().any(|it| it == words[place..].concat());
    (0..words.len()).find(is_ending).map(|place| words[..place].join("_"))
}

/// Whether `name` fits `pattern`, in which a `*` stands for any text. Letter case does not count.
pub(super) fn fits(name: &str, pattern: &str) -> bool {
    let escaped = Vec::from_iter(pattern.split('*').map(glob::Pattern::escape)).join("*");
    let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
    glob::Pattern::new(&escaped).is_ok_and(|it| it.matches_with(name, options))
}

fn keys_of_whole(name: &str) -> Vec<String> {
    let plain = without(&words(name), &DIRECTIONS);
    // In `m_axis_tdata`, the m is no modulus.
    let is_side = plain.get(1).is_some_and(|word| word.starts_with("axi"));
    let bare = without(&plain[usize::from(is_side)..], &FILLERS).concat();
    let cut = ["in", "out", "op"].map(|mark| bare.strip_prefix(mark).or(bare.strip_suffix(mark)));
    let cut: Vec<String> = cut.into_iter().flatten().map(str::to_owned).collect();
    [vec![plain.concat(), bare], cut].concat()
}

/// If a word of `name` is one of `marks`, as in `mul_done` or `start_n`, whether it is active high.
pub(super) fn marked_level(name: &str, marks: &str) -> Option<bool> {
    let words = without(&words(name), &DIRECTIONS);
    let place = words.iter().position(|word| marks.split(' ').any(|mark| mark == word))?;
    Some(words.get(place + 1).is_none_or(|word| !["n", "ni", "no", "b"].contains(&word.as_str())))
}

/// If `name` is that of an error, whether it is active high.
pub(super) fn error_level(name: &str) -> Option<bool> {
    let is_denied = marked_level(name, "no not ok free").is_some();
    marked_level(name, names::ERROR_MARKS).filter(|_| !is_denied)
}

pub(super) fn is_clock(name: &str) -> bool {
    let words = without(&words(name), &DIRECTIONS);
    let is_clock = |word: &String| word == "ck" || word.ends_with("clk") || word.ends_with("clock");
    words.iter().any(is_clock) && marked_level(name, names::STEERING_MARKS).is_none()
}

/// Whether `name` is that of the enable of a function, as `add_en` is, and not of a clock or a test.
pub(super) fn is_own_enable(name: &str) -> bool {
    let is_own =
        |stem: String| !is_clock(&stem) && marked_level(&stem, names::STEERING_MARKS).is_none();
    stem_before(name, "en ena enable").is_some_and(is_own)
}

pub(super) fn is_random(name: &str) -> bool {
    words(name).iter().any(|word| {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
        names::RANDOM_MARKS.split(' ').any(|mark| mark == word)
    })
}

/// If `name` is a reset's, whether it is active high.
pub(super) fn reset_level(name: &str) -> Option<bool> {
    let whole = without(&words(name), &DIRECTIONS).join("_");
    if whole.replace('_', "").ends_with("pwrgood") || whole == "por_n" {
        return Some(false);
    }
    let (before, after) = whole.split_once("reset").or(whole.split_once("rst"))?;
    let prefix = before.rsplit('_').find(|word| !word.is_empty()).unwrap_or("");
    // `first` and `burst` are no resets.
    let is_word = before.ends_with('_') || ["", "a", "s", "p", "h", "n", "sys"].contains(&prefix);
    let is_low = |word: &str| ["n", "ni", "b", "l", "x", "neg", "bar", "low"].contains(&word);
    is_word.then(|| prefix != "n" && !after.split('_').any(is_low))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resets_polarity_comes_from_its_name() {
        for name in ["rst_ni", "rstn", "nRst", "S_AXI_ARESETN", "rstb", "i_reset_n", "n_reset"] {
            assert_eq!(reset_level(name), Some(false), "{name}");
        }
        for name in ["rst", "rst_i", "reset_in", "wb_rst_i", "i_arst", "Reset"] {
            assert_eq!(reset_level(name), Some(true), "{name}");
        }
        assert_eq!(["first", "burst_n", "start"].map(reset_level), [None; 3]);
    }

    #[test]
    fn names_lose_their_decoration() {
        for (name, key) in [
            ("a_i", "a"),
            ("i_nPrime", "nprime"),
            ("inExp", "exp"),
            ("inmod", "mod"),
            ("op_b", "b"),
            ("s_axis_a_tdata", "a"),
            ("o_out", "out"),
            ("data_valid_o", "valid"),
            ("io_input_payload_op1", "1"),
            ("io_in_bits", "bits"),
            ("io_req_bits_a", "a"),
            ("istream_val", "val"),
            ("i_mul.rdy", "rdy"),
            ("b.tdata", "b"),
        ] {
            assert!(keys(name).iter().any(|it| it == key), "{name}: {:?}", keys(name));
        }
        assert!(is_clock("s_axi_aclk") && is_clock("clk_i") && !is_clock("clk_en"));
        assert_eq!(
            ["add_en_i", "clk_en", "scan_en", "en_x"].map(is_own_enable),
            [true, false, false, false]
        );
        assert!(fits("KV_resp[1].data", "kv_*[1]*") && !fits("a_kv_b", "kv_*"));
    }
}
