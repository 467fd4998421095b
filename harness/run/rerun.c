#include "harness/run/rerun.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/judge/verdict.h"

static void add_option(buf *out, const char *name, const char *value) {
  if (!value)
    return;
  buf_printf(out, " %s ", name);
  text_add_shell_word(out, value);
}

static bool holds_scenario(const catalogue *c, const char *file) {
  json_each (scenario, catalogue_scenarios(c)) {
    if (json_text_is(scenario, "file", file))
      return true;
  }
  return false;
}

/* A user's file of requirements watches every scenario, so the rerun needs it too. */
static void add_requirement_files(buf *out, const scope *s, const catalogue *c) {
  json_each (pattern, s->scenarios) {
    json_each (requirement, catalogue_requirements(c)) {
      const char *file = pattern->valuestring;
      if (json_text_is(requirement, "file", file) && !holds_scenario(c, file)) {
        add_option(out, "--scenario", file);
        break;
      }
    }
  }
}

/* The shell refuses to go on, and names the variable, until the user has set it. */
static void add_header(buf *out, const char *line, bool keep_secret) {
  int name_len = (int)strcspn(line, ":");
  char *start = text_format("%.*s: ", name_len, line);
  add_option(out, "--header", keep_secret ? line : start);
  free(start);
  if (keep_secret)
    return;
  buf_puts(out, "\"${HEADER_");
  for (int i = 0; i < name_len; i++)
    buf_putc(out, (char)(isalnum((unsigned char)line[i]) ? toupper((unsigned char)line[i]) : '_'));
  buf_puts(out, ":?}\"");
}

static void add_judging(buf *out, const run_options *options, const cJSON *profiles) {
  const scope *s = &options->scope;
  json_each (file, s->included)
    add_option(out, "--include", file->valuestring);
  json_each (profile, profiles)
    add_option(out, "--profile", profile->valuestring);
  json_each (setting, options->settings) {
    char *pair = text_format("%s=%s", setting->string, setting->valuestring);
    add_option(out, "--set", pair);
    free(pair);
  }
  buf_puts(out, s->strict ? " --strict" : "");
}

static void add_subject(buf *out, const run_options *options) {
  add_option(out, "--url", options->url);
  add_option(out, "--start", options->start);
  json_each (header, options->headers)
    add_header(out, header->valuestring, options->keep_secrets);
  add_option(out, "--issuer", options->issuer);
  add_option(out, "--issuer-key", options->issuer_key);
  add_option(out, "--issuer-claims", options->issuer_claims);
  json_each (origin, options->origins)
    add_option(out, "--allow-origin", origin->valuestring);
  json_each (call, options->calls)
    add_option(out, "--call", call->valuestring);
  buf_puts(out, options->official_driver ? " --official-driver" : "");
  if (json_first(options->command))
    buf_puts(out, " --");
  json_each (word, options->command) {
    buf_putc(out, ' ');
    text_add_shell_word(out, word->valuestring);
  }
}

/* Traffic after a fallback is judged by another revision, which has to be chosen for it to count.
 */
static void add_revisions(buf *out, const cJSON *row) {
  cJSON *revisions = cJSON_CreateArray();
  json_push_text(revisions, json_text(row, "revision"));
  json_each (finding, json_get(row, "findings")) {
    const char *revision = json_text(finding, "revision");
    if (verdict_is_broken(verdict_of(finding)) && !json_has_text(revisions, revision))
      json_push_text(revisions, revision);
  }
  json_each (revision, revisions)
    add_option(out, "--revision", revision->valuestring);
  cJSON_Delete(revisions);
}

void rerun_describe(cJSON *row, const run_options *options, const catalogue *c) {
  buf out = {0};
  text_add_shell_word(&out, options->invoked_as);
  if (options->recording) {
    add_option(&out, "replay", options->recording);
    add_option(&out, "--role", options->scope.role);
  } else {
    buf_printf(&out, " %s", options->scope.role);
    add_option(&out, "--scenario", json_text(row, "name"));
    add_requirement_files(&out, &options->scope, c);
    add_revisions(&out, row);
    if (options->scope.catalogue)
      buf_printf(&out, " --catalogue %d", options->scope.catalogue);
  }
  if (text_is(options->scope.role, "client"))
    add_option(&out, "--transport", json_text(row, "transport"));
  add_judging(&out, options, options->scope.profiles);
  if (options->timeout_ms != RUN_DEFAULT_TIMEOUT_MS)
    buf_printf(&out, " --timeout %" PRId64 "ms", options->timeout_ms);
  buf_printf(&out, "%s -v", options->fixtures ? " --fixtures" : "");
  add_subject(&out, options);
  json_set_text(row, "rerun", buf_text(&out));
  buf_free(&out);
}

void rerun_describe_check(cJSON *row, const run_options *options, const cJSON *profiles) {
  if (!json_get(row, "recording") && !json_get(row, "transcript"))
    return;
  char *path = json_get(row, "recording")
                   ? text_format("%s", json_text(row, "recording"))
                   : text_format("%s/%s", options->out, json_text(row, "transcript"));
  buf out = {0};
  text_add_shell_word(&out, options->invoked_as);
  buf_puts(&out, " check");
  add_judging(&out, options, profiles);
  add_option(&out, *path == '-' ? "-v --" : "-v", path);
  json_set_text(row, "rerun", buf_text(&out));
  buf_free(&out);
  free(path);
}
