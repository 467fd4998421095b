/* The phases of a run, in order. */
#include "harness/run/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/judge/baseline.h"
#include "harness/judge/flaky.h"
#include "harness/judge/gate.h"
#include "harness/run/locked.h"
#include "harness/run/matrix.h"
#include "harness/run/schedule.h"
#include "harness/script/script.h"

/* Lua that waits on a subject while it installs itself is not looping. */
enum { INSTALL_ALLOWANCE_MS = 310000, LEAST_DEADLINE_MS = 3000 };

typedef struct {
  const run_options *options;
  supervisor supervisor;
  cJSON *job;
  catalogue *catalogue;
  cJSON *baseline;
  cJSON *results;
} run;

static cJSON *copy_of(const cJSON *list) {
  return list ? cJSON_Duplicate(list, true) : cJSON_CreateArray();
}

cJSON *run_new_job(const run_options *o, cJSON *files) {
  cJSON *job = cJSON_CreateObject();
  json_set(job, "files", files);
  json_set_text(job, "role", o->scope.role ? o->scope.role : "both");
  json_set_integer(job, "catalogue", o->scope.catalogue);
  json_set_text(job, "program", o->program);
  json_set_integer(job, "timeout_ms", o->timeout_ms);
  json_set_integer(job, "startup_ms", o->timeout_ms * STARTUP_TIMEOUTS);
  json_set_flag(job, "verbose", o->verbose);
  json_set_flag(job, "fixtures", o->fixtures);
  json_set(job, "headers", copy_of(o->headers));
  json_set(job, "origins", copy_of(o->origins));
  json_set(job, "calls", copy_of(o->calls));
  json_set(job, "settings", o->settings ? copy_of(o->settings) : cJSON_CreateObject());
  json_set_flag(job, "official_driver", o->official_driver);
  if ((o->trial || o->official_driver) && json_first(o->scope.revisions))
    json_set(job, "revisions", copy_of(o->scope.revisions));
  json_set(job, "command", copy_of(o->command));
  json_set(job, "transports", copy_of(o->scope.transports));
  json_set(job, "profiles", copy_of(o->scope.profiles));
  json_set_flag(job, "keep_secrets", o->keep_secrets);
  return job;
}

static cJSON *job_for(run *r, const char *kind, int64_t extra_ms) {
  int64_t deadline_ms = r->options->timeout_ms * DEADLINE_TIMEOUTS + extra_ms;
  json_set_text(r->job, "job", kind);
  json_set_integer(r->job, "deadline_ms",
                   deadline_ms > LEAST_DEADLINE_MS ? deadline_ms : LEAST_DEADLINE_MS);
  return r->job;
}

cJSON *run_describe(const cJSON *files, int version) {
  cJSON *job = cJSON_CreateObject();
  json_set_text(job, "job", "describe");
  json_set(job, "files", copy_of(files));
  json_set_integer(job, "catalogue", version);
  cJSON *description = script_call(NULL, "harness.lua.commands.main", job);
  cJSON_Delete(job);
  return description;
}

cJSON *run_prepared_description(const char *text, const cJSON *files, int version) {
  return json_first(files) || version ? NULL : json_parse(text, strlen(text), NULL);
}

/* A user's file runs as it is loaded, so even this is done in a worker. */
static bool load_catalogue(run *r) {
  if (r->options->trial) {
    r->catalogue = r->options->trial->catalogue;
    return true;
  }
  const run_options *o = r->options;
  cJSON *description =
      run_prepared_description(o->description, json_get(r->job, "files"), o->scope.catalogue);
  if (!description)
    description = supervisor_ask(&r->supervisor, job_for(r, "describe", 0));
  bool loaded = description && !json_get(description, "error");
  if (description && !loaded) {
    char *message = text_format("cannot load the scenarios: %s", json_text(description, "error"));
    results_add_problem(r->results, message, "");
    free(message);
  }
  r->catalogue = catalogue_new(description);
  return loaded;
}

cJSON *run_load_baseline(const run_options *options, const catalogue *c, buf *error) {
  return options->update_baseline ? baseline_load_for_update(options->baseline, c, error)
                                  : baseline_load(options->baseline, c, error);
}

void run_gate(const run_options *options, const catalogue *c, const cJSON *baseline, bool always,
              cJSON *results) {
  const char *update = options->update_baseline ? options->baseline : NULL;
  gate_conclude(&(gate){options->rules, baseline, update, c, always}, results);
}

bool run_prepare_out(const run_options *o, buf *error) {
  char *folder = o->out ? text_format("%s/transcripts", o->out) : NULL;
  if (folder && !file_make_folders(folder))
    buf_printf(error, "cannot write to %s: %s", folder, strerror(errno));
  free(folder);
  return !error->len;
}

static bool prepare(run *r, buf *error) {
  const run_options *o = r->options;
  if (!matrix_check_scope(&o->scope, r->catalogue, error) ||
      !matrix_check_settings(o->settings, r->catalogue, error))
    return false;
  if (o->baseline && !(r->baseline = run_load_baseline(o, r->catalogue, error)))
    return false;
  return run_prepare_out(o, error);
}

/* A server that gives no name goes by its URL, and a free port would make each run's a new one. */
static void name_subject(const run *r, cJSON *subject) {
  const service *server = r->supervisor.service;
  if (r->options->name)
    json_set_text(subject, "name", r->options->name);
  else if (server && json_text_is(subject, "name", service_url(server)))
    json_set_text(subject, "name", r->options->url);
}

static bool start_issuer(run *r, buf *problem) {
  supervisor *s = &r->supervisor;
  issuer_start(&s->issuer, s->hub, r->options);
  while (!issuer_is_settled(&s->issuer) && supervisor_pump(s, -1))
    continue;
  cJSON *announced = issuer_announcement(&s->issuer, problem);
  if (!announced)
    return false;
  const char *claims = r->options->issuer_claims ? r->options->issuer_claims : "{}";
  json_set(announced, "claims", json_parse(claims, strlen(claims), NULL));
  service_name_issuer(s->service, json_text(announced, "url"));
  json_set(r->job, "issuer", announced);
  return true;
}

/* From here on, every job has a token of the issuer's among its headers. */
static bool gain_admission(run *r, buf *problem) {
  cJSON *answer = supervisor_ask(&r->supervisor, job_for(r, "server.token", 0));
  bool admitted = json_get(answer, "header") != NULL;
  buf_puts(problem, json_text(answer, "error"));
  if (admitted) {
    json_copy(json_get(r->job, "issuer"), answer, "claims");
    json_push_text(json_get(r->job, "headers"), json_text(answer, "header"));
  }
  cJSON_Delete(answer);
  return admitted;
}

static bool reach_server(run *r, buf *problem) {
  service *server = r->supervisor.service;
  if (!r->options->issuer)
    return service_start(server, problem);
  return start_issuer(r, problem) && service_start(server, problem) && gain_admission(r, problem);
}

/* Learns what the subject is and what it speaks, or reports why it cannot be judged. */
static bool survey(run *r) {
  service *server = r->supervisor.service;
  buf problem = {0};
  cJSON *answer = NULL;
  if (!server || reach_server(r, &problem))
    answer = supervisor_ask(&r->supervisor, job_for(r, "detect", INSTALL_ALLOWANCE_MS));
  buf_puts(&problem, json_text(answer, "error"));
  bool known = answer && !problem.len;
  if (known) {
    json_copy(r->results, answer, "subject");
    name_subject(r, json_get(r->results, "subject"));
    json_copy(r->job, answer, "subject");
  } else if (!r->supervisor.interrupted) {
    buf ignored = {0};
    if (server && answer)
      service_is_gone(server, &ignored); /* lets its last words arrive */
    buf_free(&ignored);
    results_add_problem(r->results, buf_text(&problem),
                        server ? service_output(server) : json_text(answer, "output"));
  }
  cJSON_Delete(answer);
  buf_free(&problem);
  return known;
}

static void conclude(run *r) {
  const run_options *o = r->options;
  const scope *s = &o->scope;
  if (r->supervisor.interrupted) {
    json_set_flag(r->results, "interrupted", true);
    results_add_problem(r->results, "the run was interrupted", "");
  }
  json_set_flag(r->results, "filtered",
                json_first(s->scenarios) || json_first(s->revisions) || json_first(s->transports) ||
                    o->shard.count > 1 || r->supervisor.interrupted);
  flaky_report(r->results);
  run_gate(o, r->catalogue, r->baseline, false, r->results);
}

static void play_and_judge(run *r, bool loaded) {
  const run_options *o = r->options;
  if (o->begun)
    o->begun(o->progress_context);
  bool known = loaded && survey(r);
  judge j = {r->catalogue, &o->scope, json_get(r->results, "subject")};
  cJSON *left_out = NULL;
  if (known) {
    matrix_build(&j, o, json_list(r->results, "scenarios"));
    locked_hold_back(&o->scope, r->results);
  }
  if (known && !o->trial) {
    cJSON *selection = json_push(json_list(r->results, "selections"), matrix_selection(&j));
    left_out = json_list(selection, "left_out");
  }
  if (o->shard.count)
    shard_keep(o->shard, &o->scope, r->results, left_out);
  if (known)
    schedule_play(&r->supervisor, &j, o, job_for(r, "play", 0), r->results);
  results_judge_requirements(&j, r->results);
  locked_explain(&o->scope, r->results);
  shard_defer(r->results, left_out);
  conclude(r);
}

cJSON *run_execute(hub *h, const run_options *options, buf *error) {
  cJSON *files = matrix_user_files(&options->scope, error);
  if (!files)
    return NULL;
  double began = hub_now_ms();
  run r = {.options = options, .results = results_new(&options->scope)};
  supervisor_begin(&r.supervisor, h, options);
  r.job = run_new_job(options, files);
  if (r.supervisor.service)
    json_set_text(r.job, "url", service_url(r.supervisor.service));
  bool loaded = load_catalogue(&r);
  if (!loaded || prepare(&r, error)) {
    play_and_judge(&r, loaded);
    json_set_integer(r.results, "duration_ms", (int64_t)(hub_now_ms() - began));
  } else {
    cJSON_Delete(r.results);
    r.results = NULL;
  }
  supervisor_end(&r.supervisor);
  cJSON_Delete(r.job);
  cJSON_Delete(r.baseline);
  if (!options->trial)
    catalogue_free(r.catalogue);
  return r.results;
}
