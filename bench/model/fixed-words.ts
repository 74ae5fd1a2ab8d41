/**
 * The words of the documents' headings, labels and fixed sentences, which no team has to say. When a template gains
 * words, the run with no model lists them as invented statements: add them here.
 */
export const FIXED_WORDS = `
  added amendment amendments changed removed
  acceptance account algorithm already answers approach approved area bitexact budget case check class clock
  component considerations considered contract criteria current data decided depend design does edge
  elements error favour feature flow given goals goes hand handling hierarchy its latency let listed
  measured metric metrics minimal name named non not observe open options oracle outcome performance power
  ppa prd problem protocol questions reason reference repository requirement run says scope security
  something sign off utc standard starting state statement stories strategy success takes target technical test testing
  throughput undecided until use user verification version when width will without wording written wrong yet
  agreed confirmed dissent held
`;
