/* The terminal's lists of requirements, appended to a buffer that the caller owns. */
#ifndef MCPSPAR_TEXT_REQUIREMENTS_H
#define MCPSPAR_TEXT_REQUIREMENTS_H

#include "harness/results/report.h"
#include "reports/repeats.h"

/* A line for each one at each revision. */
void text_list_requirements(buf *out, const results *r, report_style style);

/* A line for each one that was broken or ended in an error, worst first. */
void text_list_troubled(buf *out, const results *r, report_style style, repeats all);

/* The commonest reasons why a requirement was not exercised. */
void text_list_gaps(buf *out, const results *r);

/* Orders the troubled ones: 0 for what fails the run, up to TEXT_KNOWN. -1 for all others. */
enum { TEXT_KNOWN = 2 };
int text_urgency(const results *r, const requirement_row *row);

#endif
