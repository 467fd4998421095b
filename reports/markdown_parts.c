#include "reports/markdown_parts.h"

#include <string.h>

#include "harness/base/text.h"
#include "reports/outcome.h"
#include "reports/wording.h"

/* GitHub refuses a comment of more than 65536 characters. */
enum { MOST_BYTES = 60000, LONGEST_LINE = 1000 };

static void add_fence(buf *out, const char *text, size_t least) {
  for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
    least = strspn(at, "`") >= least ? strspn(at, "`") + 1 : least;
  while (least--)
    buf_putc(out, '`');
}

static void add_clipped(buf *out, const char *text, size_t len, size_t most) {
  size_t kept = len < most ? len : most;
  while (kept < len && (text[kept] & 0xC0) == 0x80)
    kept--;
  buf_printf(out, "%.*s%s", (int)kept, text, kept < len ? "..." : "");
}

/* A bar would end a table's cell even here, and readers disagree on how one is
 * escaped after a backslash, so it is written as its code. */
void markdown_add_span(buf *out, const buf *line) {
  buf clipped = {0};
  buf text = {0};
  add_clipped(&clipped, buf_text(line), line->len, LONGEST_LINE);
  text_add_replaced(&text, buf_text(&clipped), "|", "\\u007c");
  const char *padding = !text.len || strchr(text.data, '`') ? " " : "";
  add_fence(out, buf_text(&text), 1);
  buf_printf(out, "%s%s%s", padding, buf_text(&text), padding);
  add_fence(out, buf_text(&text), 1);
  buf_free(&clipped);
  buf_free(&text);
}

void markdown_add_text(buf *out, const char *text) {
  buf line = {0};
  wording_text(&line, text);
  markdown_add_span(out, &line);
  buf_free(&line);
}

void markdown_add_block(buf *out, const char *lines) {
  buf text = {0};
  for (const char *line = lines; *line; line += strcspn(line, "\n") + 1) {
    add_clipped(&text, line, strcspn(line, "\n"), LONGEST_LINE);
    buf_putc(&text, '\n');
  }
  add_fence(out, buf_text(&text), 3);
  buf_printf(out, "text\n%s", buf_text(&text));
  add_fence(out, buf_text(&text), 3);
  buf_putc(out, '\n');
  buf_free(&text);
}

void markdown_add_headline(buf *out, const results *r) {
  static const char *const marks[] = {"✅", "⚠️", "⏸️", "❌", "⛔"};
  outcome o = outcome_of(r);
  buf_printf(out, "%s %s", marks[o.kind], o.headline);
  outcome_add_caveats(out, r);
}

void markdown_add_subject(buf *out, const results *r) {
  buf line = {0};
  wording_judged(&line, r);
  wording_transports(&line, r);
  markdown_add_span(out, &line);
  buf_free(&line);
}

bool markdown_has_room(const buf *out, size_t size) {
  return out->len + size <= MOST_BYTES;
}

int markdown_add_if_room(buf *out, buf *item) {
  bool fits = markdown_has_room(out, item->len);
  if (fits)
    buf_puts(out, buf_text(item));
  buf_free(item);
  return !fits;
}

void markdown_add_left_out(buf *out, int count) {
  if (count)
    buf_printf(out, "\nThere was no room for %d more; `report.html` has them all.\n", count);
}
