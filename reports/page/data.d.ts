// What html.c puts in the page: a part of results.json, or a comparison.

interface Judged {
  verdict: string;
  waived?: boolean;
  reason?: string;
}

interface Evidence {
  seq: number;
  text: string;
  from?: string;
  raw?: string;
  /** It is between a gateway and the server behind that. */
  upstream?: boolean;
}

/** One break of a requirement, and the scenario run in which it happened. */
interface Break {
  scenario?: string;
  revision?: string;
  transport?: string;
  attempt?: number;
  transcript?: string;
  rerun?: string;
  output?: string;
  expected?: string;
  observed?: string;
  evidence?: Evidence[];
  waiver?: string;
}

interface Named {
  id: string;
  role: string;
  revision: string;
  level: string;
  summary?: string;
  link?: string;
}

interface Requirement extends Named, Judged {
  example?: Break;
}

interface Run extends Judged {
  name: string;
  title?: string;
  role: string;
  revision: string;
  transport: string;
  attempt?: number;
  flaky?: boolean;
  duration_ms?: number;
  transcript?: string;
  rerun?: string;
  output?: string;
  findings: (Break & Judged & { id: string; revision: string })[];
}

/** Broken requirements with one cause. It is told under the first, at the first of its revisions. */
interface Finding {
  harm?: string;
  matters?: string;
  cause?: string;
  mend?: string;
  broken: { id: string; role: string; revisions: string[] }[];
}

interface Remark {
  message: string;
  output?: string;
}

interface Blocker {
  kind: string;
  id?: string;
  role?: string;
  revisions: string[];
  message: string;
  advice?: string;
}

interface OwnTests {
  requirements: { requirement: string; effect: string; reason?: string; tests?: string[] }[];
  coverage?: Overview["coverage"];
}

interface MigrationStep {
  title?: string;
  seen?: string[];
  change?: string;
  link?: string;
}

interface Overview {
  role: string;
  subject?: {
    name?: string;
    version?: string;
    transports?: string[];
    revisions?: string[];
    migration?: { revision?: string; steps?: MigrationStep[] };
  };
  catalogue?: { version: string };
  outcome: { kind: string; headline: string; caveats: string };
  coverage?: Record<string, { judged: number; applicable: number }>;
}

interface TourStep extends Judged {
  name: string;
  at_fault?: string;
  exchange?: Evidence[];
}

interface MatrixCell extends Judged {
  client: string;
  server: string;
  era: string;
  revision?: string;
  transport: string;
  scenario?: string;
  worked: boolean;
  at_fault: string[];
  steps: TourStep[];
}

interface Results extends Overview {
  tool?: { version: string };
  started?: string;
  duration_ms?: number;
  profiles?: string[];
  strict?: boolean;
  problems?: Remark[];
  notices?: Remark[];
  stale?: string[];
  facts: Record<string, string>;
  findings: Finding[];
  blockers: Blocker[];
  gate?: { passed: boolean; own_tests?: OwnTests };
  requirements: Requirement[];
  scenarios: Run[];
  matrix?: MatrixCell[];
}

interface Cell extends Judged {
  expected?: string;
  observed?: string;
  /** Where the failure is shown. */
  target?: string;
}

interface RequirementLine extends Named {
  differs?: boolean;
  cells: (Cell | null)[];
}

interface Comparison {
  subjects: (Overview & { folder: string })[];
  requirements: RequirementLine[];
}

type Child = Node | string | false | null | undefined;
