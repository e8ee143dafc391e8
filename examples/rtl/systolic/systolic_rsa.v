// The systolic RSA processor: the twin of `cryptosim run --arch systolic`, register for register.
//
// The array is W = 8 * ceil((K+1)/8) bits wide, and R = 2^(W+2). While it is idle, write W/8 bytes
// each of N, X and R^2 mod N, and ceil(E_BITS/8) of E. Then raise `start` for one clock. The result,
// which may be N in place of 0, comes out a byte every other clock, least significant first.
//
// Left to a wrapper: a reset leaves the operands and their products in the memories, and a fault goes unnoticed.
// Whoever can set `exponent_bits` or write one word of E can read E out.
module systolic_rsa #(
    parameter K = 1023,   // modulus capacity
    parameter E_BITS = K  // exponent capacity; the memory holds at least W bits
) (
    input  wire        clk,
    input  wire        reset,
    input  wire        write,
    input  wire [ 1:0] write_operand,  // 0: N, 1: X, 2: R^2 mod N, 3: E
    input  wire [15:0] write_address,
    input  wire [ 7:0] write_data,
    input  wire        start,
    input  wire [16:0] exponent_bits,  // H, read with `start`
    output reg         product_valid,
    output reg         result_valid,
    output reg  [ 7:0] result_word,
    output wire        done
);
  `include "systolic_codes.vh"

  localparam UNITS = K / 8 + 1;
  localparam E_BYTES = E_BITS > 8 * UNITS ? (E_BITS + 7) / 8 : UNITS;
  localparam SLOT_BITS = $clog2(2 * (8 * UNITS + 3));
  localparam RETURN_BITS = $clog2(2 * UNITS + 1);
  localparam [31:0] BYTES = 2 * UNITS;

  wire [2:0] state;
  wire [SLOT_BITS-1:0] slot;
  wire [RETURN_BITS-1:0] returning;
  wire [16:0] bit_address;
  wire [7:0] n_byte, r_squared_byte, returned;
  wire entering, next_is_leaving, leaving, keeps_p, z_bit, p_bit, exponent_bit;

  // Even slots square and odd slots multiply. The bytes come back in the same alternation.
  wire [15:0] wide_slot = {{(16 - SLOT_BITS) {1'b0}}, slot};
  wire [15:0] returned_byte = {{(16 - RETURN_BITS) {1'b0}}, returning - 1'b1} >> 1;
  wire unloads_z = state == UNLOAD && !slot[0];
  wire returns_p = returning != 0 && !returning[0];

  systolic_mult_control #(
      .UNITS(UNITS), .SLOT_BITS(SLOT_BITS), .RETURN_BITS(RETURN_BITS)
  ) mult_control (
      .clk(clk), .reset(reset), .start(start), .leaving(leaving),
      .state(state), .slot(slot), .returning(returning), .done(done)
  );

  systolic_exp_control exp_control (
      .clk(clk), .start(start && state == IDLE), .exponent_bits(exponent_bits),
      .ends_product(state == UNLOAD && slot[0]), .exponent_bit(exponent_bit), .bit_address(bit_address),
      .entering(entering), .next_is_leaving(next_is_leaving), .leaving(leaving), .keeps_p(keeps_p)
  );

  systolic_memory #(
      .UNITS(UNITS), .E_BYTES(E_BYTES)
  ) memory (
      .clk(clk),
      .host_write(write), .host_operand(write_operand), .host_address(write_address), .host_data(write_data),
      .load_address(wide_slot), .n_byte(n_byte), .r_squared_byte(r_squared_byte),
      .iteration(wide_slot >> 1), .z_bit(z_bit), .p_bit(p_bit),
      .bit_address(bit_address), .exponent_bit(exponent_bit),
      .write_z(returning[0]), .write_p(returns_p && keeps_p), .write_address(returned_byte), .write_data(returned)
  );

  systolic_array #(
      .UNITS(UNITS + 1)
  ) array (
      .clk(clk),
      .load_n(state == LOAD_N), .load_b(state == LOAD_B), .load_unit(wide_slot),
      .load_data(state == LOAD_N ? n_byte : r_squared_byte),
      .a_in(state == ITERATE && (!slot[0] ? z_bit : entering ? slot == 1 : p_bit)),
      .unload_in(state == UNLOAD),
      .takes_b_in(unloads_z && !next_is_leaving), .takes_one_in(unloads_z && next_is_leaving),
      .result_out(returned)
  );

  always @(posedge clk) begin
    product_valid <= !reset && returning == BYTES[RETURN_BITS-1:0];
    result_valid  <= !reset && state == DRAIN && returns_p;
    if (state == DRAIN && returns_p) result_word <= returned;
  end

  initial result_word = 0;
endmodule
