// Wishbone, pipelined: an access is taken in one clock. It stalls on every third.
module pipelined_wishbone (
    input  wire        i_clk,
    input  wire        i_reset,
    input  wire        i_wb_cyc,
    input  wire        i_wb_stb,
    input  wire        i_wb_we,
    input  wire [ 5:0] i_wb_addr,
    input  wire [31:0] i_wb_data,
    output reg  [31:0] o_wb_data,
    output reg         o_wb_ack,
    output wire        o_wb_stall
);
  reg [2:0] turn;
  wire [31:0] word;
  wire takes = i_wb_cyc && i_wb_stb && !o_wb_stall;
  assign o_wb_stall = turn[0];

  always @(posedge i_clk) begin
    turn <= i_reset ? 3'b001 : {turn[1:0], turn[2]};
    o_wb_ack <= !i_reset && takes;
    o_wb_data <= word;
  end

  registers core (i_clk, !i_reset, takes && i_wb_we, i_wb_addr, i_wb_data, word);
endmodule
