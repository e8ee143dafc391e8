// An address of a step: an offset from 0, or from one of its instruction's five.
// A block RAM's output comes late in the clock, so the field waits in a register before it chooses.
module pka_address #(
    parameter ADDRESS_BITS = 9,
    parameter OFFSET_BITS = 3
) (
    input  wire                      clk,
    input  wire [   OFFSET_BITS+2:0] new_field,
    input  wire [5*ADDRESS_BITS-1:0] bases,      // a clock after the field
    output wire [  ADDRESS_BITS-1:0] sum
);
  reg [OFFSET_BITS+2:0] field = 0;
  always @(posedge clk) field <= new_field;

  wire [2:0] choice = field[OFFSET_BITS+:3];
  wire [ADDRESS_BITS-1:0] first, second, third, fourth, destination;
  assign {destination, fourth, third, second, first} = bases;
  wire [ADDRESS_BITS-1:0] base =
      choice[2] ? (choice[0] ? destination : fourth) :
      choice[1] ? (choice[0] ? third : second) : first & {ADDRESS_BITS{choice[0]}};

  /* verilator lint_off WIDTH */
  assign sum = base + field[OFFSET_BITS-1:0];
  /* verilator lint_on WIDTH */
endmodule
