// AXI-Stream: one beat brings {n, b, a}, and one takes (a + b) mod n away.
module axi_stream (
    input  wire        aclk,
    input  wire        aresetn,
    input  wire        s_axis_tvalid,
    output wire        s_axis_tready,
    input  wire [95:0] s_axis_tdata,
    input  wire [11:0] s_axis_tkeep,
    input  wire        s_axis_tlast,
    output reg         m_axis_tvalid,
    input  wire        m_axis_tready,
    output reg  [31:0] m_axis_tdata,
    output reg         m_axis_tlast
);
  wire [32:0] sum = {1'b0, s_axis_tdata[31:0]} + {1'b0, s_axis_tdata[63:32]};
  wire [32:0] less = sum - {1'b0, s_axis_tdata[95:64]};
  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;

  always @(posedge aclk)
    if (!aresetn) m_axis_tvalid <= 0;
    else if (s_axis_tready) begin
      m_axis_tvalid <= s_axis_tvalid && &s_axis_tkeep;
      {m_axis_tdata, m_axis_tlast} <= {less[32] ? sum[31:0] : less[31:0], s_axis_tlast};
    end
endmodule
