/* Rows that say the same, which a report for people tells once: a requirement or a blocker that
 * fares alike at several revisions, and scenario runs that ended for one reason, as all do with a
 * broken driver. All of it lives in the arena of the results. */
#ifndef MCPSPAR_REPEATS_H
#define MCPSPAR_REPEATS_H

#include "harness/base/text.h"
#include "harness/results/results.h"

typedef struct {
  arena *arena;
  lookup *alike;
} repeats;

/* What the rows of a requirement that fares alike have in common. */
#define REPEAT_KEY(row)                                                                            \
  TEXTS((row)->id, (row)->role, verdict_names[(row)->verdict], (row)->waived ? "waived" : "")

repeats repeats_in(const results *r);

/* The revisions of the row and of those like it, or none if it repeats an earlier row. */
texts repeats_of_requirement(repeats all, const requirement_row *row);
texts repeats_of_blocker(repeats all, const blocker *b);
texts repeats_of_run(repeats all, const scenario_run *run);

/* Whether a finding has all that the blocker's advice would say. */
static inline bool repeats_finding(const blocker *b) {
  return text_is(b->kind, "failure");
}

#endif
