// The controller's states. The model uses the same values.
/* verilator lint_off UNUSEDPARAM */
localparam [2:0] IDLE = 3'd0, SWITCH = 3'd1, CONVERT = 3'd2, LOAD = 3'd3, CLEAR = 3'd4, ITERATE = 3'd5;
/* verilator lint_on UNUSEDPARAM */
