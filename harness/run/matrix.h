/* Real clients against real servers: a tour for each pair and era, through the proxy. */
#ifndef MCPSPAR_MATRIX_H
#define MCPSPAR_MATRIX_H

#include "harness/run/run.h"

/* A client with a driver, or a server. Its options' `name` is what the matrix calls it. */
typedef LIST(run_options) matrix_subjects;

/* `whole` has what is common to all: the filters, the baseline and where to write. Otherwise as
 * run_execute, and `hooks` has the catalogue. */
results *matrix_execute(event_loop *loop, arena *a, const run_options *whole,
                        matrix_subjects subjects, const run_hooks *hooks, buf *error);

#endif
