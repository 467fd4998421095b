type Word = string | number;

/**
 * Options of the command line, in camel case. `true` gives a flag, a list repeats the option, and
 * `false` or `undefined` leaves it out.
 */
export type Options = Record<string, Word | readonly Word[] | boolean | undefined>;

/** What a test's function is given, by node:test or by Vitest. */
export type TestContext =
  | { after(hook: () => Promise<void>): void; diagnostic(message: string): void }
  | { onTestFinished(hook: () => Promise<void>, timeout?: number): void };

/** The `test` of node:test or of Vitest. */
export type TestFunction = (
  name: string,
  options: { timeout: number },
  body: (context: { skip(reason?: string): void }) => Promise<void>,
) => unknown;

export interface Server {
  /** Has the reports of each process. It is removed if the traffic passes, unless it is under `out`. */
  folder: string;
  /** Ends the server, and rejects with the evidence unless the traffic passed. */
  finish(): Promise<void>;
}

export interface HttpServer extends Server {
  /** The MCP endpoint. */
  url: string;
}

/** `command` and `args` are for the client to start. */
export interface StdioServer extends Server {
  command: string;
  args: string[];
}

/**
 * Starts a scenario or a Lua mock, or with neither a well-behaved server. When the test ends, it
 * fails unless the traffic passed. With `null` for the test, call `finish` yourself.
 * The options are those of `mcpspar serve`.
 */
export function serve(
  test: TestContext | null,
  scenario: string | undefined,
  options: Options & { stdio: true },
): Promise<StdioServer>;
export function serve(
  test: TestContext | null,
  scenario?: string,
  options?: Options,
): Promise<HttpServer>;

/**
 * Declares a test for a whole run of mcpspar, and one for each requirement. `command` is the
 * subject's, and the other options are those of the command `mcpspar ROLE`.
 * `later` gives further options once the tests have begun, such as the `url` of a server.
 */
export function conformanceTests(
  test: TestFunction,
  role: "server" | "client" | "gateway",
  options: Options,
  later?: () => Options | Promise<Options>,
): void;

/** A tag for a test's name, by which `mcpspar gate --tests` counts it for these requirements. */
export function requirement(...ids: [string, ...string[]]): string;

/** The program that was installed with this package, or the one that `MCPSPAR` names. */
export function programPath(): string;
