/* What the C asks of the Lua, and what comes back. harness/lua/commands/main.lua has the other
 * side. Answers live in an arena. */
#ifndef MCPSPAR_JOB_H
#define MCPSPAR_JOB_H

#include "harness/io/loop.h"
#include "harness/results/verdicts.h"
#include "harness/run/options.h"

/* In multiples of --timeout. A subject gets longer to start, and a script's deadline leaves room
 * for that and for several waits that run out. */
enum { STARTUP_TIMEOUTS = 2, DEADLINE_TIMEOUTS = 6 };

typedef struct {
  const char *url, *key;
  cJSON *claims;
} trusted_issuer;

/* The search for a short form of a conversation. */
typedef struct {
  const char *id, *error; /* the requirement that it has to break, or else the error to end in */
  cJSON *tries;           /* so far; NULL once it is over */
  bool keeps_subject;     /* the next try needs no new start */
  const char *source, *steps;
  texts broken; /* by that source */
  bool fails, is_steady;
} shrinking;

typedef struct {
  const char *kind; /* a module of harness/lua/commands/ */
  run_options options;
  texts files; /* the user's Lua files */
  int64_t startup_ms, deadline_ms;
  texts revisions; /* the only ones that detection need look for */
  trusted_issuer *issuer;
  subject *subject;
  subject *client; /* of a matrix, whose subject is the server, */
  texts driver;    /* and its command */
  scenario_run *run;
  bool fresh_process;
  bool is_alone; /* no other job runs beside it */
  shrinking *shrinking;
  const char *scratch; /* see driverless.h */
  texts hung;          /* see hangs.h */
  texts recordings;
  int64_t processes;         /* how many may check those at once */
  const char *transcript;    /* of a live capture, under --out */
  texts texts;               /* to mask, or the scenarios for a host with a window */
  const char *scenario_file; /* that a replay is to be saved as */
  cJSON *entries;            /* of the user's, to be read or to be written as a project's file */
  bool lacks_variables;      /* those of a host's file need not be set */
} job;

/* A server as a host's file has it. */
typedef struct {
  const char *url;
  texts command, headers, secrets;
} listed_server;

/* What came of a scenario run's waits. A use is a method, with the tool, prompt or resource that it
 * names. */
typedef struct {
  texts answered, timed_out;
  const char *hung; /* the use that ended the run */
} waits;

typedef struct answer {
  run_report report;   /* also the `error` of any job */
  const char *mistake; /* of the user's */
  subject *subject;
  bool subject_lost;
  shrinking *shrinking;
  waits waits;
  texts reused_after; /* the runs that its stdio process had served before */
  const char *header; /* with a token, and that token's claims */
  cJSON *claims;
  LIST(struct answer) runs; /* of a capture */
  matrix_cells cells;
  texts profiles, notices;
  texts problems;     /* what a capture was to judge, and could not */
  texts texts;        /* masked */
  const char *source; /* of a replay */
  cJSON *own_tools;
  listed_server listed;
} answer;

extern const record_type issuer_type, second_attempt_type;

/* A job with all that the options say. */
job job_new(arena *a, const run_options *options, const char *kind);

/* The caller owns the tree. */
cJSON *job_write(const job *j);

/* Takes over `reply`. */
answer *job_read_answer(arena *a, cJSON *reply);

/* Does the job in this process, and returns the reply, which the caller owns. `loop` may be NULL.
 */
cJSON *job_call(event_loop *loop, const job *j);

/* The catalogue as the build described it, or NULL if the job's files or pin make it differ. The
 * caller owns the tree. */
cJSON *job_prepared_description(const job *j);

#endif
