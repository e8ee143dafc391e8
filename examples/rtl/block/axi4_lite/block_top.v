//% for line in head
//{{ line }}
//% endfor
//
// An AXI4-Lite slave with one access under way at a time. The reset is synchronous.
module block_top #(
    parameter ADDRESS_BITS = 12
) (
    input  wire                    aclk,
    input  wire                    aresetn,
    input  wire [ADDRESS_BITS-1:0] s_axi_awaddr,
    input  wire                    s_axi_awvalid,
    output wire                    s_axi_awready,
    input  wire [            31:0] s_axi_wdata,
    input  wire [             3:0] s_axi_wstrb,
    input  wire                    s_axi_wvalid,
    output wire                    s_axi_wready,
    output wire [             1:0] s_axi_bresp,
    output wire                    s_axi_bvalid,
    input  wire                    s_axi_bready,
    input  wire [ADDRESS_BITS-1:0] s_axi_araddr,
    input  wire                    s_axi_arvalid,
    output wire                    s_axi_arready,
    output wire [            31:0] s_axi_rdata,
    output wire [             1:0] s_axi_rresp,
    output wire                    s_axi_rvalid,
    input  wire                    s_axi_rready,
    output wire                    irq
);
  // No output may follow an input within a clock, so a request is seen first and taken a clock later.
  reg takes_write, takes_read, is_open, was_write;
  wire is_answered, is_refused;

  wire has_write = s_axi_awvalid && s_axi_wvalid;
  wire asks = takes_write && has_write || takes_read && s_axi_arvalid;
  wire is_free = !(takes_write || takes_read || is_open);
  wire is_taken = s_axi_bvalid && s_axi_bready || s_axi_rvalid && s_axi_rready;
  // Reads and writes that both wait take turns.
  wire prefers_write = has_write && !(s_axi_arvalid && was_write);

  always @(posedge aclk) begin
    takes_write <= is_free && prefers_write;
    takes_read <= is_free && !prefers_write && s_axi_arvalid;
    if (is_taken) is_open <= 1'b0;
    if (asks) {is_open, was_write} <= {1'b1, takes_write};
    if (!aresetn) {takes_write, takes_read, is_open, was_write} <= 0;
  end

  assign {s_axi_awready, s_axi_wready, s_axi_arready} = {takes_write, takes_write, takes_read};
  assign {s_axi_bvalid, s_axi_rvalid} = {is_answered && was_write, is_answered && !was_write};
  assign {s_axi_bresp, s_axi_rresp} = {2{is_refused, 1'b0}};

  block_units units (
      .clk(aclk), .reset(!aresetn), .asks, .writes(takes_write), .address(takes_write ? s_axi_awaddr : s_axi_araddr),
      .write_data(s_axi_wdata), .strobes(s_axi_wstrb), .is_answered, .is_refused, .read_data(s_axi_rdata), .is_taken, .irq
  );
endmodule
