/* A matrix in words, appended to a buffer that the caller owns. */
#ifndef MCPSPAR_REPORTS_MATRIX_H
#define MCPSPAR_REPORTS_MATRIX_H

#include "harness/results/report.h"

/* "CLIENT -> SERVER (ERA, TRANSPORT)" */
void matrix_add_name(buf *out, const matrix_cell *cell);

/* Whether it worked, and which side was at fault; or why there was no tour. */
void matrix_add_outcome(buf *out, const matrix_cell *cell);

/* A line for each step that failed, or with `all` for each step; and for what each side broke. */
void matrix_add_details(buf *out, const char *indent, const results *r, const matrix_cell *cell,
                        bool all);

/* All the cells, if the results have any. */
void matrix_add_text(buf *out, const results *r, report_style style);

#endif
