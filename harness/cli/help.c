/* The text of --help. */
#include "harness/base/text.h"
#include "harness/cli/cli.h"

#define GATE_OPTIONS                                                                               \
  "Gating (docs/gating.md):\n"                                                                     \
  "  --strict              a broken SHOULD fails\n"                                                \
  "  --baseline FILE       failures that are already known, in YAML\n"                             \
  "  --update-baseline     write that file from these results, keeping its reasons\n"              \
  "  --min-coverage LIST   the least share of each level to be judged: must=100,should=80\n"       \
  "  --require GLOB        these requirements have to pass; a baseline does not excuse them\n"     \
  "  --against RESULTS     whatever passed in these earlier results has to pass still\n"           \
  "  --include FILE        your own requirements or scenario, beside the built-in ones\n"          \
  "  --catalogue N         judge by version N of the catalogue, and nothing added since\n"         \
  "  --config FILE         take these settings from a project's file\n"                            \
  "\n"

#define RUN_OPTIONS                                                                                \
  "Choosing what is judged (each may be repeated):\n"                                              \
  "  --revision R          default: every revision that the subject speaks\n"                      \
  "  --transport T         http or stdio\n"                                                        \
  "  --scenario GLOB|FILE  built-in scenarios by name or folder, or your own .lua file\n"          \
  "  --requirement GLOB    requirements by ID\n"                                                   \
  "  --profile NAME|all    also judge a profile's POLICY requirements\n"                           \
  "\n"                                                                                             \
  "Judging:\n"                                                                                     \
  "  --timeout DURATION    how long to wait for one reply (default 5s); start-up gets twice\n"     \
  "                        that, and a whole scenario six times\n"                                 \
  "  --set NAME=NUMBER     change a threshold; \"mcpspar explain\" shows a requirement's\n"        \
  "  --repeat N            play everything N times, and name what is flaky\n"                      \
  "  --shard I/N           play the Ith of N equal parts; \"mcpspar gate\" joins them\n"           \
  "  --name NAME           call the subject this, whatever it calls itself\n"                      \
  "  -j, --jobs N          scenarios at once (default: the processors, at most 8)\n"               \
  "\n" GATE_OPTIONS "Reporting:\n"                                                                 \
  "  --format F            text, json or another report (docs/reports.md), on standard output\n"   \
  "  --out DIR             write results.json, every other report, and transcripts/\n"             \
  "  --keep-secrets        do not redact credentials\n"                                            \
  "  -v, --verbose         print the traffic\n"                                                    \
  "\n"

#define EXIT_STATUS                                                                                \
  "Exit status: 0 passed, 1 a failure or an unmet gate, 2 wrong usage or configuration,\n"         \
  "3 could not judge.\n"

static const char overview[] =
    "mcpspar judges Model Context Protocol clients and servers.\n"
    "\n"
    "Usage:\n"
    "  mcpspar server --url URL [--start COMMAND]   judge a server over Streamable HTTP\n"
    "  mcpspar server -- COMMAND...                 judge a server over stdio\n"
    "  mcpspar client -- DRIVER...                  judge a client through its driver\n"
    "  mcpspar serve [SCENARIO]                     be that scenario's server for any client\n"
    "  mcpspar proxy --url URL | -- COMMAND...      record and judge a real client and server\n"
    "  mcpspar check FILE...                        judge recordings\n"
    "  mcpspar replay FILE ...                      play one side of a recording again\n"
    "  mcpspar run [SUBJECT]...                     judge and gate what mcpspar.yml names\n"
    "  mcpspar gate RESULTS...                      merge results, and say what blocks a release\n"
    "  mcpspar report RESULTS... --out DIR          merge results, and write the reports again\n"
    "  mcpspar diff OLD NEW                         list what changed between two results\n"
    "  mcpspar list scenarios|requirements          show what there is\n"
    "  mcpspar explain ID                           show one requirement and its source\n"
    "  mcpspar selftest                             prove that each check catches its fault\n"
    "  mcpspar COMMAND --help                       a command's options\n"
    "  mcpspar --version                            the version\n"
    "\n"
    "Examples:\n"
    "  mcpspar server --out reports -- node server.js\n"
    "  mcpspar server --url http://127.0.0.1:3000/mcp --format junit > junit.xml\n"
    "  mcpspar client --profile all -- peers/drivers/typescript-v2/client\n"
    "  mcpspar explain mrtr:retry:echoes-state\n"
    "\n"
    "Once installed, docs/ is in share/doc/mcpspar/, and peers/drivers/ is "
    "share/mcpspar/drivers/.\n"
    "\n" EXIT_STATUS;

static const char server[] =
    "Usage: mcpspar server [OPTION]... --url URL\n"
    "       mcpspar server [OPTION]... -- COMMAND...\n"
    "\n"
    "Plays a client against a server, over Streamable HTTP or stdio. It calls no tools but those\n"
    "that --call names, and those of a fixture server: one that lists test_simple_text.\n"
    "\n"
    "The server:\n"
    "  --url URL             its MCP endpoint\n"
    "  --start COMMAND       a shell command that starts it; it is stopped afterwards.\n"
    "                        {port} in the URL and the command stands for a free port\n"
    "  --header 'K: V'       sent with every request, and redacted in what is written\n"
    "  --fixtures            call the fixture tools that it lists, even without test_simple_text\n"
    "  --call NAME[=JSON]    call this tool, with these arguments or some made from its schema\n"
    "\n"
    "A protected server (docs/authorization.md):\n"
    "  --issuer PORT         run an authorization server there, which the server is set to trust,\n"
    "                        and use its tokens; with 0, {issuer} in --start stands for its URL\n"
    "  --issuer-key FILE     sign with this RSA or P-256 key, in PEM, and not a new one\n"
    "  --issuer-claims JSON  further claims of a valid token, or others\n"
    "  --allow-origin ORIGIN\n"
    "                        fetch metadata from there too, if the server points to it\n"
    "\n" RUN_OPTIONS "Examples:\n"
    "  mcpspar server -- python server.py\n"
    "  mcpspar server --url 'http://127.0.0.1:{port}/mcp' --start 'node app.js --port {port}'\n"
    "  mcpspar server --url http://127.0.0.1:3000/mcp --scenario server/subscriptions -v\n"
    "\n" EXIT_STATUS;

static const char client[] =
    "Usage: mcpspar client [OPTION]... -- DRIVER...\n"
    "\n"
    "Plays servers against a client, over Streamable HTTP and stdio. The driver is a small\n"
    "program that turns mcpspar's commands into calls on the client (docs/drivers.md).\n"
    "\n"
    "  --official-driver     the driver was written for the official suite (docs/official.md)\n"
    "\n" RUN_OPTIONS "Examples:\n"
    "  mcpspar client --out reports -- peers/drivers/typescript-v2/client\n"
    "  mcpspar client --scenario 'client/*/bare-404' -v -- ./driver\n"
    "  mcpspar client --scenario my-case.lua --transport http -- ./driver\n"
    "\n" EXIT_STATUS;

static const char run[] =
    "Usage: mcpspar run [OPTION]... [SUBJECT]...\n"
    "\n"
    "Judges the subjects in mcpspar.yml, or those of them that are named, merges the results and\n"
    "gates them by the file's baseline and thresholds. An option replaces the file's setting.\n"
    "\n" RUN_OPTIONS "Examples:\n"
    "  mcpspar run\n"
    "  mcpspar run --shard 2/4 --out shard-2\n"
    "  mcpspar run http --update-baseline\n"
    "\n" EXIT_STATUS;

#define RESULTS "Each RESULTS is a results.json, or a folder that holds one.\n"

static const char gate[] =
    "Usage: mcpspar gate [OPTION]... RESULTS...\n"
    "\n"
    "Merges the runs and shards of one subject, and names each requirement that blocks its\n"
    "release. Missing shards, different subjects, and empty or unfinished results never pass.\n"
    "What no option sets comes from mcpspar.yml, if there is one, and then from the runs.\n" RESULTS
    "\n" GATE_OPTIONS "Reporting:\n"
    "  --format F, --out DIR, --verbose\n"
    "                        as for a run\n"
    "\n"
    "Examples:\n"
    "  mcpspar gate shard-*/results.json --min-coverage must=100,should=80\n"
    "  mcpspar gate http stdio --baseline known.yml --require 'jsonrpc:*'\n"
    "  mcpspar gate reports --against last-release.json\n"
    "\n" EXIT_STATUS;

static const char report[] =
    "Usage: mcpspar report RESULTS... [--out DIR] [--format F] [--verbose]\n"
    "\n"
    "Merges results and writes every report again, with their transcripts. Results of several\n"
    "subjects are laid side by side. The exit status is that of the results.\n" RESULTS "\n"
    "Examples:\n"
    "  mcpspar report shard-1 shard-2 --out reports\n"
    "  mcpspar report typescript python --format markdown\n"
    "\n" EXIT_STATUS;

static const char diff[] =
    "Usage: mcpspar diff OLD NEW [--format text|json]\n"
    "\n"
    "Lists the requirements and scenario runs whose verdict changed. Each of OLD and NEW is a\n"
    "results.json, or a folder that holds one. The exit status is 0 whatever changed: to refuse\n"
    "a regression, use \"mcpspar gate NEW --against OLD\".\n"
    "\n"
    "Example:\n"
    "  mcpspar diff last-release.json reports\n";

#define HEARING_OPTIONS                                                                            \
  "  --out DIR             write the reports, and the transcript of live traffic\n"                \
  "  --keep-secrets        do not redact credentials\n"                                            \
  "  -v, --verbose         show headers and whole messages\n"                                      \
  "  --format F, --profile NAME, --requirement GLOB, --include FILE,\n"                            \
  "  --baseline FILE, --strict, --set NAME=NUMBER\n"                                               \
  "                        as for a run\n"                                                         \
  "\n"

static const char serve[] =
    "Usage: mcpspar serve [SCENARIO|FILE.lua] [--port N | --stdio] [OPTION]...\n"
    "\n"
    "Plays a client scenario's server for whatever connects, says what the client should do next,\n"
    "and reports on SIGINT, SIGTERM or the end of input. With no scenario it is a well-behaved\n"
    "server of both eras.\n"
    "\n"
    "  --port N              listen on 127.0.0.1 and print the URL (default: a free port)\n"
    "  --stdio               be the server on standard input and output\n"
    "  --revision R          for a scenario that has several (default: the "
    "newest)\n" HEARING_OPTIONS "Examples:\n"
    "  mcpspar serve client/lifecycle/fallback/bare-404 --port 3000\n"
    "  mcpspar serve my-mock.lua --stdio --out reports\n";

static const char proxy[] =
    "Usage: mcpspar proxy --url URL [--port N] [OPTION]...\n"
    "       mcpspar proxy [OPTION]... -- COMMAND...\n"
    "\n"
    "Stands between a real client and a real server, and judges both. It reports on SIGINT or\n"
    "SIGTERM, and on stdio when the server exits.\n"
    "\n"
    "  --url URL             the server, on http or https\n"
    "  --port N              listen on 127.0.0.1 and print the URL (default: a free port)\n"
    "  --header 'K: V'       set on every request\n"
    "  --inject FILE.lua     a script that may drop, delay, rewrite or cut "
    "messages\n" HEARING_OPTIONS "Examples:\n"
    "  mcpspar proxy --url http://127.0.0.1:3000/mcp --port 3001 --out reports\n"
    "  mcpspar proxy --inject cut-listen.lua -- node server.js\n";

static const char check[] =
    "Usage: mcpspar check FILE... [OPTION]...\n"
    "\n"
    "Judges recordings: mcpspar's transcripts or a folder of them, HAR files, and JSON Lines of\n"
    "messages.\n"
    "\n" HEARING_OPTIONS "Examples:\n"
    "  mcpspar check reports\n"
    "  mcpspar check -v session.har\n";

static const char replay[] =
    "Usage: mcpspar replay FILE [--emit FILE.lua] [OPTION]... [SUBJECT]\n"
    "\n"
    "Plays one side of a recording against a live subject, and reports where it diverges. The\n"
    "recording's requests are really sent, tool calls too.\n"
    "\n"
    "The subject:\n"
    "  --url URL [--start COMMAND] [--header 'K: V'], or -- COMMAND...\n"
    "                        a server\n"
    "  --role client -- DRIVER...\n"
    "                        a client, through its driver\n"
    "  --port N, --stdio     any client, as for serve\n"
    "\n"
    "  --emit FILE.lua       write the replay as a scenario to edit and keep\n"
    "  --transport T, --timeout DURATION, --repeat N\n" HEARING_OPTIONS "Examples:\n"
    "  mcpspar replay bug.har --url http://127.0.0.1:3000/mcp\n"
    "  mcpspar replay bug.jsonl --role client --emit tests/bug.lua\n";

static const char list[] =
    "Usage: mcpspar list scenarios|requirements [OPTION]...\n"
    "       mcpspar list profiles|revisions|settings\n"
    "\n"
    "  --role client|server\n"
    "  --revision R, --transport T, --scenario GLOB|FILE, --requirement GLOB\n"
    "  --include FILE, --catalogue N\n"
    "                        as for a run\n"
    "  --format text|json\n"
    "\n"
    "Examples:\n"
    "  mcpspar list scenarios --role server\n"
    "  mcpspar list requirements --requirement 'mrtr:*' --format json\n";

static const char explain[] =
    "Usage: mcpspar explain ID [--include FILE]...\n"
    "\n"
    "Shows a requirement: its level, whom it binds, how it is checked and where the\n"
    "specification states it. --include, or --scenario, adds the requirements of your own file.\n"
    "\n"
    "Example:\n"
    "  mcpspar explain lifecycle:discover:retry-on-32022\n";

static const char selftest[] =
    "Usage: mcpspar selftest [--role client|server] [--requirement GLOB] [--jobs N]\n"
    "                        [--timeout DURATION] [--brief] [FAULTS]...\n"
    "\n"
    "Judges the built-in reference peers: as they are and in legal variants, where no check may\n"
    "complain, and with each seeded fault, where its requirement must. FAULTS picks files of\n"
    "faults and variants by name, folder or glob; \"reference\" is the peers as they are.\n"
    "--brief tries each fault and variant on one transport only.\n"
    "\n"
    "Examples:\n"
    "  mcpspar selftest --requirement 'subscriptions:*'\n"
    "  mcpspar selftest server/mrtr 'client/legal*'\n";

const char *help_text(const char *command) {
  static const struct {
    const char *command, *text;
  } pages[] = {{"server", server},    {"client", client}, {"run", run},     {"gate", gate},
               {"report", report},    {"diff", diff},     {"serve", serve}, {"proxy", proxy},
               {"check", check},      {"replay", replay}, {"list", list},   {"explain", explain},
               {"selftest", selftest}};
  for (size_t i = 0; command && i < sizeof pages / sizeof *pages; i++) {
    if (text_is(pages[i].command, command))
      return pages[i].text;
  }
  return overview;
}
