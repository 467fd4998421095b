/* The phrases that the reports share. Whatever came from a subject is made printable here, so that
 * it stays text in every format. All of it is appended to a buffer that the caller owns, and a text
 * that is NULL adds nothing. */
#ifndef MCPSPAR_WORDING_H
#define MCPSPAR_WORDING_H

#include "harness/results/results.h"

/* `text` without "##[", which GitHub's runner obeys as a command anywhere in a line of a job's log.
 * The bracket becomes an escape that means the same in JSON. */
void wording_add_inert(buf *out, const char *text);

/* The same for JSON, which this deletes. */
void wording_add_json(buf *out, cJSON *json);

/* A text, on one line. */
void wording_text(buf *out, const char *text);

/* `pattern`, with each %s replaced by such a text. It has no other conversion. */
PRINTF_LIKE(2) void wording_format(buf *out, const char *pattern, ...);

/* Such a text, filled up with spaces. */
void wording_padded(buf *out, const char *text, size_t width);

/* Such texts, behind `prefix` if there are any. */
void wording_list(buf *out, const char *prefix, texts list, const char *separator);

/* A line for the revisions that follow the first, if there are any. */
void wording_also_at(buf *out, const char *indent, texts revisions);

/* "the client NAME VERSION", with as much of that as is known, or the like for both sides. */
void wording_judged(buf *out, const results *r);

/* " on http, stdio", if they are known. */
void wording_transports(buf *out, const results *r);

/* The catalogue's version behind `prefix`, if the results have one. */
void wording_catalogue(buf *out, const char *prefix, const results *r);

/* ")", or where both sides were judged ", ROLE)". */
void wording_close_brackets(buf *out, const results *r, const char *role);

/* "label  text" on a line of its own, if there is a text. */
void wording_field(buf *out, const char *indent, const char *label, const char *text);

/* The same, over as many lines as a terminal needs for it. */
void wording_wrapped(buf *out, const char *indent, const char *label, const char *text);

/* A text, of which no more is shown than a wide terminal has room for. */
void wording_clipped(buf *out, const char *text);

/* The text's lines, each behind `prefix`. */
void wording_lines(buf *out, const char *prefix, const char *text);

/* The first and the last lines that the subject wrote, if any, each clipped. */
void wording_output(buf *out, const char *indent, const char *output);

/* A requirement's example, which is empty if it has none. */
const example *wording_example(const requirement_row *row);

/* What a gate's blocker is about: "ID (revision, role)", or its kind if it has no ID. */
void wording_blocked(buf *out, const blocker *b);

/* That, and its message. */
void wording_blocker(buf *out, const blocker *b);

/* A line for each piece of its advice. */
void wording_blocker_advice(buf *out, const char *indent, const blocker *b);

void wording_stale(buf *out, const baseline_entry *entry);

#endif
