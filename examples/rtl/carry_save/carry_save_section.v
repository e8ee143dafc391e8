// The Z or the P section of all K+4 bit slices: registers A, S, C and V, and the dual-mode adders.
// C has twice the weight of S, so the partial product is S/2 + C.
module carry_save_section #(
    parameter SLICES = 1028,
    parameter INDEX_BITS = 11
) (
    input  wire                  clk,
    input  wire                  host_write,   // shifts a bit into A
    input  wire                  host_data,
    input  wire                  load,         // A <- S
    input  wire                  load_one,     // A <- 1
    input  wire                  clear,
    // Carry-save mode: every slice at once.
    input  wire                  iterate,
    input  wire [    SLICES-1:0] n,
    input  wire [    SLICES-1:0] four_b,
    input  wire [    SLICES-1:0] four_b_plus_n,
    // Carry-propagate mode: slice `index` adds its bits of S/2 and C to the carry from below.
    input  wire                  propagate,
    input  wire [INDEX_BITS-1:0] index,
    // The slice below that one is free again, and holds the carry of 4B + N.
    input  wire                  follow,
`ifdef SYNTHESIS
    input  wire [    SLICES-1:0] follow_carry,  // each slice's own
`else
    input  wire                  follow_carry,
`endif
    output reg  [    SLICES-1:0] s,
    output reg  [    SLICES-1:0] c,
    output wire                  sum_bit
);
  reg [SLICES-1:0] a;
  reg [SLICES-1:0] v;

  // Bit 0 of the next partial product, a clock before the adders produce it.
  wire q = s[2] ^ c[1] ^ (s[1] | c[0]) ^ ((s[1] ^ c[0]) & n[1]);

  always @(posedge clk)
    if (iterate) begin
      if (a[0]) v <= q ? four_b_plus_n : four_b;
      else v <= q ? n : 0;
    end else if (clear) v <= 0;

`ifdef SYNTHESIS
  // Each slice has its own adder, whose third input is V or the carry from below.
  wire [SLICES-1:0] third = iterate ? v : c << 1;
  wire [SLICES-1:0] sums = s >> 1 ^ c ^ third, carries = s >> 1 & (c | third) | c & third;
  assign sum_bit = sums[index];

  integer slice;
  always @(posedge clk)
    for (slice = 0; slice < SLICES; slice = slice + 1)
      if (clear) {s[slice], c[slice]} <= 0;
      else if (iterate || propagate && index == slice[INDEX_BITS-1:0]) begin
        s[slice] <= sums[slice];
        c[slice] <= carries[slice];
      end else if (follow && index == INDEX_BITS'(slice + 1)) c[slice] <= follow_carry[slice];
`else
  // The same for a simulator, which is far quicker at one bit of a vector than at all slices.
  wire [INDEX_BITS-1:0] below = index - 1'b1;
  wire [2:0] addends = {index != INDEX_BITS'(SLICES - 1) && s[index+1'b1], c[index], index != 0 && c[below]};
  assign sum_bit = ^addends;

  always @(posedge clk)
    if (iterate) begin
      s <= {1'b0, s[SLICES-1:1]} ^ c ^ v;
      c <= {1'b0, s[SLICES-1:1]} & (c | v) | c & v;
    end else if (clear) begin
      s <= 0;
      c <= 0;
    end else begin
      if (propagate) {s[index], c[index]} <= {sum_bit, addends[0] & addends[1] | addends[2] & |addends[1:0]};
      if (follow) c[below] <= follow_carry;
    end
`endif

  // The host shifts in K+3 bits, so they enter below the top slice.
  always @(posedge clk)
    if (iterate || host_write) a <= {1'b0, host_write ? host_data : a[SLICES-1], a[SLICES-2:1]};
    else if (load) a <= s;
    else if (load_one) a <= 1;

  initial begin
    a = 0;
    s = 0;
    c = 0;
    v = 0;
  end
endmodule
