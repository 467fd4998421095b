#include "reports/finding_text.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/text.h"
#include "reports/wording.h"

static bool is_to_subject(const event_line *line, const char *role) {
  bool hears_server = text_is(role, "client") || line->upstream;
  return line->raw && text_is(line->from, hears_server ? "server" : "client");
}

/* The last message that the subject was sent before it went wrong, or NULL. */
static const event_line *find_sent(event_lines evidence, const char *role) {
  size_t end = evidence.count;
  /* A server's answer to a client's faulty request did not bring that about. */
  if (end > 1 && text_is(role, "client") && text_is(evidence.items[end - 2]->from, role) &&
      !strstr(text_or_empty(evidence.items[end - 1]->raw), "\"method\""))
    end -= text_is(evidence.items[end - 1]->from, "server");
  while (end--) {
    if (is_to_subject(evidence.items[end], role))
      return evidence.items[end];
  }
  return NULL;
}

enum { LONGEST_IN_FULL = 150, LONGEST_MEMBER = 50 };

/* One long member must not push the others off the line. */
static void add_in_brief(buf *out, const cJSON *content) {
  buf part = {0};
  json_print(&part, content);
  if (part.len <= LONGEST_IN_FULL || !cJSON_IsObject(content) || cJSON_GetArraySize(content) < 2) {
    buf_puts(out, buf_text(&part));
    buf_free(&part);
    return;
  }
  for (const cJSON *member = content->child; member; member = member->next) {
    buf_clear(&part);
    json_print(&part, member);
    buf_printf(out, "%s\"%s\":%s", member == content->child ? "{" : ",", member->string,
               part.len > LONGEST_MEMBER ? "..." : buf_text(&part));
  }
  buf_putc(out, '}');
  buf_free(&part);
}

/* What the message says beyond its summary. The envelope is long, and seldom the point. */
static void add_content(buf *out, const char *raw, bool keeps_meta) {
  const char *head_end = strstr(raw, "\r\n\r\n");
  const char *body = head_end ? head_end + strlen("\r\n\r\n") : raw;
  cJSON *message = json_parse(body, strlen(body), NULL);
  if (!cJSON_IsObject(message) && *body)
    buf_printf(out, "bytes %s", body);
  texts names = TEXTS("params", "result", "error");
  list_each (name, names) {
    cJSON *content = cJSON_GetObjectItemCaseSensitive(message, name);
    if (!keeps_meta)
      cJSON_DeleteItemFromObjectCaseSensitive(content, "_meta");
    if (content && !out->len && (content->child || !cJSON_IsObject(content))) {
      buf_printf(out, "%s ", name);
      add_in_brief(out, content);
    }
  }
  cJSON_Delete(message);
}

static void add_sent(buf *out, const char *indent, const requirement_row *row) {
  const event_line *sent = find_sent(wording_example(row)->detail.evidence, row->role);
  if (!sent)
    return;
  const char *summary = text_or_empty(sent->text);
  bool has_arrow = strncmp(summary, "-> ", 3) == 0 || strncmp(summary, "<- ", 3) == 0;
  wording_field(out, indent, "sent", has_arrow ? summary + 3 : summary);
  buf content = {0};
  buf line = {0};
  add_content(&content, sent->raw, strstr(text_or_empty(row->summary), "_meta") != NULL);
  wording_clipped(&line, buf_text(&content));
  if (line.len)
    buf_printf(out, "%s%-9s %s\n", indent, "", buf_text(&line));
  buf_free(&content);
  buf_free(&line);
}

/* What was observed may be a list, with bars between its items. Each then begins a line. */
static void add_contrast(buf *out, const char *indent, const finding_detail *detail) {
  wording_field(out, indent, "expected", detail->expected);
  buf item = {0};
  const char *text = text_or_empty(detail->observed);
  for (const char *label = "observed"; *text; label = "") {
    const char *bar = strstr(text, " | ");
    size_t len = bar ? (size_t)(bar - text) : strlen(text);
    buf_add(&item, text, len);
    wording_field(out, indent, label, buf_text(&item));
    buf_free(&item);
    text += len + (bar != NULL);
  }
}

static void add_evidence(buf *out, const char *indent, const finding_detail *detail) {
  list_each (line, detail->evidence) {
    buf_printf(out, "%s#%" PRId64, indent, line->seq);
    wording_format(out, " %s\n", line->text);
  }
  wording_field(out, indent, "baseline", detail->waiver);
}

void finding_text_of_break(buf *out, const char *indent, const finding_detail *detail) {
  add_contrast(out, indent, detail);
  add_evidence(out, indent, detail);
}

static void add_advice(buf *out, arena *a, const char *indent, const requirement_advice *advice) {
  const char *matters = advice_matters(advice);
  if (advice->harm)
    matters = arena_format(a, "%s: %s", harm_names[advice->harm], matters);
  wording_wrapped(out, indent, "matters", matters);
  wording_wrapped(out, indent, "cause", advice->cause);
  wording_wrapped(out, indent, "mend", advice->mend);
}

void finding_text(buf *out, arena *a, const char *indent, const report_finding *f) {
  const broken_requirement *first = f->broken.items[0];
  const requirement_row *row = first->shown;
  const example *e = wording_example(row);
  wording_field(out, indent, "rule", row->summary);
  add_sent(out, indent, row);
  add_contrast(out, indent, &e->detail);
  list_each (other, f->broken) {
    const finding_detail *detail = &wording_example(other->shown)->detail;
    if (other != first)
      wording_format(out, "%sbreaks    %s too (%s): expected %s; observed %s\n", indent,
                     other->shown->id, level_names[other->shown->level], detail->expected,
                     detail->observed);
  }
  add_advice(out, a, indent, &f->advice);
  add_evidence(out, indent, &e->detail);
  wording_output(out, indent, e->output);
  wording_field(out, indent, "scenario", e->scenario);
  wording_field(out, indent, "spec", row->link);
  wording_field(out, indent, "rerun", e->rerun);
  wording_also_at(out, indent, finding_revisions(a, first));
  if (first->runs > 1)
    buf_printf(out, "%salso in   %zu other scenario run%s\n", indent, first->runs - 1,
               first->runs > 2 ? "s" : "");
}

void finding_text_of_row(buf *out, arena *a, const char *indent, const requirement_row *row) {
  broken_requirement *alone = &(broken_requirement){.shown = row};
  finding_text(out, a, indent, &(report_finding){.broken = {&alone, 1}, .advice = row->advice});
}
