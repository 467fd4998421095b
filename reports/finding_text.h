/* A finding as lines of text, which every format but the page shows alike. They are appended to a
 * buffer that the caller owns. */
#ifndef MCPSPAR_FINDING_TEXT_H
#define MCPSPAR_FINDING_TEXT_H

#include "reports/findings.h"

/* All that a reader needs to act on it. */
void finding_text(buf *out, arena *a, const char *indent, const report_finding *f);

/* The same for one broken row, with no word of others. */
void finding_text_of_row(buf *out, arena *a, const char *indent, const requirement_row *row);

/* What was expected and observed, and the events behind it. */
void finding_text_of_break(buf *out, const char *indent, const finding_detail *detail);

#endif
