//! The certificate service.

use std::collections::BTreeSet;
use std::fs;

use cryptosim_catalog::Mode;
use cryptosim_tasks::system::SystemRequest;
use cryptosim_tasks::workload::certificates::{
    Faulty, Forgery, Report, Request, Scheduler, execute,
};
use cryptosim_tasks::workload::figure;
use tempfile::TempDir;

use crate::requests::{stored, written};

fn small() -> Request {
    let system = SystemRequest { cores: Some(5), ..Default::default() };
    Request { system, clients: Some(8), requests: Some(17), ..Request::default() }
}

/// With the name and the bytes of each file.
fn issued(request: Request) -> (Report, BTreeSet<(String, Vec<u8>)>) {
    let folder = TempDir::new().unwrap();
    let report = execute(&Request { out: Some(folder.path().into()), ..request }, &mut ()).unwrap();
    let read =
        |it: fs::DirEntry| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap());
    (report, fs::read_dir(&folder).unwrap().map(Result::unwrap).map(read).collect())
}

fn throughput(costs: &str, request: Request) -> f64 {
    let folder = TempDir::new().unwrap();
    let costs = Some(written(&folder, "costs.toml", costs));
    execute(&Request { costs, ..request }, &mut ()).unwrap().certificates_per_second
}

#[test]
fn scheduled_replicas_issue_the_same_certificates_under_any_timing() {
    let (_, first) = issued(small());
    assert_eq!(first.len(), 2 * 17 + 1);
    let scheduler = Some(Scheduler::Npds);
    for request in [
        Request { seed: Some(2), ..small() },
        Request { seed: Some(3), replicas: Some(5), ..small() },
        Request { scheduler, ..small() },
        Request { scheduler, seed: Some(2), no_threshold: true, ..small() },
    ] {
        let (report, files) = issued(request);
        assert!(report.diverged == 0 && files == first, "{report:?}");
    }
}

#[test]
fn a_faulty_replica_is_masked_named_and_excluded() {
    let (_, clean) = issued(small());
    for (replica, fault, name, no_threshold) in [
        (0, Forgery::Share, "share", false),
        (2, Forgery::Share, "share", false),
        (1, Forgery::Certificate, "certificate", false),
        (0, Forgery::Share, "share", true),
    ] {
        let faulty = vec![vec![Faulty { replica, fault }]];
        let (report, files) = issued(Request { faulty, no_threshold, ..small() });
        let blamed = report.faulty.iter().map(|it| (it.replica, it.fault, it.times, it.excluded));
        assert_eq!(Vec::from_iter(blamed), [(replica + 1, name, 1, true)]);
        assert!(files == clean);
    }
    let faulty = [(0, Forgery::Certificate), (3, Forgery::Share)];
    let faulty = faulty.map(|(replica, fault)| vec![Faulty { replica, fault }]).into();
    let (report, files) = issued(Request { faulty, replicas: Some(5), ..small() });
    assert!(files == clean && report.faulty[1].excluded, "{report:?}");
}

#[test]
fn both_modes_take_the_same_time_on_a_users_key() {
    let request = Request { key: Some(stored("keys/pkcs1.pem")), s: Some(256), ..small() };
    let [step, fast] = [Mode::Step, Mode::Fast]
        .map(|mode| issued(Request { mode: Some(mode), ..request.clone() }).0);
    assert_eq!((step.time_ns, step.issued), (fast.time_ns, 17));
}

#[test]
fn four_rows_of_figure_7_are_calibrated_and_one_predicted() {
    let rows = figure::execute(&Request::default(), &mut ()).unwrap().rows;
    let within = |status: &str, bound: f64| {
        rows.iter().filter(|row| row.status == status && row.error.abs() < bound).count()
    };
    assert_eq!(
        [within("calibrated", 0.001), within("calibrated", 0.01), within("predicted", 0.01)],
        [3, 4, 1],
        "{rows:#?}"
    );
}

#[test]
fn replication_costs_cpu_time() {
    let alone = Request { replicas: Some(1), ..Request::default() };
    let replicated = Request { no_threshold: true, ..Request::default() };
    let [alone, replicated] = [alone, replicated].map(|it| throughput("replication = 3", it));
    assert!((alone / replicated - 4.0).abs() < 0.1);
}

#[test]
fn free_hosts_leave_the_engine_as_the_limit() {
    let free = "host_ms = 0\r\ngroup_ms = 0\r\nnetwork_ms = 0\r\ncombine_ms = 0";
    let request = Request { replicas: Some(1), requests: Some(45), ..Request::default() };
    assert!((throughput(free, request) - 64.28).abs() < 0.05);
}
