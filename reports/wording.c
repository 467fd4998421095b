#include "reports/wording.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/text.h"

enum { OUTPUT_LINES = 10 };

void wording_add_inert(buf *out, const char *text) {
  text_add_replaced(out, text, "##[", "##\\u005b");
}

static void add_carried(buf *out, const char *carried) {
  buf bytes = {0};
  buf shown = {0};
  json_add_uncarried(&bytes, carried);
  text_add_printable(&shown, buf_text(&bytes), bytes.len);
  wording_add_inert(out, buf_text(&shown));
  buf_free(&shown);
  buf_free(&bytes);
}

void wording_member(buf *out, const cJSON *object, const char *key) {
  add_carried(out, json_text(object, key));
}

void wording_fill(buf *out, const char *pattern, const cJSON *object) {
  for (const char *open = strchr(pattern, '{'); open; open = strchr(pattern, '{')) {
    const char *close = strchr(open, '}');
    buf key = {0};
    buf_add(&key, open + 1, (size_t)(close - open - 1));
    buf_add(out, pattern, (size_t)(open - pattern));
    wording_member(out, object, buf_text(&key));
    buf_free(&key);
    pattern = close + 1;
  }
  buf_puts(out, pattern);
}

static void add_identity(buf *out, const cJSON *subject, const char *nameless) {
  wording_fill(out, *json_text(subject, "name") ? "{name}" : nameless, subject);
  if (*json_text(subject, "version"))
    wording_fill(out, " {version}", subject);
}

void wording_judged(buf *out, const cJSON *results) {
  const cJSON *subject = json_get(results, "subject");
  if (!json_text_is(results, "role", "both")) {
    wording_fill(out, "the {role} ", results);
    add_identity(out, subject, "(unnamed)");
  } else if (json_get(subject, "client") && json_get(subject, "server")) {
    buf_puts(out, "the client ");
    add_identity(out, json_get(subject, "client"), "(unnamed)");
    buf_puts(out, " and the server ");
    add_identity(out, json_get(subject, "server"), "(unnamed)");
  } else {
    buf_puts(out, "both sides of ");
    add_identity(out, subject, "the traffic");
  }
}

void wording_transports(buf *out, const cJSON *results) {
  const char *separator = " on ";
  json_each (transport, json_get(json_get(results, "subject"), "transports")) {
    buf_puts(out, separator);
    add_carried(out, cJSON_IsString(transport) ? transport->valuestring : "");
    separator = ", ";
  }
}

void wording_catalogue(buf *out, const char *prefix, const cJSON *results) {
  const cJSON *catalogue = json_get(results, "catalogue");
  if (!*json_text(catalogue, "version"))
    return;
  buf_puts(out, prefix);
  wording_member(out, catalogue, "version");
}

void wording_field(buf *out, const char *indent, const char *label, const cJSON *object,
                   const char *key) {
  if (!*json_text(object, key))
    return;
  buf_printf(out, "%s%-9s ", indent, label);
  wording_member(out, object, key);
  buf_putc(out, '\n');
}

void wording_lines(buf *out, const char *prefix, const cJSON *object, const char *key, int most) {
  const char *text = json_text(object, key);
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
    if (most > 0 && count-- > most)
      continue;
    buf_puts(out, prefix);
    add_carried(out, buf_text(&line));
    buf_putc(out, '\n');
  }
  buf_free(&line);
}

void wording_output(buf *out, const char *indent, const cJSON *object) {
  buf prefix = {0};
  buf_printf(&prefix, "%sstderr  | ", indent);
  wording_lines(out, buf_text(&prefix), object, "output", OUTPUT_LINES);
  buf_free(&prefix);
}

void wording_finding(buf *out, const char *indent, const cJSON *finding) {
  wording_field(out, indent, "expected", finding, "expected");
  wording_field(out, indent, "observed", finding, "observed");
  json_each (event, json_get(finding, "evidence")) {
    buf_printf(out, "%s#%" PRId64 " ", indent, json_integer(event, "seq"));
    wording_member(out, event, "text");
    buf_putc(out, '\n');
  }
  wording_field(out, indent, "baseline", finding, "waiver");
}

void wording_failure(buf *out, const char *indent, const cJSON *requirement) {
  const cJSON *example = json_get(requirement, "example");
  wording_field(out, indent, "rule", requirement, "summary");
  wording_finding(out, indent, example);
  wording_output(out, indent, example);
  wording_field(out, indent, "scenario", example, "scenario");
  wording_field(out, indent, "spec", requirement, "link");
  wording_field(out, indent, "rerun", example, "rerun");
}

void wording_blocked(buf *out, const cJSON *blocker) {
  bool revision = *json_text(blocker, "revision");
  bool role = *json_text(blocker, "role");
  wording_member(out, blocker, *json_text(blocker, "id") ? "id" : "kind");
  if (revision || role)
    wording_fill(out, revision && role ? " ({revision}, {role})" : " ({revision}{role})", blocker);
}

void wording_blocker(buf *out, const cJSON *blocker) {
  wording_blocked(out, blocker);
  wording_fill(out, ": {message}", blocker);
}

void wording_stale(buf *out, const cJSON *entry) {
  wording_fill(out, "{where}: {id} now passes; take it out of the baseline", entry);
}
