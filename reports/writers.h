/* The writer of each format. Each reads only the results. */
#ifndef MCPSPAR_WRITERS_H
#define MCPSPAR_WRITERS_H

#include "harness/results/report.h"

report_writer report_text, report_junit, report_tap, report_html, report_markdown, report_github,
    report_badge;
comparison_writer compare_text, compare_html, compare_markdown, compare_github;

#endif
