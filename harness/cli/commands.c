/* Every command, with the words of its help. */
#include "harness/base/text.h"
#include "harness/cli/cli.h"

#define RESULTS "Each RESULTS is a results.json, or a folder that holds one.\n"

// clang-format off
const command commands[] = {
  {"server", COMMAND_SERVER, cli_play, "server", .has_subject = true,
   .summary = "judge a server, over Streamable HTTP or stdio",
   .usage = "[OPTION]... --url URL\n"
            "[OPTION]... --mcp-config FILE\n"
            "[OPTION]... -- COMMAND...\n",
   .description =
     "Plays a client against a server, over Streamable HTTP or stdio. It calls no tools but those\n"
     "that --call, --call-read-only or --tools allow, and those of a fixture server: one that lists\n"
     "test_simple_text.\n",
   .examples = "-- python server.py\n"
               "--url 'http://127.0.0.1:{port}/mcp' --start 'node app.js --port {port}'\n"
               "--url http://127.0.0.1:3001/mcp --url http://127.0.0.1:3002/mcp\n"
               "--url http://127.0.0.1:3000/mcp --scenario server/subscriptions -v\n"},

  {"client", COMMAND_CLIENT, cli_play, "client", .has_subject = true,
   .summary = "judge a client, with a driver or without",
   .usage = "[OPTION]... -- DRIVER...\n"
            "[OPTION]... --host [-- COMMAND...]\n",
   .description =
     "Plays servers against a client, over Streamable HTTP and stdio. The driver is a small\n"
     "program that turns mcpspar's commands into calls on the client (docs/drivers.md). With\n"
     "--host, any program that connects to a server is judged as it is (docs/host-mode.md).\n",
   .examples = "--host -- python3 app.py {url}\n"
               "--out reports -- mcpspar driver typescript-v2/client\n"
               "--scenario 'client/*/bare-404' -v -- ./driver\n"
               "--scenario my-case.lua --transport http -- ./driver\n"},

  {"gateway", COMMAND_GATEWAY, cli_play, "gateway", .has_subject = true,
   .summary = "judge a gateway, a proxy or a bridge, from both sides",
   .usage = "[OPTION]... --url URL --start COMMAND\n"
            "[OPTION]... -- COMMAND...\n",
   .description =
     "Plays a client in front of a gateway and a server behind it, and judges what passes through.\n"
     "In the command, {upstream} stands for that server's URL, or {upstream_command} for an\n"
     "executable that is the server on stdio. It is started for each scenario (docs/gateways.md).\n",
   .examples = "--url 'http://127.0.0.1:{port}/mcp' --start './gateway --port {port} --to {upstream}'\n"
               "-- ./bridge {upstream}\n"},

  {"serve", COMMAND_SERVE, cli_serve, "client", .operands = CHOOSE_SCENARIO,
   .summary = "be a scenario's server for any client",
   .usage = "[SCENARIO|FILE.lua] [--port N | --stdio] [OPTION]...\n",
   .description =
     "Plays a client scenario's server for whatever connects, says what the client should do next,\n"
     "and reports on SIGINT, SIGTERM or the end of input. The revision is the scenario's newest,\n"
     "unless one is chosen. With no scenario it is a well-behaved server of both eras.\n",
   .examples = "client/lifecycle/fallback/bare-404 --port 3000\n"
               "my-mock.lua --stdio --out reports\n"},

  {"proxy", COMMAND_PROXY, cli_proxy, .has_subject = true,
   .summary = "record and judge a real client and server",
   .usage = "--url URL [--port N] [OPTION]...\n"
            "[OPTION]... -- COMMAND...\n",
   .description =
     "Stands between a real client and a real server, and judges both. It reports on SIGINT or\n"
     "SIGTERM, and on stdio when the server exits.\n",
   .examples = "--url http://127.0.0.1:3000/mcp --port 3001 --out reports\n"
               "--inject cut-listen.lua -- node server.js\n"},

  {"check", COMMAND_CHECK, cli_check,
   .summary = "judge recordings",
   .usage = "FILE... [OPTION]...\n",
   .description =
     "Judges recordings: mcpspar's transcripts or a folder of them, HAR files, JSON messages, and\n"
     "the logs of hosts and of the Inspector (docs/recordings.md).\n",
   .examples = "reports\n"
               "-v session.har\n"},

  {"replay", COMMAND_REPLAY, cli_replay, .has_subject = true,
   .summary = "play one side of a recording again",
   .usage = "FILE [OPTION]... --url URL\n"
            "FILE [OPTION]... [--role client] -- COMMAND...\n"
            "FILE [OPTION]... --port N | --stdio | --emit FILE.lua\n",
   .description =
     "Plays one side of a recording against a live subject, and reports where it diverges. That is\n"
     "a server, or with --role client a driver, or with --port or --stdio any client. The\n"
     "recording's requests are really sent, tool calls too.\n",
   .examples = "bug.har --url http://127.0.0.1:3000/mcp\n"
               "bug.jsonl --role client --emit tests/bug.lua\n"},

  {"init", COMMAND_INIT, cli_init, "server", .has_subject = true, .writes_no_report = true,
   .summary = "write mcpspar.yml and a first baseline for a server",
   .usage = "[OPTION]... --url URL\n"
            "[OPTION]... --mcp-config FILE\n"
            "[OPTION]... -- COMMAND...\n",
   .description =
     "Judges a server once, and writes a commented mcpspar.yml and mcpspar-baseline.yml, with which\n"
     "\"mcpspar run\" fails only on what is new. It overwrites nothing, and in place of a credential\n"
     "it writes a variable. It calls the tools that \"mcpspar server\" would.\n",
   .examples = "-- node server.js\n"
               "--mcp-config .mcp.json --mcp-server notes --call-read-only\n"},

  {"run", COMMAND_RUN, cli_run,
   .summary = "judge and gate what mcpspar.yml names",
   .usage = "[OPTION]... [SUBJECT]...\n",
   .description =
     "Judges the subjects in mcpspar.yml, or those of them that are named, merges the results and\n"
     "gates them by the file's baseline and thresholds. An option replaces the file's setting.\n",
   .examples = "--shard 2/4 --out shard-2\n"
               "http --update-baseline\n"},

  {"matrix", COMMAND_MATRIX, cli_matrix,
   .summary = "try real clients against real servers",
   .usage = "[OPTION]... [SUBJECT]...\n",
   .description =
     "Has each client in mcpspar.yml make a fixed tour of each server there, through the proxy and\n"
     "in each era, and says what worked and which side was at fault (docs/matrix.md). Naming a\n"
     "client leaves the other clients out, and naming a server the other servers.\n",
   .examples = "--out reports\n"
               "--config sdks.yml --transport http my-client\n"},

  {"gate", COMMAND_GATE, cli_gate,
   .summary = "merge results, and say what blocks a release",
   .usage = "[OPTION]... RESULTS...\n",
   .description =
     "Merges the runs and shards of one subject, and names each requirement that blocks its\n"
     "release. Missing shards, different subjects, and empty or unfinished results never pass.\n"
     "What no option sets comes from mcpspar.yml, if there is one, and then from the runs.\n" RESULTS,
   .examples = "shard-*/results.json --min-coverage must=100,should=80\n"
               "http stdio --baseline known.yml --require 'jsonrpc:*'\n"
               "reports --tests junit.xml --require 'house:*'\n"
               "reports --against last-release.json\n"},

  {"report", COMMAND_REPORT, cli_report,
   .summary = "merge results, and write the reports again",
   .usage = "RESULTS... [OPTION]...\n",
   .description =
     "Merges results and writes every report again, with their transcripts. Results of several\n"
     "subjects are laid side by side. The exit status is that of the results.\n" RESULTS,
   .examples = "shard-1 shard-2 --out reports\n"
               "typescript python --format markdown\n"},

  {"diff", COMMAND_DIFF, cli_diff, .writes_no_report = true,
   .summary = "list what changed between two results",
   .usage = "OLD NEW [--format text|json]\n",
   .description =
     "Lists the changes to what a server offers, breaking ones first, and the requirements and\n"
     "scenario runs whose verdict changed. Each of OLD and NEW is a results.json, or a folder that\n"
     "holds one. The exit status is 0 whatever changed: to refuse a regression, use\n"
     "\"mcpspar gate NEW --against OLD\", and for a breaking change add --no-breaking-changes.\n",
   .examples = "last-release.json reports\n"},

  {"driver", COMMAND_DRIVER, cli_driver, .passes_on = true, .writes_no_report = true,
   .summary = "run an included driver or fixture server of a real SDK",
   .usage = "[SDK/client | SDK/server --stdio | SDK/server --port N]\n",
   .description =
     "Runs the driver or the fixture server of a real SDK, which installs that SDK on first use\n"
     "(docs/drivers.md). With no name it lists them. It is meant as the subject of another command,\n"
     "as in: mcpspar client -- mcpspar driver typescript-v2/client\n",
   .examples = "python-v2/server --port 3000\n"},

  {"list", COMMAND_LIST, cli_list, .writes_no_report = true, .operands = CHOOSE_LIST,
   .summary = "show the scenarios, requirements, profiles, revisions or settings",
   .usage = "scenarios|requirements [OPTION]...\n"
            "profiles|revisions|settings\n",
   .description = "Shows what the catalogue has, as text or json.\n",
   .examples = "scenarios --role server\n"
               "requirements --requirement 'mrtr:*' --format json\n"},

  {"explain", COMMAND_EXPLAIN, cli_explain, .writes_no_report = true, .operands = CHOOSE_REQUIREMENT,
   .summary = "show one requirement and its source",
   .usage = "ID [--include FILE]...\n",
   .description =
     "Shows a requirement: its level, whom it binds, how it is checked and where the\n"
     "specification states it. --include, or --scenario, adds the requirements of your own file.\n",
   .examples = "lifecycle:discover:retry-on-32022\n"},

  {"selftest", COMMAND_SELFTEST, cli_selftest,
   .summary = "prove that each check catches its fault",
   .usage = "[OPTION]... [FAULTS]...\n",
   .description =
     "Judges the built-in reference peers: as they are and in legal variants, where no check may\n"
     "complain, and with each seeded fault, where its requirement must. FAULTS picks files of\n"
     "faults and variants by name, folder or glob; \"reference\" is the peers as they are.\n",
   .examples = "--requirement 'subscriptions:*'\n"
               "server/mrtr 'client/legal*'\n"},
  {0},
};
// clang-format on

const command *cli_find_command(const char *name) {
  const command *cmd = commands;
  while (cmd->name && !text_is(cmd->name, name))
    cmd++;
  return cmd->name ? cmd : NULL;
}

texts cli_command_names(arena *a) {
  texts names = {0};
  for (const command *cmd = commands; cmd->name; cmd++)
    list_add(a, names, cmd->name);
  return names;
}
