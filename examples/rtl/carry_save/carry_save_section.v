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
    output wire                  sum_bit,
    // The slice below that one is free again, and can add two other bits in the same way.
    input  wire                  follow,
    input  wire [           1:0] follow_bits,
    output wire                  follow_sum,
    output wire                  b_bit         // that slice's bit of 4S
);
  localparam [31:0] TOP = SLICES - 1;

  reg [SLICES-1:0] a;
  reg [SLICES-1:0] s;
  reg [SLICES-1:0] c;
  reg [SLICES-1:0] v;

  // Bit 0 of the next partial product, a clock before the adders produce it.
  wire q = s[2] ^ c[1] ^ (s[1] | c[0]) ^ ((s[1] ^ c[0]) & n[1]);

  wire [INDEX_BITS-1:0] below = index - 1'b1;
  wire [2:0] addends = {index != TOP[INDEX_BITS-1:0] && s[index+1'b1], c[index], index != 0 && c[below]};
  wire [2:0] follow_addends = {follow_bits, below != 0 && c[below-1'b1]};

  assign sum_bit    = ^addends;
  assign follow_sum = ^follow_addends;
  assign b_bit      = below >= 2 && s[below-2];

  function majority(input [2:0] bits);
    majority = bits[0] & bits[1] | bits[2] & (bits[0] | bits[1]);
  endfunction

  always @(posedge clk)
    if (iterate) begin
      s <= {1'b0, s[SLICES-1:1]} ^ c ^ v;
      c <= {1'b0, s[SLICES-1:1]} & (c | v) | c & v;
      if (a[0]) v <= q ? four_b_plus_n : four_b;
      else v <= q ? n : 0;
    end else if (clear) begin
      s <= 0;
      c <= 0;
      v <= 0;
    end else begin
      if (propagate) {s[index], c[index]} <= {sum_bit, majority(addends)};
      if (follow) c[below] <= majority(follow_addends);
    end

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
