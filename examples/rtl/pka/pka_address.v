// An address of a step: an offset from 0, or from one of its instruction's five.
// A block RAM's output comes late, so the choice and the sum are on two clocks.
module pka_address #(
    parameter ADDRESS_BITS = 9,
    parameter OFFSET_BITS = 3
) (
    input  wire                      clk,
    input  wire [5*ADDRESS_BITS-1:0] bases,
    input  wire [   OFFSET_BITS+2:0] field,
    output wire [  ADDRESS_BITS-1:0] sum
);
  reg [ADDRESS_BITS-1:0] base = 0;
  reg [OFFSET_BITS-1:0] offset = 0;

  always @(posedge clk) begin
    offset <= field[OFFSET_BITS-1:0];
    case (field[OFFSET_BITS+:3])
      3'd0: base <= 0;
      3'd1: base <= bases[0*ADDRESS_BITS+:ADDRESS_BITS];
      3'd2: base <= bases[1*ADDRESS_BITS+:ADDRESS_BITS];
      3'd3: base <= bases[2*ADDRESS_BITS+:ADDRESS_BITS];
      3'd4: base <= bases[3*ADDRESS_BITS+:ADDRESS_BITS];
      default: base <= bases[4*ADDRESS_BITS+:ADDRESS_BITS];
    endcase
  end

  /* verilator lint_off WIDTH */
  assign sum = base + offset;
  /* verilator lint_on WIDTH */
endmodule
