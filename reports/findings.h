/* What a report for people tells: the broken requirements, grouped by their cause, with the most
 * harmful first and those that the baseline expects last. It lives in the arena of the results. */
#ifndef MCPSPAR_FINDINGS_H
#define MCPSPAR_FINDINGS_H

#include "harness/results/results.h"

/* A requirement of one role that is broken alike at some revisions. */
typedef struct {
  requirement_rows rows;
  const requirement_row *shown; /* the one whose evidence is told */
  size_t runs;                  /* how many scenario runs broke that */
} broken_requirement;

typedef struct {
  LIST(broken_requirement) broken; /* it is told under the first, which has the worst verdict */
  requirement_advice advice;
  bool blocks; /* it makes the run fail */
} report_finding;

typedef LIST(report_finding) report_findings;

/* With `by_revision`, each revision has findings of its own. */
report_findings findings_of(const results *r, bool by_revision);

static inline const requirement_row *finding_row(const report_finding *f) {
  return f->broken.items[0]->shown;
}

/* Those of its rows, beginning with the one that is shown. */
texts finding_revisions(arena *a, const broken_requirement *one);

#endif
