module debayer (
  input  logic        clk, rst_n,
  input  logic [9:0]  s_tdata,
  input  logic        s_tvalid, s_tuser, s_tlast,
  output logic        s_tready,
  output logic [29:0] m_tdata,
  output logic        m_tvalid, m_tuser, m_tlast,
  input  logic        m_tready
);
endmodule
