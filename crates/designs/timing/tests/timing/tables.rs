//! Published and typed tables, and the figures between their rows.

use cryptosim_timing::{Basis, Estimate, Names, Size, Table};

fn saggese(bits: usize, word_bits: usize) -> Estimate {
    Table::published(cryptosim_data::SAGGESE_TIMING).estimate(
        &["serial"],
        &[],
        Size { bits, word_bits, units: 1, ..Size::default() },
    )
}

fn user(text: &str, bits: usize, word_bits: usize) -> Estimate {
    Table::parse(
        text,
        "mine.toml",
        Names { parts: &["serial", "carry-save", "systolic"], options: &[] },
    )
    .unwrap()
    .estimate(&["serial"], &[], Size { bits, word_bits, units: 1, ..Size::default() })
}

#[track_caller]
fn assert_clock(estimate: &Estimate, period: f64, basis: Basis) {
    let (_, clock) = estimate.clock().unwrap();
    assert!((clock.value - period).abs() < 1e-9, "{clock:?}");
    assert_eq!(clock.basis, basis);
}

#[test]
fn a_size_in_the_table_is_published_with_its_source() {
    let estimate = saggese(1024, 64);
    assert_clock(&estimate, 11.6, Basis::Published);
    assert_eq!(estimate.clock().unwrap().1.source, "Saggese et al., Table 2");
    let area = estimate.area().unwrap();
    assert_eq!((area.value, area.source.as_str()), (1188.0, "Saggese et al., Table 6"));
}

#[test]
fn the_blocks_of_table_6_add_up_to_table_7() {
    let table = Table::published(cryptosim_data::SAGGESE_TIMING);
    for (word_bits, slices) in [(32, 1327.0), (64, 1550.0), (128, 2315.0), (256, 3499.0)] {
        let estimate = table.estimate(
            &["serial", "accelerator"],
            &[],
            Size { bits: 1024, word_bits, units: 1, ..Size::default() },
        );
        assert_eq!(estimate.area().unwrap().value, slices);
        assert_eq!(estimate.clock().unwrap().0, "RSA processor");
    }
}

#[test]
fn other_sizes_follow_the_nearest_line_and_say_so() {
    assert_clock(&saggese(1024, 96), 15.1, Basis::Interpolated);
    assert_clock(&saggese(1024, 16), 7.31, Basis::Extrapolated);
    assert_clock(&saggese(1024, 512), 55.5, Basis::Extrapolated);
    assert_clock(&saggese(2048, 64), 11.6, Basis::Extrapolated);
}

#[test]
fn only_storage_grows_with_the_modulus() {
    // The line through S = 32 and 64 leaves 802 slices at S = 0.
    let area = saggese(2048, 64).area().unwrap();
    assert_eq!((area.value, area.basis), (1188.0 + 802.0, Basis::Extrapolated));
}

#[test]
fn the_slowest_block_of_a_users_table_sets_the_clock() {
    let text = r#"
        area_unit = "LUTs"
        block = [
            { name = "adder", s = 32, t_ck_ns = 2, area = 40 },
            { name = "Adder", s = 128, t_ck_ns = 8, area = 160 },
            { name = "memory", bits = 512, t_ck_ns = 3, area = 100 },
            { name = "memory", bits = 2048, t_ck_ns = 3, area = 400 },
        ]"#;
    assert_eq!(user(text, 512, 32).clock().unwrap().0, "memory");
    assert_clock(&user(text, 512, 32), 3.0, Basis::User);
    assert_eq!(user(text, 1024, 64).clock().unwrap().0, "adder");
    assert_eq!(user(text, 1024, 64).area().unwrap().value, 280.0);
}

#[test]
fn a_falling_line_never_gives_a_negative_period() {
    let text = "block = [{ name = 'a', s = 8, t_ck_ns = 9 }, { name = 'a', s = 16, t_ck_ns = 5 }]";
    assert_clock(&user(text, 64, 1024), 5.0, Basis::Extrapolated);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text = "[[block]]\nname = 'core'\nt_ck_ns = 4.5\n";
    for saved in [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")] {
        assert_eq!(user(&saved, 64, 64), user(text, 64, 64));
    }
}

#[test]
fn a_faulty_table_is_refused_with_its_line() {
    let row = "[[block]]\nname = 'a'\n";
    for (text, message) in [
        (String::new(), "no blocks"),
        ("format = 2\nnew_key = 1".into(), "format 2"),
        (format!("{row}tck = 1"), "line 3: unknown field `tck`"),
        (row.into(), "line 1: block \"a\" needs t_ck_ns"),
        (format!("{row}t_ck_ns = nan"), "from 0.001"),
        (format!("{row}t_ck_ns = 0"), "from 0.001"),
        (format!("{row}area = 5"), "area_unit"),
        (format!("{row}t_ck_ns = 1\narch = 'cereal'"), "unknown arch"),
        (format!("{row}t_ck_ns = 1\n{row}t_ck_ns = 2"), "line 4: block \"a\" is given twice"),
        (format!("{row}t_ck_ns = 1\n{row}t_ck_ns = 2\ns = 8"), "in some rows only"),
    ] {
        let error = Table::parse(
            &text,
            "mine.toml",
            Names { parts: &["serial", "carry-save", "systolic"], options: &[] },
        )
        .unwrap_err()
        .to_string();
        assert!(error.contains(message), "{error}");
    }
}
