// A signature engine as the steward drives it. The bit above an address is the sign of the word that is written.
module block_core #(
    parameter W = 68,
    parameter OFFSET_BITS = 14,
    parameter CORE_BITS = 9
) (
    input  wire                   clk,
    input  wire                   reset,
    input  wire                   write,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire [OFFSET_BITS-1:0] address,
    input  wire [           16:0] exponent_bits,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire [          W-1:0] write_data,
    input  wire                   start,
    output wire                   done,
    output wire [          W-1:0] read_data
);
  pka_engine #(.IN_BLOCK(1)) engine (
      .clk, .reset, .write, .address(address[CORE_BITS-1:0]), .write_data({address[CORE_BITS], write_data}),
      .start, .done, .read_data
  );
endmodule
