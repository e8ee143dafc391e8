// Wishbone, classic: an access stays until ACK.
module wishbone (
    input  wire        wb_clk_i,
    input  wire        wb_rst_i,
    input  wire        wb_cyc_i,
    input  wire        wb_stb_i,
    input  wire        wb_we_i,
    input  wire [ 3:0] wb_sel_i,
    input  wire [ 5:0] wb_adr_i,
    input  wire [31:0] wb_dat_i,
    output wire [31:0] wb_dat_o,
    output reg         wb_ack_o
);
  wire is_access = wb_cyc_i && wb_stb_i;
  always @(posedge wb_clk_i) wb_ack_o <= !wb_rst_i && is_access && !wb_ack_o;
  registers core (wb_clk_i, !wb_rst_i, is_access && wb_we_i && &wb_sel_i, wb_adr_i, wb_dat_i, wb_dat_o);
endmodule
