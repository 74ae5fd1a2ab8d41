/** What the baselines post around an echo, so that it is about the size of the bot's questions. */
export const HINT =
  'Say it in your own words, and give a figure if you have one. Anyone in the thread can answer, and I keep who said what.';
export const CHOICES = ['Skip', "I don't know", 'Undo', 'Ask a colleague', 'Cancel'];

export const IDEA = 'Export orders as CSV';

/** A standard interview's answers, by topic. A list is used up in order. */
export const ANSWERS: Record<string, string[]> = {
  'purpose.problem': ['Support copies orders into a spreadsheet by hand every Monday.'],
  'purpose.success': ['Time to prepare the weekly report drops from 2 hours to under 10 minutes'],
  'users.who': ['Support agents'],
  'users.stories': ["Download last month's orders as a CSV file\nSee who exported what"],
  'scope.size': ['standard'],
  'scope.out': ['PDF export\nScheduled exports'],
  'constraints.integrations': ['yes'],
  'constraints.quality': ['p95 &lt; 200ms for the first byte'],
  'edge_cases.strategy': ['Fail fast'],
  'edge_cases.boundaries': ['With no orders, the file has only its header'],
  'design.decision': ['Stream the file from the existing API, because it needs no new service'],
  'design.interface': ['GET /orders/export returns the file'],
  'design.options': ['A nightly batch job, but the data would be a day old'],
  'design.data': ['Export: id, requested by, date range'],
  criteria: [
    'Given 3 orders in May, when I export May, then the file has 3 rows',
    'The history page lists each export with its author and time',
  ],
};

export const REPOSITORY = {
  'README.md': '# Shop\n\nA small web shop.\n',
  'package.json': JSON.stringify({ name: 'shop', dependencies: { fastify: '5', pg: '8' } }),
  'src/orders/orders.ts': 'export {};\n',
};

const LEFT_OUT = ['exports', 'reports', 'charts', 'filters', 'alerts', 'imports', 'templates'];
const OF = ['refunds', 'invoices', 'returns', 'coupons', 'shipments', 'reviews', 'gift cards'];
const FOR = ['resellers', 'auditors', 'suppliers', 'couriers', 'accountants', 'guests', 'partners'];

/** One more thing that is out of scope. The first 343 all differ. */
export function addition(number: number): string {
  const pick = (words: string[], every: number) => words[Math.floor(number / every) % words.length];
  return `Also ${pick(LEFT_OUT, 1)} of ${pick(OF, 7)} for ${pick(FOR, 49)} are not part of this release`;
}
