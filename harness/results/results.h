/* The results of a run, or of several that were merged. They live in an arena. */
#ifndef MCPSPAR_RESULTS_H
#define MCPSPAR_RESULTS_H

#include "harness/base/status.h"
#include "harness/results/cells.h"
#include "harness/results/rows.h"
#include "harness/results/scope.h"

enum { RESULTS_FORMAT = 1, RESULTS_MOST_SHARDS = 1000 };

typedef struct {
  const char *name, *version;
} release;

typedef struct {
  int64_t of[VERDICT_END];
} verdict_counts;

typedef struct {
  verdict_counts requirements, scenarios;
} totals;

typedef struct {
  arena *arena;
  const char *source; /* what messages call them, when they are merged */
  int64_t format;
  release tool, catalogue;
  const char *started, *role;
  texts profiles;
  bool strict, filtered, complete, interrupted;
  subject subject;
  remarks problems, notices;
  requirement_rows requirements;
  scenario_runs scenarios;
  matrix_cells matrix;
  baseline baseline, stale;
  LIST(selection) selections;
  shard *shard;
  gate_outcome *gate;
  totals counts;
  coverage coverage;
  int64_t exit_status, duration_ms;
} results;

typedef LIST(results) results_list;

results *results_new(arena *a, const scope *s);

/* `path` is a results.json or a folder that holds one. NULL, with the file and the cause in
 * `error`, if they cannot be used. */
results *results_load(arena *a, const char *path, buf *error);

extern const record_type coverage_type, event_line_type, results_type, requirement_row_type,
    example_type, scenario_run_type, finding_type, selection_type, baseline_entry_type, remark_type,
    blocker_type;

/* Each returns what it added, for its other members. */
PRINTF_LIKE(2) remark *results_add_problem(results *r, const char *format, ...);
PRINTF_LIKE(2) remark *results_add_notice(results *r, const char *format, ...);
blocker *results_add_blocker(results *r, blocker b);

/* A copy of the end of what a subject wrote, or NULL if that is nothing. */
const char *results_keep_output(results *r, const char *output);

/* The gate's outcome, which is made if there is none. */
gate_outcome *results_gate(results *r);

static inline blockers results_blockers(const results *r) {
  return r->gate ? r->gate->blockers : (blockers){0};
}

static inline bool results_are_complete(const results *r) {
  return r->complete && !r->interrupted;
}

static inline bool results_are_one_shard(const results *r) {
  return r->shard && r->shard->count > 1;
}

static inline bool results_fail_by(const results *r, const requirement_row *row) {
  return verdict_blocks(row->verdict, row->waived, r->strict);
}

/* What tells the rows of requirements apart. */
#define ROW_KEY(row) TEXTS((row)->id, (row)->role, (row)->revision)

/* The rows, by ROW_KEY. */
lookup *results_index(arena *a, requirement_rows rows);

typedef struct {
  const scenario_run *run;
  const finding *finding;
} run_finding;

/* Each run_finding that is broken, by the ROW_KEY of its requirement. */
lookup *results_breaks(arena *a, const results *r);

/* Whether the first makes the plainer example of the two, which have one verdict. */
bool results_is_plainer(run_finding one, run_finding other);

/* `f` may be NULL. */
example *results_new_example(results *r, const scenario_run *run, const finding *f);

/* Marks the attempts of each scenario run that disagree as flaky, and adds a notice for the run. */
void results_mark_flaky(results *r);

/* Sets `reported_with`. */
void results_mark_overlaps(results *r);

/* Sets the counts, the coverage and the exit status. It may be called again. */
exit_status results_conclude(results *r);

#endif
