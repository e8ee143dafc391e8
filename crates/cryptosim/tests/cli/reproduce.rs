//! `reproduce` and `report`.

use serde_json::Value;

use crate::shell::{Shell, assert_contains, manual};

#[test]
fn the_ledger_has_no_mismatch_and_explains_every_difference() {
    let report = Shell::new().json("reproduce");
    let rows = report["rows"].as_array().unwrap();
    assert!(rows.iter().filter(|row| row["mode"].is_string()).count() >= 70);
    for row in rows {
        assert_eq!(row["reason"].is_null(), row["status"] == "exact", "{row}");
        assert!(row["unit"] != "cycles" || row["mode"] == "step", "{row}");
        assert!(
            row["ours"].is_number() && row["tolerance_percent"].as_f64() <= Some(10.0),
            "{row}"
        );
        assert_eq!(row["derived"], row["source"].as_str().unwrap().starts_with("Derived by us"));
    }
    let (page, readme) = (manual("reproduce.md"), manual("../README.md").replace("\n", " "));
    let count = |status: &str| rows.iter().filter(|row| row["status"] == status).count();
    for status in
        ["exact", "rounding", "calibrated", "estimate", "unexplained", "better", "erratum", "input"]
    {
        assert_contains(&page, &format!("| `{status}` | {} |", count(status)));
    }
    assert_contains(&readme, &format!("compute {} figures", rows.len() - count("input")));
    assert_contains(&readme, &format!("{} stay unexplained", count("unexplained")));

    let section = page.split_once("## Not modelled").unwrap().1;
    let listed = section.lines().filter_map(|line| line.strip_prefix("- "));
    let missing =
        report["not_modelled"].as_array().unwrap().iter().map(|it| it["what"].as_str().unwrap());
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(missing));
    let claims = report["claims"].as_array().unwrap();
    let is_ladder = |it: &&Value| it["source"] == "section 2.3" && it["unit"] == "%";
    let ladder = claims.iter().find(is_ladder).unwrap();
    assert!(ladder["ours"].as_f64() >= Some(100.0 * 155.0 / 161.0), "{ladder}");
    for (verdict, holds) in [
        ("| Holds |", Value::from(true)),
        ("| Fails |", false.into()),
        ("| Not refuted |", Value::Null),
    ] {
        assert_eq!(
            page.matches(verdict).count(),
            claims.iter().filter(|it| it["holds"] == holds).count()
        );
    }
}

#[test]
fn the_text_opens_with_its_summary_and_fits_a_terminal() {
    for paper in ["groen", "saggese", "otbn"] {
        let text = Shell::new().text(&format!("reproduce {paper}"));
        assert_contains(text.lines().next().unwrap(), " figures ");
        assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    }
}

#[test]
fn a_changed_table_gives_a_mismatch() {
    let shell = Shell::new();
    let table = shell.text("template --arch accelerator");
    shell.write("same.toml", &table);
    assert_contains(
        &shell.text("reproduce saggese --timing same.toml --format markdown"),
        "| Table 1 | N_Enc, S = 64 | 87510 | 87510 | 0 |",
    );
    shell.write("slower.toml", table.replace("t_ck_ns = 11.6", "t_ck_ns = 11.9"));
    let (output, _) = shell.expect(1, "reproduce accelerator --timing slower.toml --json");
    let rows = serde_json::from_str::<Value>(&output).unwrap()["rows"].take();
    let wrong = rows.as_array().unwrap().iter().filter(|row| row["status"] == "mismatch");
    let wrong: Vec<_> =
        wrong.map(|row| row["figure"].as_str().unwrap().replace(", S = 64", "")).collect();
    assert_eq!(wrong, ["T_CK of RSA processor", "T_F", "T_S", "T_Enc", "T_Dec"]);
    shell.refuses("reproduce euclid", "saggese, cilardo");
}

#[test]
fn names_from_a_table_stay_text_in_csv() {
    let shell = Shell::new();
    shell.write("mine.toml", "device = '=1+<script>'\nsource = '@evil'\narea_unit = 'LUTs'\n[[block]]\nname = 'a'\nt_ck_ns = 2\narea = 5");
    assert_contains(
        &shell.text("explore --timing mine.toml --format csv"),
        ",'@evil,'=1+<script>,",
    );
}
