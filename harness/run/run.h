/* One run: find out what the subject is, play the scenarios against it, and judge them. */
#ifndef MCPSPAR_RUN_H
#define MCPSPAR_RUN_H

#include "harness/io/hub.h"
#include "harness/judge/catalogue.h"
#include "harness/judge/scope.h"
#include "harness/run/pool.h"
#include "harness/run/shard.h"

/* Called as each scenario run gets its verdict, in no fixed order. */
typedef void run_progress(void *context, const cJSON *row, size_t done, size_t total);

/* Called once the options have proved usable, before the subject is started. */
typedef void run_begun(void *context);

/* What lets selftest make many short runs. */
typedef struct {
  catalogue *catalogue;
  pool *workers;           /* or NULL for new ones */
  const char *requirement; /* the run ends once this is broken */
} run_trial;

/* All of it is lent. Pointers are NULL for what was not given. */
typedef struct {
  scope scope;
  cJSON *command; /* the driver, or a stdio server */
  const char *url;
  const char *start;
  cJSON *headers;
  const char *issuer;        /* the port of an authorization server that the subject trusts */
  const char *issuer_key;    /* a file */
  const char *issuer_claims; /* a JSON object */
  cJSON *origins;            /* those that may be contacted, beside the URL's */
  cJSON *calls;              /* each NAME or NAME=JSON */
  cJSON *settings;           /* numbers, by name */
  bool fixtures;
  bool official_driver;
  const char *name; /* for the subject, in place of the one that it gives */
  const char *baseline;
  bool update_baseline;
  cJSON *rules; /* of the gate (harness/judge/gate.h) */
  shard shard;
  const char *out;
  int jobs;
  int repeat; /* how often each scenario run is played; 0 is once */
  int64_t timeout_ms;
  bool verbose;
  bool keep_secrets;
  bool brief;              /* for selftest: one transport will do for each fault */
  const char *recording;   /* what the scenario was written from, if its file will not stay */
  const char *description; /* of the built-in catalogue, as JSON */
  const char *program;     /* this executable, for spawning */
  const char *invoked_as;  /* and as the user typed it, for rerun commands */
  const cJSON *overlays;   /* for selftest: the only files of peers/reference/faults/ to try */
  const run_trial *trial;
  run_begun *begun;
  run_progress *progress;
  void *progress_context; /* for both */
} run_options;

enum { RUN_DEFAULT_TIMEOUT_MS = 5000 };

/* Returns the results, which the caller owns, or NULL and the cause in `error` if the options are
 * wrong. `h` should catch signals: one ends the run early, with "interrupted" in the results. */
cJSON *run_execute(hub *h, const run_options *options, buf *error);

/* Loads the catalogue in this process, with the user's `files` and as of the `version` that is
 * pinned, or 0. The caller owns its description. */
cJSON *run_describe(const cJSON *files, int version);

/* The same from the text that the build prepared, or NULL if files or a pin make that differ. */
cJSON *run_prepared_description(const char *text, const cJSON *files, int version);

/* What every job has from the options. Takes over `files`. The caller owns the job. */
cJSON *run_new_job(const run_options *options, cJSON *files);

/* Makes the folders under --out. False, with the cause in `error`, if it cannot. */
bool run_prepare_out(const run_options *options, buf *error);

/* The baseline that the options name, which the caller owns, or NULL and the cause in `error`. */
cJSON *run_load_baseline(const run_options *options, const catalogue *c, buf *error);

/* Concludes the results by that baseline and the options' rules (see gate_conclude). */
void run_gate(const run_options *options, const catalogue *c, const cJSON *baseline, bool always,
              cJSON *results);

#endif
