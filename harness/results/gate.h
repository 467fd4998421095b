/* Whether results are good enough to release. */
#ifndef MCPSPAR_GATE_H
#define MCPSPAR_GATE_H

#include "harness/results/offer_changes.h"
#include "harness/results/results.h"

/* All of it is lent. Pointers are NULL for what was not given. */
typedef struct {
  gate_rules rules; /* each takes the place of the same rule in the results */
  const baseline *baseline;
  const char *update;         /* the baseline's file, if it is to be rewritten */
  const catalogue *known_ids; /* for that */
  const catalogue *catalogue; /* that of the results */
  const scope *asked;         /* all that it names has to be judged */
  bool always;                /* give the outcome even if there is no rule */
} gate;

/* Applies the baseline and the rules to results whose requirements have verdicts, and concludes
 * them. */
void gate_conclude(const gate *g, results *r);

static inline bool gate_has_rules(const gate_rules *rules) {
  return rules->min_coverage.count || rules->require.count || rules->against.count;
}

/* The rules' threshold for the level, which is added at 0 if they have none. */
threshold *gate_threshold(arena *a, gate_rules *rules, const char *level_name);

/* Makes the rules of `merged` at least as strict as those of `part`. */
void gate_inherit_rules(results *merged, const results *part);

/* Blocks the gate for each requirement that falls short of one of the results' rules. */
void gate_apply_rules(results *r, const catalogue *c);

/* The changes that the results' rules ask about. If they cannot be found, that becomes a problem of
 * the results. */
offer_changes gate_find_changes(results *r);

/* Blocks the gate for each that is breaking or undecided. */
void gate_block_changes(results *r, offer_changes found);

/* Blocks the gate for a requirement's row, saying what became of it and what to do. `why` ends the
 * message. */
void gate_block_row(results *r, const char *kind, const requirement_row *row, const char *why);

#endif
