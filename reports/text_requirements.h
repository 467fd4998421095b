/* The terminal's lists of requirements, appended to a buffer that the caller owns. */
#ifndef MCPSPAR_TEXT_REQUIREMENTS_H
#define MCPSPAR_TEXT_REQUIREMENTS_H

#include "harness/results/report.h"
#include "reports/findings.h"
#include "reports/repeats.h"

/* A line for each one at each revision. */
void text_list_requirements(buf *out, const results *r, report_style style);

/* A line for each one that was broken, in the order of the findings, or ended in an error. */
void text_list_troubled(buf *out, const results *r, report_style style, report_findings findings,
                        repeats all);

/* The commonest reasons why a requirement was not exercised. */
void text_list_gaps(buf *out, const results *r, repeats all);

#endif
