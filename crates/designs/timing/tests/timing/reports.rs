//! Vendors' reports, as they print them. The figures are made up.

use cryptosim_timing::{Estimate, Names, Size, Table, Usage};

const VIVADO: &str = "\
Copyright notice
| Tool Version : Vivado v.2024.1
| Device       : xc7a100tcsg324-1
1. Slice Logic
+-------------------------+------+-------+------------+-----------+-------+
|        Site Type        | Used | Fixed | Prohibited | Available | Util% |
+-------------------------+------+-------+------------+-----------+-------+
| Slice LUTs*             | 1210 |     0 |          0 |     63400 |  1.91 |
|   LUT as Logic          | 1100 |     0 |          0 |     63400 |  1.74 |
| Slice Registers         | 1800 |     0 |          0 |    126800 |  1.42 |
+-------------------------+------+-------+------------+-----------+-------+
| Slice Registers         | 1799 |     0 |          0 |    126800 |  1.42 |
| Block RAM Tile          |  5.5 |     0 |          0 |       135 |  4.07 |
|   RAMB36/FIFO*          |    4 |     0 |          0 |       135 |  2.96 |
|   RAMB18                |    3 |     0 |          0 |       270 |  1.11 |
| DSPs                    |    4 |     0 |          0 |       240 |  1.67 |
";

const VIVADO_HIERARCHY: &str = "\
+-------------+-------------+------------+------------+------+--------+--------+------+--------------+
|   Instance  |    Module   | Total LUTs | Logic LUTs |  FFs | RAMB36 | RAMB18 | URAM | DSP48 Blocks |
+-------------+-------------+------------+------------+------+--------+--------+------+--------------+
| dsp_rsa     |       (top) |       1210 |       1100 | 1800 |      4 |      3 |    0 |            4 |
|   (dsp_rsa) |       (top) |         40 |         40 |   10 |      0 |      0 |    0 |            0 |
|   control   | dsp_control |       1190 |       1080 | 1790 |      4 |      3 |    0 |            4 |
";

const QUARTUS: &str = "\
+--------------------------------------------------------------+
; Fitter Summary                                               ;
; Device                          ; 5CSEMA5F31C6               ;
; Logic utilization (in ALMs)     ; 1,020 / 32,070 ( 3 % )     ;
; Total registers                 ; 1800                       ;
; Total block memory bits         ; 9,000 / 4,065,280 ( < 1 % ) ;
; Total RAM Blocks                ; 6 / 397 ( 2 % )            ;
; Total DSP Blocks                ; 4 / 87 ( 5 % )             ;
";

const QUARTUS_SHORT: &str = "\
Fitter Status : Successful
Logic utilization (in ALMs) : 1,020 / 32,070 ( 3 % )
Total registers : 1800
Total RAM Blocks : 6 / 397 ( 2 % )
Total DSP Blocks : 4 / 87 ( 5 % )
";

const QUARTUS_ENTITIES: &str = "\
; Fitter Resource Utilization by Entity ;
; Compilation Hierarchy Node ; ALMs needed [=A-B+C] ; [A] ALMs used in final placement ; Combinational ALUTs ; Dedicated Logic Registers ; M10Ks ; DSP Blocks ; Full Hierarchy Name ;
+----------------------------+
; |dsp_rsa                   ; 1020.0 (20.5)        ; 1100.0 (21.0)                    ; 1210 (40)           ; 1800 (10)                 ; 6     ; 4          ; |dsp_rsa            ;
;    |dsp_control:control|   ; 999.5 (999.5)        ; 1079.0 (1079.0)                  ; 1170 (1170)         ; 1790 (1790)               ; 6     ; 4          ; |dsp_rsa|dsp_control:control ;
";

fn read(text: &str, word_bits: usize) -> Estimate {
    let table = Table::parse(text, "report.txt", Names { parts: &["dsp"], options: &[] }).unwrap();
    table.estimate(&["dsp"], &[], Size { bits: 2048, word_bits, units: 4, ..Size::default() })
}

#[test]
fn each_form_gives_the_whole_design_once() {
    for (text, area, unit, capacities) in [
        (VIVADO, 1210.0, "LUTs", &[63_400.0, 126_800.0, 240.0, 135.0][..]),
        (VIVADO_HIERARCHY, 1210.0, "LUTs", &[]),
        (QUARTUS, 1020.0, "ALMs", &[32_070.0, 87.0, 397.0]),
        (QUARTUS_SHORT, 1020.0, "ALMs", &[32_070.0, 87.0, 397.0]),
        (QUARTUS_ENTITIES, 1020.0, "ALMs", &[]),
    ] {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let (estimate, usage) = (read(&text, 17), Usage::of(&read(&text, 17)));
            assert_eq!((estimate.area().unwrap().value, estimate.area_unit.as_str()), (area, unit));
            let counts = [usage.resources.ffs, usage.resources.dsps, usage.resources.brams];
            assert_eq!(counts, [1800, 4, 6].map(Some), "{text}");
            assert_eq!(Vec::from_iter(usage.shares.iter().map(|it| it.capacity)), capacities);
        }
    }
    assert_eq!(read(VIVADO, 17).device.unwrap(), "xc7a100tcsg324-1");
    assert_eq!(read(QUARTUS, 17).device.unwrap(), "5CSEMA5F31C6");
}

#[test]
fn lines_above_a_report_say_what_was_built() {
    let text = format!("s = 32\nt_ck_ns = 4.5\n{VIVADO_HIERARCHY}");
    assert_eq!(read(&text, 32).clock().unwrap().1.value, 4.5);
    assert!(read(&text, 64).blocks.is_empty());
    let fault =
        Table::parse(&format!("s = wide\n{VIVADO}"), "it", Names { parts: &[], options: &[] });
    assert!(fault.unwrap_err().to_string().contains("\"wide\" is not a number"));
}
