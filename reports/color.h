/* Colour and padding for the terminal, appended to a buffer that the caller owns. */
#ifndef MCPSPAR_COLOR_H
#define MCPSPAR_COLOR_H

#include "harness/results/report.h"

typedef enum { BOLD = 1, DIM = 2, RED = 31, GREEN = 32, YELLOW = 33, MAGENTA = 35 } color;

/* The widths of a verdict: for what was judged, and for every verdict. */
enum { NARROW_VERDICT = 5, WIDE_VERDICT = 14 };

void color_text(buf *out, report_style style, color which, int width, const char *text);
void color_verdict(buf *out, report_style style, verdict v, bool waived, int width);

/* PASSED, FAILED and so on. */
void color_headline(buf *out, report_style style, const results *r);

/* Adds a heading above the first row of a revision and role, and says whether it did. */
bool color_heading(buf *out, report_style style, const requirement_row *row,
                   const requirement_row *previous);

#endif
