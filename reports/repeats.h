/* Rows that say the same, which a report for people tells once. The caller ends each index with
 * row_index_free. */
#ifndef MCPSPAR_REPEATS_H
#define MCPSPAR_REPEATS_H

#include "harness/judge/row_index.h"

/* A requirement that fares alike at several revisions. */
row_index repeats_of_requirements(const cJSON *results);

/* The same among what blocks the gate. */
row_index repeats_of_blockers(const cJSON *results);

/* Scenario runs that ended for one reason, as all do with a broken driver. */
row_index repeats_of_runs(const cJSON *results);

/* The entry of `row`, which leads to its repeats, or NULL if it is a repeat itself. */
const row_entry *repeats_lead(const row_index *index, const cJSON *row);

/* The revisions of the entry and of those that follow it, with commas between them. */
void repeats_add_revisions(buf *out, const row_entry *entry);

/* A line that names the revisions of the repeats of `lead`, if it has any. */
void repeats_add_field(buf *out, const char *indent, const row_entry *lead);

#endif
