// The word-serial twin in lock-step with its model. It has the twin's ports, so it drops into any
// test bench, and it stops on the first cycle on which a register differs.
//
//   cargo build --release -p cryptosim-ffi
//   ...and give Verilator crates/ffi/include/cryptosim_pkg.sv, this file, -y examples/rtl/serial
//   and the full path of target/release/libcryptosim_ffi.a.
module serial_scoreboard #(
    parameter K = 1024,
    parameter S = 64,
    parameter E_BITS = K,
    parameter CILARDO = 0
) (
    input  wire         clk,
    input  wire         reset,
    input  wire         write,
    input  wire [  1:0] write_operand,
    input  wire [ 15:0] write_address,
    input  wire [S-1:0] write_data,
    input  wire         start,
    input  wire [ 16:0] exponent_bits,
    output wire         product_valid,
    output wire         result_valid,
    output wire [S-1:0] result_word,
    output wire         done
);
  import cryptosim_pkg::*;

  serial_rsa #(.K(K), .S(S), .E_BITS(E_BITS), .CILARDO(CILARDO)) twin (.*);

  // The datapath. The two lists are in the same order; any register of the model may join them.
  localparam SIGNALS = "z.q,z.carry,p.q,p.carry,z.left,z.right,z.sum,p.left,p.right,p.sum";
  localparam BITS = 4 + 6 * S;
  `define REGISTERS { \
    twin.z.q, twin.z.carry, twin.p.q, twin.p.carry, \
    twin.z.left, twin.z.right, twin.z.sum, twin.p.left, twin.p.right, twin.p.sum}

  import "DPI-C" function int cryptosim_compare(input chandle model, input bit [BITS-1:0] values);

  chandle model;
  number_t operands[4];  // N, X, R^2 mod N, E
  bit running = 0;

  initial begin
    operands = '{default: 0};
    cryptosim_require(cryptosim_create($sformatf(
        "--arch serial --bits %0d --s %0d --variant %0s", K, S, CILARDO != 0 ? "cilardo" : "saggese"), model));
  end

  // On an edge the registers still hold the cycle that it ends, which is the one the model is on.
  /* verilator lint_off BLKSEQ */
  always @(posedge clk) begin
    if (running) cryptosim_require(cryptosim_compare(model, `REGISTERS));
    if (write) operands[write_operand][write_address*S+:S] = write_data;
    if (start && !reset) begin
      cryptosim_require(cryptosim_load(model, operands[0], operands[3], operands[1], CRYPTOSIM_WORDS, int'(exponent_bits)));
      cryptosim_require(cryptosim_watch(model, SIGNALS, BITS));
    end
    running = !reset && (start || running && !done);
  end
  /* verilator lint_on BLKSEQ */

  final begin
    if (running) cryptosim_require(cryptosim_compare(model, `REGISTERS));
    cryptosim_free(model);
  end
  `undef REGISTERS
endmodule
