/* The parts of the results, with the names that they have in results.json (docs/formats.md). They
 * live in the arena of their results. A text that is absent is NULL. */
#ifndef MCPSPAR_ROWS_H
#define MCPSPAR_ROWS_H

#include "harness/results/catalogue.h"
#include "harness/results/offer.h"
#include "harness/results/own_test_rows.h"

/* An event of a transcript, in words. */
typedef struct {
  int64_t seq;
  const char *text, *from, *raw;
  bool upstream; /* it is between a gateway and the server behind that */
} event_line;

typedef LIST(event_line) event_lines;

/* What lies behind a verdict: its first break, or else the first time that it was met. */
typedef struct {
  const char *expected, *observed;
  const char *circumstances; /* if it took a replay to break it */
  texts events;              /* numbers */
  event_lines evidence;
  const char *waiver; /* the baseline's reason */
} finding_detail;

/* What one scenario run showed of one requirement. */
typedef struct {
  const char *id, *revision;
  verdict verdict;
  bool waived;
  int64_t met, broken;
  finding_detail detail;
  const char
      *output; /* the standard error of its own exchange, if that can be told from the rest */
  const char
      *if_unrepeated; /* the ID that takes the blame, unless a second attempt breaks it too */
} finding;

/* A scenario in one case, revision and transport: at first a row of the plan, and then its result.
 */
typedef struct {
  const char *name, *role, *revision, *transport, *title, *file, *case_name;
  texts checks;
  int64_t attempt;    /* from 1, under --repeat */
  int64_t shard;      /* if it was left to another */
  bool is_alone;      /* it is played before the others, and beside none */
  bool first_attempt; /* it went wrong among other traffic, and by itself it did not */
  texts after;        /* the runs that its process had served */
  const char *transcript, *recording, *rerun;
  verdict verdict;
  const char *reason;
  bool control_failed, waived, flaky;
  bool was_timed;
  int64_t duration_ms;
  const char *output;
  event_lines traffic;
  LIST(finding) findings;
} scenario_run;

typedef LIST(scenario_run) scenario_runs;

typedef struct {
  const char *scenario, *transport, *transcript, *rerun, *output;
  finding_detail detail;
} example;

/* The verdict on a requirement, for one role at one revision. */
typedef struct {
  const char *id, *role, *revision, *profile, *summary, *link;
  level level;
  bool passive, unobservable;
  verdict verdict;
  const char *reason;
  int64_t met, broken;
  bool waived;
  bool deferred;          /* to other shards */
  test_outcome own_tests; /* of the project's tests that name it, */
  bool by_own_tests;      /* and whether they stand in for a pass */
  example *example;
  requirement_advice advice; /* if it is broken */
  const char *reported_with; /* an ID that the very same messages break */
} requirement_row;

typedef LIST(requirement_row) requirement_rows;

/* A problem keeps the run from being judged, and a notice does not. By its `kind`, a gate names it
 * and a merge can take it back. */
typedef struct {
  const char *message, *output, *kind;
  const char *steps, *rerun; /* of a scenario that was found */
} remark;

typedef LIST(remark) remarks;

/* A failure that the user knows of. It needs no catalogue, so results can carry it to a gate. */
typedef struct {
  const char *id, *where;  /* what the file calls it, and "file:line" */
  int64_t line, last_line; /* of its first and last keys */
  const char *reason, *expires, *scenario, *role, *revision, *transport;
  bool flaky;    /* it may pass without being stale */
  bool official; /* the id names a scenario of the official suite, */
  bool partial;  /* which checks more than its counterparts here */
  LIST(requirement) requirements;
  texts scenarios; /* patterns */
} baseline_entry;

typedef LIST(baseline_entry) baseline;

/* What one run's filters left out, by which a baseline's entry is known to be stale or only unseen.
 */
typedef struct {
  const char *role;
  texts transports, requirements, revisions_left_out;
  scenario_runs left_out;
  bool skipped; /* a subject of the project that was not run at all */
} selection;

typedef struct {
  const char *level;
  int64_t hundredths; /* of a percent */
} threshold;

/* Results keep the rules of their gate, so that merging never loosens one. */
typedef struct {
  LIST(threshold) min_coverage;
  texts require;            /* patterns of IDs that have to pass */
  requirement_rows against; /* the id, role and revision of what passed before */
  bool no_breaking_changes;
  offers offers; /* what the server offered before, for that */
  own_tests *tests;
} gate_rules;

typedef struct {
  const char *kind, *id, *role, *revision, *message, *advice;
} blocker;

typedef LIST(blocker) blockers;

typedef struct {
  gate_rules rules;
  blockers blockers;
  tested_requirements *own_tests;
  bool passed;
} gate_outcome;

/* Shards count from 1. A count of 0 is a run that is not sharded. */
typedef struct {
  int64_t index, count;
  const char *plan; /* the same for shards that fit together */
} shard;

#endif
