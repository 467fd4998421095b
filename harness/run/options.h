/* What a run is asked to do. All of it is lent, and a pointer is NULL for what was not given.
 * harness/cli/option_table.c says what each option means. */
#ifndef MCPSPAR_RUN_OPTIONS_H
#define MCPSPAR_RUN_OPTIONS_H

#include "harness/results/results.h"

typedef struct {
  scope scope;

  texts command; /* the driver, or a stdio server */
  const char *url, *start, *name;
  texts urls;       /* of all the replicas, of which `url` is the first; none for a single server */
  int64_t replicas; /* how many --start is to start */
  texts headers, calls, origins, excluded;
  const char *issuer, *issuer_key, *issuer_claims;
  bool fixtures, official_driver, host, check_driver;
  texts lacks;
  const char *mcp_config, *mcp_server, *tools;
  bool call_read_only;
  cJSON *own_tools; /* what was read from `tools` */
  texts secrets;    /* to mask, whatever names they go by */

  named_texts settings;
  int64_t timeout_ms, jobs, repeat;
  shard shard;
  int64_t explore;
  const char *seed;
  const char *circumstances;
  int64_t sample; /* of selftest */

  const char *baseline;
  bool update_baseline;
  gate_rules rules;
  bool is_in_full; /* further steps are taken at every revision, as selftest needs */
  bool is_part;    /* of a project or of selftest, so it need not judge all that is in scope */

  const char *out, *format;
  bool verbose, keep_secrets, keep_content;

  int64_t port;
  bool stdio;
  const char *inject;

  const char *program;     /* this executable, for spawning */
  const char *description; /* of the built-in catalogue, as JSON */
  const char *invoked_as;  /* the program as the user typed it, for rerun commands, */
  const char *repeated;    /* and the options and the command that those end with */
  const char *recording;   /* what the scenario was written from, if its file will not stay */
} run_options;

static inline bool is_gateway(const run_options *o) {
  return text_is(o->scope.role, "gateway");
}

#endif
