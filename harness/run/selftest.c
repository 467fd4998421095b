#include "harness/run/selftest.h"

#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/judge/verdict.h"
#include "harness/script/script.h"

typedef struct {
  hub *hub;
  const run_options *options;
  catalogue *catalogue;
  selftest_listener *listener;
  void *context;
  cJSON *passed; /* "id role revision" of each pass on the reference peers */
  cJSON *seeded; /* "id role" of each fault */
  pool *worker;  /* plays every fault */
  bool interrupted;
} selftest;

static void note(cJSON *list, char *key) {
  json_push_text(list, key);
  free(key);
}

static bool is_noted(const cJSON *list, char *key) {
  bool noted = json_has_text(list, key);
  free(key);
  return noted;
}

/* Judges the reference peer, with the trial's overlay on it, as any other subject is judged. */
static cJSON *judge_reference(const selftest *s, const cJSON *trial, buf *failure) {
  const char *role = json_text(trial, "role");
  const char *overlay = json_text(trial, "overlay");
  run_options o = *s->options;
  o.scope = (scope){.role = role,
                    .scenarios = json_get(trial, "scenarios"),
                    .revisions = json_get(trial, "revisions"),
                    .transports = json_get(trial, "transports"),
                    .profiles = json_get(trial, "profiles")};
  const char *id = json_text(trial, "requirement");
  o.trial = &(run_trial){s->catalogue, *id ? s->worker : NULL, id};
  if (json_flag(trial, "stalls"))
    o.timeout_ms /= 4;
  buf start = {0};
  cJSON *command = cJSON_CreateStringArray(
      (const char *[]){o.program, "internal", "reference", role, overlay}, 5);
  if (text_is(role, "server") && json_has_text(o.scope.transports, "http")) {
    json_each (word, command) {
      text_add_shell_word(&start, word->valuestring);
      buf_putc(&start, ' ');
    }
    o.issuer = json_flag(trial, "protected") ? "0" : NULL;
    buf_puts(&start, o.issuer ? "{port} {issuer}" : "{port}");
    o.start = buf_text(&start);
    o.url = "http://127.0.0.1:{port}/mcp";
  } else {
    o.command = command;
  }
  cJSON *results = run_execute(s->hub, &o, failure);
  cJSON_Delete(command);
  buf_free(&start);
  return results;
}

static void find_errors(const cJSON *results, buf *failure) {
  json_each (row, json_get(results, "scenarios")) {
    if (verdict_of(row) == VERDICT_ERROR && !failure->len)
      buf_printf(failure, "%s: %s", json_text(row, "name"), json_text(row, "reason"));
  }
}

static void expect_caught(const cJSON *results, const char *id, buf *failure) {
  const char *seen = "absent";
  json_each (row, json_get(results, "requirements")) {
    if (json_text_is(row, "id", id) && verdict_is_broken(verdict_of(row)))
      return;
    if (json_text_is(row, "id", id))
      seen = json_text(row, "verdict");
  }
  buf_printf(failure, "the fault was missed: the verdict is %s", seen);
}

static void expect_quiet(selftest *s, const cJSON *results, buf *failure) {
  json_each (row, json_get(results, "requirements")) {
    const cJSON *example = json_get(row, "example");
    if (verdict_of(row) == VERDICT_PASS)
      note(s->passed, text_format("%s %s %s", json_text(row, "id"), json_text(row, "role"),
                                  json_text(row, "revision")));
    if (verdict_is_broken(verdict_of(row)) && !failure->len)
      buf_printf(failure, "false alarm from %s in %s: expected %s, observed %s",
                 json_text(row, "id"), json_text(example, "scenario"),
                 json_text(example, "expected"), json_text(example, "observed"));
  }
  const cJSON *problem = json_first(json_get(results, "problems"));
  if (problem && !failure->len)
    buf_printf(failure, "%s %s", json_text(problem, "message"), json_text(problem, "output"));
}

static bool is_chosen(const run_options *options, const cJSON *trial) {
  const scope *chosen = &options->scope;
  const char *id = json_text(trial, "requirement");
  if ((chosen->role && !json_text_is(trial, "role", chosen->role)) ||
      (options->brief && json_flag(trial, "is_repetition")))
    return false;
  if (json_first(options->overlays))
    return scope_list_allows(options->overlays, json_text(trial, "file"));
  if (*id)
    return scope_list_allows(chosen->requirements, id);
  return !*json_text(trial, "overlay") || !json_first(chosen->requirements);
}

static void hold_trial(selftest *s, const cJSON *trial) {
  const char *id = json_text(trial, "requirement");
  buf failure = {0};
  cJSON *results = judge_reference(s, trial, &failure);
  find_errors(results, &failure);
  if (*id)
    note(s->seeded, text_format("%s %s", id, json_text(trial, "role")));
  if (*id && !failure.len)
    expect_caught(results, id, &failure);
  else if (!*id)
    expect_quiet(s, results, &failure);
  s->interrupted = json_flag(results, "interrupted");
  if (!s->interrupted)
    s->listener(s->context, *id ? "caught" : "quiet", json_text(trial, "name"), failure.data);
  cJSON_Delete(results);
  buf_free(&failure);
}

static void audit(const selftest *s, const cJSON *requirement, const char *role) {
  const char *id = json_text(requirement, "id");
  buf failure = {0};
  if (!is_noted(s->seeded, text_format("%s %s", id, role)))
    buf_printf(&failure, "no fault is seeded in the reference %s", role);
  json_each (revision, json_get(requirement, "revisions")) {
    if (!failure.len &&
        !is_noted(s->passed, text_format("%s %s %s", id, role, revision->valuestring)))
      buf_printf(&failure, "the reference %s never passes it at %s", role, revision->valuestring);
  }
  if (failure.len)
    s->listener(s->context, "proven", id, failure.data);
  buf_free(&failure);
}

static void audit_catalogue(const selftest *s) {
  const scope *chosen = &s->options->scope;
  json_each (requirement, catalogue_requirements(s->catalogue)) {
    if (!json_text_is(requirement, "status", "checked") ||
        !scope_list_allows(chosen->requirements, json_text(requirement, "id")))
      continue;
    json_each (role, json_get(requirement, "roles")) {
      if (!chosen->role || text_is(chosen->role, role->valuestring))
        audit(s, requirement, role->valuestring);
    }
  }
}

bool selftest_run(hub *h, const run_options *options, catalogue *c, selftest_listener *listener,
                  void *context) {
  selftest s = {
      .hub = h, .options = options, .catalogue = c, .listener = listener, .context = context};
  s.passed = cJSON_CreateArray();
  s.seeded = cJSON_CreateArray();
  s.worker = pool_new(h, options->program, 1);
  cJSON *job = cJSON_CreateObject();
  json_set_text(job, "job", "selftest");
  cJSON *answer = script_call(NULL, "harness.lua.commands.main", job);
  if (json_get(answer, "error"))
    listener(context, "loaded", "the seeded faults", json_text(answer, "error"));
  json_each (trial, json_get(answer, "tests")) {
    if (!s.interrupted && is_chosen(options, trial))
      hold_trial(&s, trial);
  }
  if (!s.interrupted && !json_first(options->overlays))
    audit_catalogue(&s);
  pool_free(s.worker, s.interrupted);
  cJSON_Delete(job);
  cJSON_Delete(answer);
  cJSON_Delete(s.passed);
  cJSON_Delete(s.seeded);
  return !s.interrupted;
}
