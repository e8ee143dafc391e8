// The control unit and register E. Its state is what the fetch stage does in this cycle.
module serial_control #(
    parameter K = 1024,
    parameter S = 64,
    parameter M = 17,
    parameter ADDRESS_BITS = 5,
    parameter E_BITS = K,
    parameter CILARDO = 0
) (
    input  wire                    clk,
    input  wire                    reset,
    input  wire                    write_exponent,
    input  wire [            15:0] write_address,
    input  wire [           S-1:0] write_data,
    input  wire                    start,
    input  wire [            16:0] exponent_bits,
    output reg  [             3:0] state,
    output reg  [ADDRESS_BITS-1:0] fetch_word,
    output reg  [ADDRESS_BITS-1:0] execute_word,
    output reg  [ADDRESS_BITS-1:0] write_word,
    output wire                    first_iteration,
    output wire                    entering,
    output wire                    leaving,
    output wire                    multiplies,
    output reg                     done
);
  `include "serial_codes.vh"

  localparam [31:0] E_WORDS = (E_BITS + S - 1) / S;
  localparam E_ADDRESS_BITS = E_WORDS > 1 ? $clog2(E_WORDS) : 1;
  localparam COUNT_BITS = $clog2(K + 3);
  localparam [31:0] LAST_WORD = M - 1;
  localparam [31:0] LAST_ITERATION = K + 2;
  localparam [31:0] LAST_DRAIN = CILARDO != 0 ? M - 1 : 1;
  localparam [31:0] LAST_WAIT = 3 * M - 2;

  reg [COUNT_BITS-1:0] iteration;  // also times DRAIN and WAIT
  reg [          16:0] product;
  reg [          16:0] last_product;

  wire e_bit;

  assign first_iteration = iteration == 0;
  assign entering        = product == 0;
  assign leaving         = product == last_product;
  assign multiplies      = entering || leaving || e_bit;

  wire ends_pass = fetch_word == LAST_WORD[ADDRESS_BITS-1:0];
  wire ends_product = state == ITERATE && ends_pass && iteration == LAST_ITERATION[COUNT_BITS-1:0];
  wire shifts_e = ends_product && !entering && !leaving;

  serial_bits #(
      .S(S), .WORDS(E_WORDS), .ADDRESS_BITS(E_ADDRESS_BITS)
  ) e_store (
      .clk(clk), .write(write_exponent && write_address < E_WORDS[15:0]),
      .address(write_address[E_ADDRESS_BITS-1:0]), .data(write_data), .shift(shifts_e), .low_bit(e_bit)
  );

`ifndef SYNTHESIS
  // The same bits as one number, for a waveform. Nothing reads it.
  /* verilator lint_off UNUSEDSIGNAL */
  reg [E_WORDS*S-1:0] e;
  /* verilator lint_on UNUSEDSIGNAL */
  always @(posedge clk)
    if (write_exponent || shifts_e) e <= write_exponent ? e >> S | {write_data, {(E_WORDS - 1) * S{1'b0}}} : e >> 1;
`endif

  always @(posedge clk) begin
    execute_word <= fetch_word;
    write_word   <= execute_word;
    case (state)
      ITERATE: begin
        fetch_word <= ends_pass ? 0 : fetch_word + 1'b1;
        if (ends_pass) iteration <= ends_product ? 0 : iteration + 1'b1;
        if (ends_product) begin
          if (!leaving) product <= product + 1'b1;
          state <= !leaving ? LOAD : CILARDO != 0 ? WAIT : COMPARE;
        end
      end
      LOAD, PREPARE, COMPARE, OUTPUT: begin
        fetch_word <= ends_pass ? 0 : fetch_word + 1'b1;
        if (ends_pass)
          state <= state == LOAD ? PREPARE : state == PREPARE ? DRAIN : state == COMPARE ? OUTPUT : FLUSH;
      end
      DRAIN, WAIT:
      if (iteration == (state == DRAIN ? LAST_DRAIN[COUNT_BITS-1:0] : LAST_WAIT[COUNT_BITS-1:0])) begin
        iteration <= 0;
        state     <= state == DRAIN ? ITERATE : OUTPUT;
      end else iteration <= iteration + 1'b1;
      FLUSH: begin
        done  <= 1'b1;
        state <= IDLE;
      end
      default:
      if (start) begin
        product      <= 0;
        last_product <= exponent_bits + 1'b1;
        done         <= 1'b0;
        state        <= LOAD;
      end
    endcase
    if (reset) begin
      state        <= IDLE;
      fetch_word   <= 0;
      execute_word <= 0;
      write_word   <= 0;
      iteration    <= 0;
      done         <= 1'b0;
    end
  end
endmodule
