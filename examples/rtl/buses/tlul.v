// TileLink's uncached lightweight level, with one access at a time.
module tlul (
    input  wire        clk,
    input  wire        rst_n,
    input  wire        tl_a_valid,
    output wire        tl_a_ready,
    input  wire [ 2:0] tl_a_opcode,
    input  wire [ 1:0] tl_a_size,
    input  wire [ 3:0] tl_a_source,
    input  wire [ 5:0] tl_a_address,
    input  wire [ 3:0] tl_a_mask,
    input  wire [31:0] tl_a_data,
    output reg         tl_d_valid,
    input  wire        tl_d_ready,
    output reg  [ 2:0] tl_d_opcode,
    output reg  [ 1:0] tl_d_size,
    output reg  [ 3:0] tl_d_source,
    output reg  [31:0] tl_d_data,
    output reg         tl_d_error
);
  localparam GET = 4;
  wire [31:0] word;
  wire takes = tl_a_valid && tl_a_ready, reads = tl_a_opcode == GET;
  assign tl_a_ready = !tl_d_valid;

  always @(posedge clk) begin
    tl_d_valid <= rst_n && (takes || tl_d_valid && !tl_d_ready);
    if (takes) begin
      {tl_d_opcode, tl_d_size, tl_d_source} <= {2'd0, reads, tl_a_size, tl_a_source};
      {tl_d_data, tl_d_error} <= {reads ? word : 32'd0, tl_a_mask != 4'hf};
    end
  end

  registers core (clk, rst_n, takes && !reads, tl_a_address, tl_a_data, word);
endmodule
