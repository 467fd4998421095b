#include "reports/wording.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/text.h"

enum { OUTPUT_LINES = 10 };

void wording_add_inert(buf *out, const char *text) {
  text_add_replaced(out, text, "##[", "##\\u005b");
}

void wording_add_json(buf *out, cJSON *json) {
  buf text = {0};
  json_print_pretty(&text, json);
  cJSON_Delete(json);
  wording_add_inert(out, buf_text(&text));
  buf_free(&text);
}

void wording_text(buf *out, const char *text) {
  buf bytes = {0};
  buf shown = {0};
  json_add_uncarried(&bytes, text_or_empty(text));
  text_add_printable(&shown, buf_text(&bytes), bytes.len);
  wording_add_inert(out, buf_text(&shown));
  buf_free(&shown);
  buf_free(&bytes);
}

void wording_format(buf *out, const char *pattern, ...) {
  va_list args;
  va_start(args, pattern);
  for (const char *at; (at = strstr(pattern, "%s")); pattern = at + 2) {
    buf_add(out, pattern, (size_t)(at - pattern));
    wording_text(out, va_arg(args, const char *));
  }
  va_end(args);
  buf_puts(out, pattern);
}

void wording_padded(buf *out, const char *text, size_t width) {
  size_t end = out->len + width;
  wording_text(out, text);
  buf_printf(out, "%*s", out->len < end ? (int)(end - out->len) : 0, "");
}

void wording_list(buf *out, const char *prefix, texts list, const char *separator) {
  for (size_t i = 0; i < list.count; i++) {
    buf_puts(out, i ? separator : prefix);
    wording_text(out, list.items[i]);
  }
}

void wording_also_at(buf *out, const char *indent, texts revisions) {
  if (revisions.count < 2 || !revisions.items[0])
    return;
  buf_puts(out, indent);
  wording_list(out, "also at   ", (texts){revisions.items + 1, revisions.count - 1}, ", ");
  buf_putc(out, '\n');
}

static void add_identity(buf *out, const subject *who, const char *nameless) {
  wording_text(out, text_has_any(who->name) ? who->name : nameless);
  if (text_has_any(who->version))
    wording_format(out, " %s", who->version);
}

void wording_judged(buf *out, const results *r) {
  if (r->matrix.count) {
    wording_text(out, r->subject.name);
  } else if (!text_is(r->role, "both")) {
    wording_format(out, "the %s ", r->role);
    add_identity(out, &r->subject, "(unnamed)");
  } else if (r->subject.client && r->subject.server) {
    buf_puts(out, "the client ");
    add_identity(out, r->subject.client, "(unnamed)");
    buf_puts(out, " and the server ");
    add_identity(out, r->subject.server, "(unnamed)");
  } else {
    buf_puts(out, "both sides of ");
    add_identity(out, &r->subject, "the traffic");
  }
}

void wording_transports(buf *out, const results *r) {
  wording_list(out, " on ", r->subject.transports, ", ");
}

void wording_catalogue(buf *out, const char *prefix, const results *r) {
  buf_puts(out, text_has_any(r->catalogue.version) ? prefix : "");
  wording_text(out, r->catalogue.version);
}

void wording_close_brackets(buf *out, const results *r, const char *role) {
  if (text_is(r->role, "both"))
    wording_format(out, ", %s", role);
  buf_putc(out, ')');
}

void wording_field(buf *out, const char *indent, const char *label, const char *text) {
  if (!text_has_any(text))
    return;
  buf_printf(out, "%s%-9s ", indent, label);
  wording_format(out, "%s\n", text);
}

void wording_lines(buf *out, const char *prefix, const char *text, int most) {
  text = text_or_empty(text);
  int count = 0;
  for (const char *at = text + strspn(text, "\r\n"); *at; at += strspn(at, "\r\n")) {
    at += strcspn(at, "\r\n");
    count++;
  }
  buf line = {0};
  for (const char *at = text + strspn(text, "\r\n"); *at; at += strspn(at, "\r\n")) {
    buf_clear(&line);
    buf_add(&line, at, strcspn(at, "\r\n"));
    at += line.len;
    if (most <= 0 || count-- <= most)
      wording_format(out, "%s%s\n", prefix, buf_text(&line));
  }
  buf_free(&line);
}

void wording_output(buf *out, const char *indent, const char *output) {
  buf prefix = {0};
  buf_printf(&prefix, "%sstderr  | ", indent);
  wording_lines(out, buf_text(&prefix), output, OUTPUT_LINES);
  buf_free(&prefix);
}

/* What was observed may be a list, with bars between its items. Each then begins a line. */
static void add_observed(buf *out, const char *indent, const char *text) {
  buf item = {0};
  for (const char *label = "observed"; *text; label = "") {
    const char *bar = strstr(text, " | ");
    size_t len = bar ? (size_t)(bar - text) : strlen(text);
    buf_add(&item, text, len);
    wording_field(out, indent, label, buf_text(&item));
    buf_free(&item);
    text += len + (bar != NULL);
  }
}

void wording_finding(buf *out, const char *indent, const finding_detail *detail) {
  wording_field(out, indent, "expected", detail->expected);
  add_observed(out, indent, text_or_empty(detail->observed));
  list_each (line, detail->evidence) {
    buf_printf(out, "%s#%" PRId64, indent, line->seq);
    wording_format(out, " %s\n", line->text);
  }
  wording_field(out, indent, "baseline", detail->waiver);
}

const example *wording_example(const requirement_row *row) {
  static const example none;
  return row->example ? row->example : &none;
}

void wording_failure(buf *out, const char *indent, const requirement_row *row) {
  const example *e = wording_example(row);
  wording_field(out, indent, "rule", row->summary);
  wording_finding(out, indent, &e->detail);
  list_each (other, row->also_broken) {
    const finding_detail *detail = &wording_example(other)->detail;
    wording_format(out, "%sbreaks    %s too (%s): expected %s; observed %s\n", indent, other->id,
                   level_names[other->level], detail->expected, detail->observed);
  }
  wording_output(out, indent, e->output);
  wording_field(out, indent, "scenario", e->scenario);
  wording_field(out, indent, "spec", row->link);
  wording_field(out, indent, "rerun", e->rerun);
}

void wording_blocked(buf *out, const blocker *b) {
  wording_text(out, text_has_any(b->id) ? b->id : b->kind);
  if (b->revision || b->role)
    wording_format(out, b->revision && b->role ? " (%s, %s)" : " (%s%s)", b->revision, b->role);
}

void wording_blocker(buf *out, const blocker *b) {
  wording_blocked(out, b);
  wording_format(out, ": %s", b->message);
}

void wording_stale(buf *out, const baseline_entry *entry) {
  wording_format(out, "%s: %s now passes%s%s; take it out of the baseline", entry->where, entry->id,
                 entry->scenario ? " in " : "", entry->scenario);
}
