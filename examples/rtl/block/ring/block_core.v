// A ring as the steward drives it. The two bits above an address in its largest memory choose the operand.
module block_core #(
    parameter W = 17,
    parameter OFFSET_BITS = 14,
    parameter CORE_BITS = 12
) (
    input  wire                   clk,
    input  wire                   reset,
    input  wire                   write,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire [OFFSET_BITS-1:0] address,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire [          W-1:0] write_data,
    input  wire                   start,
    input  wire [           16:0] exponent_bits,
    output wire                   done,
    output wire [          W-1:0] read_data
);
  /* verilator lint_off PINCONNECTEMPTY */
  dsp_rsa #(.IN_BLOCK(1)) ring (
      .clk, .reset, .write, .write_operand(address[CORE_BITS+:2]), .write_address(16'(address[CORE_BITS-1:0])),
      .write_data, .start, .exponent_bits, .product_valid(), .result_valid(), .result_word(read_data), .done
  );
  /* verilator lint_on PINCONNECTEMPTY */
endmodule
