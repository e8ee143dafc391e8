// The carry-save RSA processor: the twin of `cryptosim run --arch carry-save`, register for register.
//
// Its host port is one bit wide. While it is idle, write K+3 bits each of N, X and R^2 mod N, with
// R = 2^(K+2), and all E_BITS bits of E, each in rising order. Then raise `start` for one clock.
// The result, which may be N in place of 0, comes out as K+4 bits, least significant first.
//
// Left to a wrapper: a reset wipes E, but not N or the products, and a fault goes unnoticed. Whoever can set
// `exponent_bits` can read E out.
module carry_save_rsa #(
    parameter K = 1024,   // modulus capacity
    parameter E_BITS = K  // exponent capacity
) (
    input  wire        clk,
    input  wire        reset,
    input  wire        write,
    input  wire [ 1:0] write_operand,  // 0: N, 1: X, 2: R^2 mod N, 3: E
    input  wire [15:0] write_address,
    input  wire        write_data,
    input  wire        start,
    input  wire [16:0] exponent_bits,  // H, read with `start`
    output reg         product_valid,
    output reg         result_valid,
    output reg         result_word,
    output wire        done
);
  `include "carry_save_codes.vh"

  localparam SLICES = K + 4;
  localparam COUNT_BITS = $clog2(SLICES + 1);
  localparam INDEX_BITS = $clog2(SLICES);

  reg [SLICES-1:0] n;
  reg [SLICES-1:0] four_b;
  reg [SLICES-1:0] four_b_plus_n;

  wire [2:0] state;
  wire [COUNT_BITS-1:0] count;
  wire ends_pass, entering, leaving, closing, multiplies, p_pending;
  wire [SLICES-1:0] z_s, z_c;
  wire p_sum_bit;

  carry_save_control #(
      .K(K), .COUNT_BITS(COUNT_BITS), .E_BITS(E_BITS)
  ) control (
      .clk(clk), .reset(reset),
      .write_exponent(write && write_operand == 2'd3), .write_data(write_data),
      .start(start), .exponent_bits(exponent_bits),
      .state(state), .count(count), .ends_pass(ends_pass),
      .entering(entering), .leaving(leaving), .closing(closing),
      .multiplies(multiplies), .p_pending(p_pending), .done(done)
  );

  // S/2 + C ripples through slice `index` while 4B + N ripples through the one below it.
  wire [INDEX_BITS-1:0] index = count[INDEX_BITS-1:0];
  wire propagate = state == CONVERT && !ends_pass;
  wire follow = state == CONVERT && count != 0 && !closing;

`ifdef SYNTHESIS
  // Each slice has its own adder for 4B + N, and decodes its own address.
  wire [SLICES-1:0] b = entering ? four_b : leaving ? 4 : z_s << 2;
  wire [SLICES-1:0] carry_in = z_c << 1;
  wire [SLICES-1:0] follow_carry = b & n | carry_in & (b | n);

  integer slice;
  always @(posedge clk)
    for (slice = 0; slice < SLICES; slice = slice + 1) begin
      if (follow && index == INDEX_BITS'(slice + 1)) begin
        four_b[slice]        <= b[slice];
        four_b_plus_n[slice] <= b[slice] ^ n[slice] ^ carry_in[slice];
      end else if (write && write_operand == 2'd2 && slice >= 2 && slice <= K + 2 && write_address == 16'(slice - 2))
        four_b[slice] <= write_data;
      if (write && write_operand == 2'd0 && slice <= K && write_address == slice[15:0]) n[slice] <= write_data;
    end
`else
  // The same for a simulator, on the one slice that works.
  wire [INDEX_BITS-1:0] below = index - 1'b1, host_slice = write_address[INDEX_BITS-1:0];
  wire b = entering ? four_b[below] : leaving ? below == 2 : below >= 2 && z_s[below-2];
  wire carry_in = below != 0 && z_c[below-1'b1];
  wire follow_carry = b & n[below] | carry_in & (b | n[below]);

  always @(posedge clk)
    if (follow) begin
      four_b[below]        <= b;
      four_b_plus_n[below] <= b ^ n[below] ^ carry_in;
    end else if (write && write_address <= 16'(K)) begin
      if (write_operand == 2'd0) n[host_slice] <= write_data;
      if (write_operand == 2'd2) four_b[host_slice+2] <= write_data;
    end
`endif

  /* verilator lint_off PINCONNECTEMPTY */
  carry_save_section #(
      .SLICES(SLICES), .INDEX_BITS(INDEX_BITS)
  ) z (
      .clk(clk), .host_write(write && write_operand == 2'd1), .host_data(write_data),
      .load(state == LOAD && !entering), .load_one(1'b0), .clear(state == CLEAR),
      .iterate(state == ITERATE), .n(n), .four_b(four_b), .four_b_plus_n(four_b_plus_n),
      .propagate(propagate && !entering), .index(index), .sum_bit(),
      .follow(follow), .follow_carry(follow_carry), .s(z_s), .c(z_c)
  );

  // On an exponent bit of zero the P section sits out the product, and so keeps P in S.
  carry_save_section #(
      .SLICES(SLICES), .INDEX_BITS(INDEX_BITS)
  ) p (
      .clk(clk), .host_write(1'b0), .host_data(1'b0),
      .load(state == LOAD && multiplies && !entering), .load_one(state == LOAD && entering),
      .clear(state == CLEAR && multiplies),
      .iterate(state == ITERATE && p_pending), .n(n), .four_b(four_b), .four_b_plus_n(four_b_plus_n),
      .propagate(propagate && p_pending), .index(index), .sum_bit(p_sum_bit),
      .follow(1'b0), .follow_carry(follow_carry), .s(), .c()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  always @(posedge clk) begin
    product_valid <= !reset && state == CONVERT && ends_pass && !entering;
    result_valid  <= !reset && propagate && closing;
    if (propagate && closing) result_word <= p_sum_bit;
  end

  initial begin
    n = 0;
    four_b = 0;
    four_b_plus_n = 0;
    result_word = 0;
  end
endmodule
