#include "reports/wording.h"

#include <string.h>

#include "harness/base/text.h"

/* A stack trace has its error at one end or the other, by its language. */
enum { FIRST_LINES = 4, LAST_LINES = 6, WIDEST_QUOTED = 160, WRAP_WIDTH = 94 };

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

/* A line that began with "::" would be a command to GitHub's runner. */
static bool can_break(const char *at) {
  return !*at || (*at == ' ' && !strchr(" :", at[1]));
}

void wording_wrapped(buf *out, const char *indent, const char *label, const char *text) {
  buf line = {0};
  for (text = text_or_empty(text); *text; label = "") {
    size_t len = strnlen(text, WRAP_WIDTH);
    while (len && !can_break(text + len))
      len--;
    while (!len || !can_break(text + len))
      len++;
    buf_add(&line, text, len);
    wording_field(out, indent, label, buf_text(&line));
    buf_free(&line);
    text += len + (text[len] != '\0');
  }
}

void wording_clipped(buf *out, const char *text) {
  size_t start = out->len;
  wording_text(out, text);
  size_t end = start;
  for (int width = 0; end < out->len && width < WIDEST_QUOTED; width++)
    while (++end < out->len && (out->data[end] & 0xC0) == 0x80)
      continue;
  if (end < out->len) {
    out->len = end;
    buf_puts(out, "...");
  }
}

static texts lines_of(arena *a, const char *text) {
  texts lines = {0};
  text = text_or_empty(text);
  for (const char *at = text + strspn(text, "\r\n"); *at; at += strspn(at, "\r\n")) {
    size_t len = strcspn(at, "\r\n");
    list_add(a, lines, arena_format(a, "%.*s", (int)len, at));
    at += len;
  }
  return lines;
}

void wording_lines(buf *out, const char *prefix, const char *text) {
  arena scratch = {0};
  texts lines = lines_of(&scratch, text);
  list_each (line, lines)
    wording_format(out, "%s%s\n", prefix, line);
  arena_free(&scratch);
}

void wording_output(buf *out, const char *indent, const char *output) {
  arena scratch = {0};
  texts lines = lines_of(&scratch, output);
  for (size_t i = 0; i < lines.count; i++) {
    if (i == FIRST_LINES && lines.count > FIRST_LINES + 1 + LAST_LINES) {
      i = lines.count - LAST_LINES;
      buf_printf(out, "%sstderr  | ...\n", indent);
    }
    buf_printf(out, "%sstderr  | ", indent);
    wording_clipped(out, lines.items[i]);
    buf_putc(out, '\n');
  }
  arena_free(&scratch);
}

const example *wording_example(const requirement_row *row) {
  static const example none;
  return row->example ? row->example : &none;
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

void wording_blocker_advice(buf *out, const char *indent, const blocker *b) {
  arena scratch = {0};
  texts lines = lines_of(&scratch, b->advice);
  list_each (line, lines)
    wording_field(out, indent, "advice", line);
  arena_free(&scratch);
}

void wording_stale(buf *out, const baseline_entry *entry) {
  wording_format(out, "%s: %s now passes%s%s; take it out of the baseline", entry->where, entry->id,
                 entry->scenario ? " in " : "", entry->scenario);
}
