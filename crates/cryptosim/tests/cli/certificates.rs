//! `workload certificates`.

use serde_json::{Value, json};

use crate::shell::{Shell, key_file};

const SMALL: &str = "workload certificates --cores 5 --clients 8 --requests 17";

fn issued(flags: &str) -> (Value, Vec<Vec<u8>>) {
    let shell = Shell::new();
    let report = shell.json(&format!("{SMALL} --out out {flags}"));
    let read = |name: &String| std::fs::read(shell.path("out").join(name)).unwrap();
    (report, shell.list("out").iter().map(read).collect())
}

#[test]
fn scheduled_replicas_issue_the_same_certificates_under_any_timing() {
    let (_, first) = issued("");
    assert_eq!(first.len(), 2 * 17 + 1);
    for flags in [
        "--seed 2",
        "--seed 3 --replicas 5",
        "--scheduler npds",
        "--scheduler npds --seed 2 --no-threshold",
    ] {
        let (report, files) = issued(flags);
        assert!(report["diverged"] == 0 && files == first, "{flags}");
    }
    let (output, _) = Shell::new().expect(1, &format!("{SMALL} --scheduler none --json"));
    let report: Value = serde_json::from_str(&output).unwrap();
    assert!(report["diverged"].as_u64() > Some(3));
    assert!(report["faulty"][0].is_null() && report["outvoted"][0].is_object(), "{report}");
}

#[test]
fn a_faulty_replica_is_masked_named_and_excluded() {
    let (_, clean) = issued("");
    for (replica, fault, flags) in
        [(1, "share", ""), (3, "share", ""), (2, "certificate", ""), (1, "share", "--no-threshold")]
    {
        let (report, files) = issued(&format!("--faulty {replica}:{fault} {flags}"));
        let blame = json!({ "replica": replica, "fault": fault, "times": 1, "excluded": true });
        assert_eq!(report["faulty"], json!([blame]));
        assert!(files == clean);
    }
    let (report, files) = issued("--replicas 5 --faulty 1:certificate,4:share");
    assert!(files == clean && report["faulty"][1]["excluded"] == true, "{report}");
}

#[test]
#[ignore = "needs openssl"]
fn openssl_verifies_the_combined_signatures() {
    let shell = Shell::new();
    shell.text(&format!("{SMALL} --faulty 1 --out out"));
    let verifies = |signature: usize, text: usize| {
        let line = format!(
            "openssl dgst -sha256 -verify out/public.pem -signature out/{signature}.sig out/{text}.txt"
        );
        shell.tool(&line).output().unwrap().status.success()
    };
    assert!((1..=17).all(|serial| verifies(serial, serial)) && !verifies(1, 2));
}

#[test]
fn both_modes_take_the_same_time_on_a_users_key() {
    let shell = Shell::new();
    shell.write("key.pem", key_file("pkcs1.pem"));
    let [step, fast] = ["step", "fast"]
        .map(|mode| shell.json(&format!("{SMALL} --key key.pem --s 256 --mode {mode}")));
    assert_eq!((&step["time_ns"], &step["issued"]), (&fast["time_ns"], &json!(17)));
}

#[test]
fn four_rows_of_figure_7_are_calibrated_and_one_predicted() {
    let rows = Shell::new().json("workload certificates --figure")["rows"].take();
    let within = |status: &str, bound: f64| {
        let is_close =
            |row: &&Value| row["status"] == status && row["error"].as_f64().unwrap().abs() < bound;
        rows.as_array().unwrap().iter().filter(is_close).count()
    };
    assert_eq!(
        [within("calibrated", 0.001), within("calibrated", 0.01), within("predicted", 0.01)],
        [3, 4, 1],
        "{rows:#}"
    );
}

#[test]
fn a_timing_table_reaches_figure_7() {
    let shell = Shell::new();
    let table = shell.text("template --arch engine");
    shell.write("slow.toml", table.replace("t_ck_ns = 11.6", "t_ck_ns = 24.6"));
    let rows = shell.json("workload certificates --figure --timing slow.toml")["rows"].take();
    // At half the clock, each of 15 threads takes 466.7 ms to sign and 21.7 ms on the CPU.
    assert!((rows[0]["ours"].as_f64().unwrap() - 15.0 / 0.4884).abs() < 0.05, "{rows:#}");
    assert_eq!(rows[0]["status"], "predicted");
}

#[test]
fn replication_costs_cpu_time() {
    let shell = Shell::new();
    shell.write("dear.toml", "replication = 3");
    let rate = |flags: &str| {
        let report = shell.json(&format!("workload certificates --costs dear.toml {flags}"));
        report["certificates_per_second"].as_f64().unwrap()
    };
    assert!((rate("--replicas 1") / rate("--no-threshold") - 4.0).abs() < 0.1);
}

#[test]
fn free_hosts_leave_the_engine_as_the_limit() {
    let shell = Shell::new();
    shell.write("free.toml", "host_ms = 0\r\ngroup_ms = 0\r\nnetwork_ms = 0\r\ncombine_ms = 0");
    let report = shell.json("workload certificates --replicas 1 --requests 45 --costs free.toml");
    assert!((report["certificates_per_second"].as_f64().unwrap() - 64.28).abs() < 0.05);
}

#[test]
fn impossible_services_are_refused() {
    let shell = Shell::new();
    shell.write("costs.toml", "\nhost_ms = -1");
    shell.write("public.pem", key_file("public.pem"));
    for (flags, message) in [
        ("--faulty 1,2:certificate --out out", "can mask 1 of them being faulty, not 2"),
        ("--faulty 4", "from 1 to 3"),
        ("--costs costs.toml", "line 2"),
        ("--key public.pem", "private key"),
        ("--bits 512", "give --key"),
        ("--out .", "not empty"),
    ] {
        shell.refuses(&format!("workload certificates {flags}"), message);
    }
}

#[test]
fn the_template_of_costs_is_the_default() {
    let shell = Shell::new();
    shell.write("costs.toml", shell.text("template --costs"));
    assert_eq!(shell.json(&format!("{SMALL} --costs costs.toml")), shell.json(SMALL));
}
