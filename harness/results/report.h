/* What reports/ provides to the command line. It is declared here so that nothing in harness/ has
 * to know that folder. Each function appends to a buffer that the caller owns. */
#ifndef MCPSPAR_REPORT_H
#define MCPSPAR_REPORT_H

#include "harness/results/results.h"

typedef struct {
  bool color;
  bool verbose;
} report_style;

typedef void report_writer(buf *out, const results *r, report_style style);
typedef void comparison_writer(buf *out, results_list subjects, report_style style);

typedef struct {
  const char *name;
  const char *file; /* its name under --out, or NULL */
  const char
      *mark; /* on some line of every such file, also of a comparison and of earlier releases */
  report_writer *write;
  const char *comparison_file;
  comparison_writer *compare; /* NULL if the format holds only one subject */
} report_format;

/* Ended by a NULL name. */
extern const report_format report_formats[];

/* What kept the run from being judged, as plain lines. */
void report_problems(buf *out, const results *r);

/* One terminal line that the next overwrites. */
void report_progress(buf *out, const scenario_run *run, size_t done, size_t total, size_t failed,
                     int width);

void report_diff(buf *out, const results *before, const results *after, bool as_json);

/* A name for the folder of the subject at `position`, from 1. It is one path component whatever the
 * subject calls itself, and no two positions share one. */
void report_folder(buf *out, const results *r, int position);

/* A line for each item of the catalogue, and all about one requirement. */
void report_requirement_line(buf *out, const requirement *req, int width);
void report_scenario_line(buf *out, const scenario *sc, int width);
void report_explanation(buf *out, const requirement *req);

#endif
