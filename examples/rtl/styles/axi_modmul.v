// result = a * b mod modulus, for b < modulus, in registers on AXI4-Lite.
//
//   0x000  write 1 to start; bit 0 reads 1 while the core is busy
//   0x100  modulus    0x200  a    0x300  b    0x400  result
module axi_modmul #(
    parameter WORDS = 4  // at most 64
) (
    input  wire        s_axi_aclk,
    input  wire        s_axi_aresetn,
    input  wire [11:0] s_axi_awaddr,
    input  wire        s_axi_awvalid,
    output wire        s_axi_awready,
    input  wire [31:0] s_axi_wdata,
    input  wire        s_axi_wvalid,
    output wire        s_axi_wready,
    output wire [ 1:0] s_axi_bresp,
    output reg         s_axi_bvalid,
    input  wire        s_axi_bready,
    input  wire [11:0] s_axi_araddr,
    input  wire        s_axi_arvalid,
    output wire        s_axi_arready,
    output reg  [31:0] s_axi_rdata,
    output wire [ 1:0] s_axi_rresp,
    output reg         s_axi_rvalid,
    input  wire        s_axi_rready
);
  localparam K = 32 * WORDS;

  reg [K-1:0] n, a, b;
  wire [K-1:0] product;
  wire busy;

  // A write is taken when its address and its data are both there.
  wire writes = s_axi_awvalid && s_axi_wvalid && !s_axi_bvalid;
  wire [3:0] register = s_axi_awaddr[11:8];
  wire [31:0] written = 32'(s_axi_awaddr) % 256 / 4, read = 32'(s_axi_araddr) % 256 / 4;
  assign {s_axi_awready, s_axi_wready, s_axi_arready} = {writes, writes, !s_axi_rvalid};
  assign {s_axi_bresp, s_axi_rresp} = 0;

  shift_modmul #(.K(K)) multiplier (
      .clk(s_axi_aclk), .reset(!s_axi_aresetn), .start(writes && register == 0 && s_axi_wdata[0]),
      .a, .b, .n, .product, .busy
  );

  always @(posedge s_axi_aclk) begin
    if (writes && register == 1) n[32*written+:32] <= s_axi_wdata;
    if (writes && register == 2) a[32*written+:32] <= s_axi_wdata;
    if (writes && register == 3) b[32*written+:32] <= s_axi_wdata;
    if (s_axi_arready) s_axi_rdata <= s_axi_araddr[11:8] == 4 ? product[32*read+:32] : 32'(busy);
    s_axi_bvalid <= s_axi_aresetn && (writes || s_axi_bvalid && !s_axi_bready);
    s_axi_rvalid <= s_axi_aresetn && (s_axi_rvalid ? !s_axi_rready : s_axi_arvalid);
  end
endmodule
