/* The results as a flat list of tests, which is how JUnit and TAP see them: the run's own
 * problems, then each requirement, then the gate, then each scenario run. */
#ifndef MCPSPAR_POINTS_H
#define MCPSPAR_POINTS_H

#include "harness/results/results.h"

typedef enum { POINT_PASSED, POINT_FAILED, POINT_ERROR, POINT_SKIPPED, POINT_WAIVED } point_outcome;

/* The text is printable. `detail` has several lines; the rest have one. */
typedef struct {
  buf group, name, message, detail;
  const char *verdict;
  const char *link; /* lent by the results, and not made printable; NULL if there is none */
  point_outcome outcome;
  int64_t duration_ms;
  bool is_blocker; /* of the gate */
  bool is_news;    /* something is amiss, and no other point says the same */
  size_t place;    /* among the news, where the most harmful finding comes first */
} point;

/* Points of one group are neighbours. The caller ends the list with points_free. */
typedef struct {
  point *items;
  size_t count;
} point_list;

point_list points_of(const results *r);

/* Those that are news, by their `place`. The list lives in the arena. */
typedef LIST(const point) point_news;
point_news points_news(arena *a, const point_list *list);

void points_free(point_list *list);

static inline bool point_blocks(const point *p) {
  return p->outcome == POINT_FAILED || p->outcome == POINT_ERROR;
}

/* Its verdict, unless that would hide the baseline's or the gate's part in it. */
static inline const char *point_label(const point *p) {
  return p->outcome == POINT_WAIVED ? "known failure" : p->is_blocker ? "blocked" : p->verdict;
}

#endif
