/* The one conclusion that every format shows, so that none of them can call a run a clean pass when
 * another would not. */
#ifndef MCPSPAR_OUTCOME_H
#define MCPSPAR_OUTCOME_H

#include "harness/results/results.h"

typedef enum {
  OUTCOME_CLEAN,
  OUTCOME_QUALIFIED, /* passed, but with known failures or warnings, or narrowed */
  OUTCOME_INCOMPLETE,
  OUTCOME_FAILED,
  OUTCOME_UNJUDGED,
} outcome_kind;

/* The text is static. */
typedef struct {
  outcome_kind kind;
  const char *headline;        /* "PASSED", "FAILED" and so on */
  int failed, known, warnings; /* requirements, each once however many revisions it is broken at */
  bool complete;
} outcome;

outcome outcome_of(const results *r);

/* Appends whatever qualifies the headline, each behind a comma. None of it is a subject's text. */
void outcome_add_caveats(buf *out, const results *r);

/* Appends "MUST 9/20 SHOULD 1/5", for the levels that apply, with `separator` between them. */
void outcome_add_coverage(buf *out, const results *r, const char *separator);

/* Appends ", summed over 4 revisions", if coverage counts a requirement at more than one. */
void outcome_add_coverage_scope(buf *out, const results *r);

/* Append "9 pass, 1 fail, 2 known". As in the lists, a requirement counts once for each verdict
 * that it has, at however many revisions. */
void outcome_add_requirement_counts(buf *out, const results *r);
void outcome_add_run_counts(buf *out, const results *r);

/* Those members of the results, and "outcome": {"kind", "headline", "caveats"}. The caller owns it.
 */
cJSON *outcome_write(const results *r, texts members);

/* A row's verdict, or "known" if the baseline expects it. */
static inline const char *outcome_label(const requirement_row *row) {
  return row->waived ? "known" : verdict_names[row->verdict];
}

#endif
