// The sum of up to four signed parts, each 17 bits above the one before: carry chains, two deep.
// A chain leaves out the low bits that it cannot change.
module pka_tree #(
    parameter PARTS = 4,
    parameter BITS = 36
) (
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire signed [BITS-1:0] part0, part1, part2, part3,
    /* verilator lint_on UNUSEDSIGNAL */
    output wire [BITS+17*PARTS-18:0] sum
);
  /* verilator lint_off WIDTH */
  generate
    if (PARTS == 1) begin : one
      assign sum = part0;
    end else begin : several
      wire signed [BITS-1:0] first_upper = part1 + $signed(part0[BITS-1:17]);
      if (PARTS == 2) begin : two
        assign sum = {first_upper, part0[16:0]};
      end else begin : more
        wire signed [BITS+17*PARTS-52:0] second;
        if (PARTS == 3) begin : three
          assign second = part2;
        end else begin : four
          wire signed [BITS-1:0] second_upper = part3 + $signed(part2[BITS-1:17]);
          assign second = {second_upper, part2[16:0]};
        end
        wire signed [BITS+17*PARTS-52:0] upper = second + $signed(first_upper[BITS-1:17]);
        assign sum = {upper, first_upper[16:0], part0[16:0]};
      end
    end
  endgenerate
  /* verilator lint_on WIDTH */
endmodule
