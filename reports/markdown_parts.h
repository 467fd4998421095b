/* What the reports in Markdown are made of, appended to a buffer that the caller owns.
 *
 * Text from the results appears only as code. Backslashes would stop markup, but not the mentions,
 * issue references and links that a forge finds in the rendered text. */
#ifndef MCPSPAR_MARKDOWN_PARTS_H
#define MCPSPAR_MARKDOWN_PARTS_H

#include "harness/results/results.h"

/* Code within a line. `line` is printable, and `text` need not be. */
void markdown_add_span(buf *out, const buf *line);
void markdown_add_text(buf *out, const char *text);

/* A block of code. Each of the lines is printable, and ends in a line feed. */
void markdown_add_block(buf *out, const char *lines);

void markdown_add_headline(buf *out, const results *r);
void markdown_add_subject(buf *out, const results *r);

bool markdown_has_room(const buf *out, size_t size);

/* Empties `item`, and adds it if a comment has room for it. Returns 1 if it was left out. */
int markdown_add_if_room(buf *out, buf *item);
void markdown_add_left_out(buf *out, int count);

#endif
