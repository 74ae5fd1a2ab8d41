module csi_rx (
  input  logic        clk, rst_n,
  input  logic [15:0] lane_data,
  input  logic        lane_valid,
  output logic [9:0]  m_tdata,
  output logic        m_tvalid, m_tuser, m_tlast,
  input  logic        m_tready
);
endmodule
