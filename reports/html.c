/* report.html: the results as data, with the style and the script of reports/page/ that show them.
 * No text of the results becomes markup, and the page's policy runs no script but its own. */
#include <openssl/sha.h>
#include <string.h>

#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "reports/comparison.h"
#include "reports/findings.h"
#include "reports/outcome.h"
#include "reports/repeats.h"
#include "reports/subject_facts.h"
#include "reports/wording.h"
#include "reports/writers.h"

extern const embedded_file page_files[];

static void add_text(buf *out, const buf *text) {
  for (const char *at = buf_text(text); *at; at++) {
    if (*at == '&' || *at == '<')
      buf_puts(out, *at == '&' ? "&amp;" : "&lt;");
    else
      buf_putc(out, *at);
  }
}

/* An inline script cannot import, so the modules become one: their imports are left out, and their
 * top-level names have to differ. */
static void add_sources(buf *out, const char *extension) {
  for (const embedded_file *file = page_files; file->path; file++) {
    if (!text_is(strrchr(file->path, '.'), extension))
      continue;
    for (const char *line = (const char *)file->source; *line;) {
      bool is_import = strncmp(line, "import ", strlen("import ")) == 0;
      size_t len = strcspn(line, is_import ? ";" : "\n");
      len += line[len] != '\0';
      if (!is_import)
        buf_add(out, line, len);
      line += len;
    }
  }
}

static void add_permission(buf *out, const char *directive, const buf *source) {
  unsigned char digest[SHA256_DIGEST_LENGTH];
  SHA256((const unsigned char *)buf_text(source), source->len, digest);
  buf_printf(out, "; %s 'sha256-", directive);
  text_add_base64(out, (const char *)digest, sizeof digest);
  buf_putc(out, '\'');
}

static void add_data(buf *out, const cJSON *data) {
  buf json = {0};
  buf inert = {0};
  json_print(&json, data);
  /* Only a "<" can end the element, or begin a comment in it. */
  text_add_replaced(&inert, buf_text(&json), "<", "\\u003c");
  buf_puts(out, "<script type=\"application/json\" id=\"data\">");
  wording_add_inert(out, buf_text(&inert));
  buf_puts(out, "</script>\n");
  buf_free(&json);
  buf_free(&inert);
}

/* `plain` is what a reader sees where scripts are forbidden, as on some CI servers. Frees all three
 * of its arguments. */
static void add_page(buf *out, buf *title, buf *plain, cJSON *data) {
  buf style = {0};
  buf script = {0};
  add_sources(&style, ".css");
  add_sources(&script, ".js");
  buf_puts(&script, "showReport();\n");
  buf_puts(out, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'");
  add_permission(out, "style-src", &style);
  add_permission(out, "script-src", &script);
  buf_puts(out, "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>");
  add_text(out, title);
  buf_printf(out, "</title>\n<style>%s</style>\n</head>\n<body>\n<pre id=\"plain\">", style.data);
  add_text(out, plain);
  buf_puts(out, "</pre>\n");
  add_data(out, data);
  buf_printf(out, "<script type=\"module\">%s</script>\n</body>\n</html>\n", script.data);
  buf_free(&style);
  buf_free(&script);
  buf_free(title);
  buf_free(plain);
  cJSON_Delete(data);
}

static void set_texts(cJSON *object, const char *key, texts list) {
  cJSON *array = json_set(object, key, cJSON_CreateArray());
  list_each (text, list)
    json_push(array, cJSON_CreateString(text_or_empty(text)));
}

/* Most of a large run's results are findings that passed, which the page does not show. */
static cJSON *write_run(const scenario_run *run) {
  cJSON *row =
      record_write_some(cJSON_CreateObject(), &scenario_run_type, run,
                        TEXTS("name", "title", "role", "revision", "transport", "verdict", "waived",
                              "reason", "attempt", "flaky", "duration_ms", "transcript", "rerun",
                              run->verdict > VERDICT_PASS ? "output" : ""));
  cJSON *broken = json_set(row, "findings", cJSON_CreateArray());
  list_each (f, run->findings) {
    if (verdict_is_broken(f->verdict))
      json_push(broken, record_write(&finding_type, f));
  }
  return row;
}

/* Its requirements are named, and the page has their rows. */
static cJSON *write_finding(arena *a, const report_finding *f) {
  requirement_advice advice = f->advice;
  advice.matters = advice_matters(&advice);
  cJSON *json = record_write(&advice_type, &advice);
  cJSON *broken = json_set(json, "broken", cJSON_CreateArray());
  list_each (one, f->broken) {
    cJSON *named = record_write_some(cJSON_CreateObject(), &requirement_row_type, one->shown,
                                     TEXTS("id", "role"));
    set_texts(named, "revisions", finding_revisions(a, one));
    json_push(broken, named);
  }
  return json;
}

static void write_blockers(cJSON *list, const results *r) {
  repeats all = repeats_in(r);
  list_each (b, results_blockers(r)) {
    texts revisions = repeats_of_blocker(all, b);
    if (!revisions.count)
      continue;
    cJSON *json = record_write_some(
        cJSON_CreateObject(), &blocker_type, b,
        TEXTS("kind", "id", "role", "message", repeats_finding(b) ? "" : "advice"));
    set_texts(json, "revisions", b->revision ? revisions : (texts){0});
    json_push(list, json);
  }
}

void report_html(buf *out, const results *r, report_style style) {
  (void)style;
  buf title = {0};
  buf plain = {0};
  buf_printf(&title, "%s: ", outcome_of(r).headline);
  wording_judged(&title, r);
  report_text(&plain, r, (report_style){0});
  report_problems(&plain, r);

  cJSON *data = outcome_write(r, TEXTS("tool", "catalogue", "started", "duration_ms", "role",
                                       "profiles", "strict", "subject", "problems", "notices",
                                       "gate", "counts", "coverage", "requirements", "matrix"));
  cJSON *facts = json_set(data, "facts", cJSON_CreateObject());
  named_texts known = subject_facts(r);
  list_each (fact, known)
    json_set_text(facts, fact->name, fact->value);
  cJSON *told = json_set(data, "findings", cJSON_CreateArray());
  report_findings findings = findings_of(r, false);
  list_each (f, findings)
    json_push(told, write_finding(r->arena, f));
  write_blockers(json_set(data, "blockers", cJSON_CreateArray()), r);
  cJSON *stale = json_set(data, "stale", cJSON_CreateArray());
  list_each (entry, r->stale) {
    buf message = {0};
    wording_stale(&message, entry);
    json_push(stale, cJSON_CreateString(arena_take(r->arena, &message)));
  }
  cJSON *runs = json_set(data, "scenarios", cJSON_CreateArray());
  list_each (run, r->scenarios)
    json_push(runs, write_run(run));
  add_page(out, &title, &plain, data);
}

void compare_html(buf *out, results_list subjects, report_style style) {
  (void)style;
  buf title = {0};
  buf plain = {0};
  buf_printf(&title, "%zu subjects side by side", subjects.count);
  compare_text(&plain, subjects, (report_style){0});
  add_page(out, &title, &plain, comparison_write(subjects));
}
