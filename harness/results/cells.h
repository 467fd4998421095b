/* The cells of a matrix (docs/matrix.md). They live in the arena of their results. */
#ifndef MCPSPAR_CELLS_H
#define MCPSPAR_CELLS_H

#include "harness/results/rows.h"

typedef struct {
  const char *name;
  verdict verdict;
  const char *reason;
  const char *at_fault; /* a role, if it failed and the traffic shows whose doing that is */
  event_lines exchange;
} tour_step;

/* One client's tour of one server, in one era. It has a scenario run for each side, unless the two
 * have nothing in common there. */
typedef struct {
  const char *client, *server, *era, *revision, *transport;
  const char *scenario; /* the name of those runs */
  const char *reason;   /* why there was no tour, or why it was not judged in full */
  LIST(tour_step) steps;
  /* These follow from the steps and the runs. */
  verdict verdict;
  bool worked, waived;
  texts at_fault;
} matrix_cell;

typedef LIST(matrix_cell) matrix_cells;

extern const record_type cell_type;

bool cell_has_run(const matrix_cell *cell, const scenario_run *run);

void cells_conclude(arena *a, matrix_cells cells, scenario_runs runs, bool strict);

#endif
