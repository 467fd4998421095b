/* The phases of a run, in order. */
#include "harness/run/run.h"

#include <errno.h>
#include <string.h>

#include "harness/base/file.h"
#include "harness/base/limits.h"
#include "harness/base/text.h"
#include "harness/results/advise.h"
#include "harness/results/baseline.h"
#include "harness/results/gate.h"
#include "harness/run/driverless.h"
#include "harness/run/explore.h"
#include "harness/run/locked.h"
#include "harness/run/mask.h"
#include "harness/run/plan.h"
#include "harness/run/schedule.h"
#include "harness/run/shard.h"
#include "harness/run/shrink.h"

/* Lua that waits on a subject while it installs itself is not looping. */
enum { INSTALL_ALLOWANCE_MS = INSTALL_MS + 10000, LEAST_DEADLINE_MS = 3000 };

typedef struct {
  const run_options *options;
  const run_hooks *hooks;
  supervisor supervisor;
  job job;
  const catalogue *catalogue;
  const baseline *baseline;
  results *results;
} execution;

static job *job_for(execution *e, const char *kind, int64_t extra_ms) {
  int64_t deadline_ms = e->options->timeout_ms * DEADLINE_TIMEOUTS + extra_ms;
  deadline_ms *= driverless(e->options) ? DRIVERLESS_DEADLINES : 1;
  e->job.kind = kind;
  e->job.deadline_ms = deadline_ms > LEAST_DEADLINE_MS ? deadline_ms : LEAST_DEADLINE_MS;
  return &e->job;
}

/* An interruption gives an empty answer. */
static const answer *ask(execution *e, const char *kind, int64_t extra_ms) {
  return job_read_answer(e->results->arena,
                         supervisor_ask(&e->supervisor, job_for(e, kind, extra_ms)));
}

/* A user's file runs as it is loaded, so even this is done in a worker. */
static bool load_catalogue(execution *e) {
  e->catalogue = e->hooks->catalogue;
  if (e->catalogue)
    return true;
  cJSON *description = job_prepared_description(&e->job);
  if (!description)
    description = supervisor_ask(&e->supervisor, job_for(e, "describe", 0));
  e->catalogue = catalogue_new(e->results->arena, description);
  if (e->catalogue->error)
    results_add_problem(e->results, "cannot load the scenarios: %s", e->catalogue->error);
  return description && !e->catalogue->error;
}

void run_gate(const run_options *options, const catalogue *c, const baseline *known, bool always,
              results *r) {
  advise_results(c, r);
  const char *update = options->update_baseline ? options->baseline : NULL;
  gate_conclude(&(gate){options->rules, known, update, c, c,
                        options->is_part ? NULL : &options->scope, always},
                r);
}

bool run_prepare(const run_options *o, const catalogue *c, const baseline **known, buf *error) {
  if (!plan_check_settings(o->settings, c, error))
    return false;
  *known = o->baseline ? baseline_load(o->baseline, c, o->update_baseline, error) : NULL;
  const char *folder =
      o->out && !error->len ? arena_format(c->arena, "%s/transcripts", o->out) : NULL;
  if (folder && !file_make_folders(folder))
    buf_printf(error, "cannot write to %s: %s", folder, strerror(errno));
  return !error->len;
}

static bool start_issuer(execution *e, buf *problem) {
  supervisor *s = &e->supervisor;
  arena *a = e->results->arena;
  /* Servers know RSA best, but making such a key takes longer than a run of selftest. */
  issuer_start(&s->issuer, s->loop, e->options, e->hooks->until_broken ? "ES256" : "RS256");
  while (!issuer_is_settled(&s->issuer) && supervisor_pump(s, -1))
    continue;
  e->job.issuer = issuer_announcement(a, &s->issuer, problem);
  if (!e->job.issuer)
    return false;
  const char *claims = e->options->issuer_claims ? e->options->issuer_claims : "{}";
  e->job.issuer->claims = json_adopt(a, json_parse(claims, strlen(claims), NULL));
  service_name_issuer(s->service, e->job.issuer->url);
  return true;
}

/* From here on, every job has a token of the issuer's among its headers. */
static bool get_token(execution *e, buf *problem) {
  const answer *token = ask(e, "server.token", 0);
  buf_puts(problem, token->report.error);
  if (!token->header)
    return false;
  texts headers = {0};
  list_each (header, e->options->headers)
    list_add(e->results->arena, headers, header);
  list_add(e->results->arena, headers, token->header);
  e->job.options.headers = headers;
  e->job.issuer->claims = token->claims;
  return true;
}

static bool reach_server(execution *e, buf *problem) {
  service *server = e->supervisor.service;
  if (!e->options->issuer)
    return service_start(server, problem);
  return start_issuer(e, problem) && service_start(server, problem) && get_token(e, problem);
}

/* Learns what the subject is and what it speaks, or reports why it cannot be judged. */
static bool detect(execution *e) {
  results *r = e->results;
  service *server = e->supervisor.service;
  buf problem = {0};
  bool is_up = !server || reach_server(e, &problem);
  answer found = is_up ? *ask(e, "detect", INSTALL_ALLOWANCE_MS) : (answer){0};
  e->job.subject = found.subject;
  if (e->job.subject) {
    r->subject = *e->job.subject;
    e->job.subject->offers = (offers){0}; /* or every job and transcript would have them */
    /* A server that gives no name goes by its URL, and a free port would make each run's a new one.
     */
    const char *url = server ? service_url(server) : NULL;
    /* Its query may have been masked. */
    if (url && strncmp(text_or_empty(r->subject.name), url, strcspn(url, "?") + 1) == 0)
      r->subject.name = e->options->url;
    r->subject.name = e->options->name ? e->options->name : r->subject.name;
  } else if (!e->supervisor.interrupted) {
    buf ignored = {0};
    if (server && is_up)
      service_is_gone(server, &ignored); /* lets its last output arrive */
    buf_free(&ignored);
    buf_puts(&problem, found.report.error);
    results_add_problem(r, "%s", buf_text(&problem))->output =
        results_keep_output(r, server ? service_output(server) : found.report.seen.output);
  }
  buf_free(&problem);
  return e->job.subject != NULL;
}

/* It costs a process, and so is asked only if the answer could explain a failure. */
static void recognise_sdk(execution *e) {
  results *r = e->results;
  if (!text_is(e->options->scope.role, "server") || e->hooks->catalogue ||
      e->supervisor.interrupted || !advise_needs_sdk(e->catalogue, r->scenarios))
    return;
  const subject *found = ask(e, "server.sdk", 0)->subject;
  r->subject.sdk = found ? found->sdk : r->subject.sdk;
}

static void stop_server(execution *e) {
  supervisor *s = &e->supervisor;
  if (s->service && !s->interrupted && !service_stop(s->service))
    results_add_problem(e->results,
                        "something still listens at the URL after the --start command was stopped, "
                        "so what was judged may not be what that started");
}

static void conclude(execution *e) {
  const run_options *o = e->options;
  results *r = e->results;
  r->interrupted = e->supervisor.interrupted;
  if (r->interrupted)
    results_add_problem(r, "the run was interrupted");
  r->filtered = o->scope.scenarios.count || o->scope.revisions.count || o->scope.transports.count ||
                o->shard.count > 1 || r->interrupted;
  results_mark_flaky(r);
  run_gate(o, e->catalogue, e->baseline, false, r);
}

static void play(execution *e, bool loaded) {
  const run_options *o = e->options;
  results *r = e->results;
  if (e->hooks->begun)
    e->hooks->begun(e->hooks->context);
  bool known = loaded && detect(e);
  verdict_basis basis = {e->catalogue, &o->scope, &r->subject, r->arena};
  scenario_runs *left_out = &(scenario_runs){0};
  if (known) {
    r->scenarios = plan_build(&basis, o);
    locked_hold_back(&o->scope, r);
  }
  if (known && !e->hooks->catalogue)
    left_out = &(list_add(r->arena, r->selections, plan_selection(&basis)))->left_out;
  if (o->shard.count)
    shard_keep(o->shard, &o->scope, r, left_out);
  if (known) {
    schedule_play(&e->supervisor, &basis, o, e->hooks, job_for(e, "play", 0), r);
    recognise_sdk(e);
    stop_server(e);
  }
  if (known && !e->hooks->catalogue) {
    shrink_findings(&e->supervisor, &e->job, e->catalogue, e->baseline, e->hooks, r);
    explore_report_unjudged(o, r);
  }
  mask_results(o, r);
  verdicts_of_requirements(&basis, r->scenarios, r);
  locked_explain(&o->scope, r);
  driverless_advise(o, r);
  shard_defer(r, *left_out);
  conclude(e);
}

static void lend_subject(execution *e) {
  if (detect(e))
    e->hooks->instead(e->hooks->context, &e->supervisor, &e->job);
  e->results->interrupted = e->supervisor.interrupted;
  mask_results(e->options, e->results);
}

results *run_execute(event_loop *loop, arena *a, const run_options *options, const run_hooks *hooks,
                     buf *error) {
  execution e = {.options = options, .hooks = hooks, .job = job_new(a, options, NULL)};
  e.job.scratch = driverless(options) || is_gateway(options) ? driverless_scratch(a) : NULL;
  if (!plan_check_files(e.job.files, error))
    return NULL;
  double began = loop_now_ms();
  e.results = results_new(a, &options->scope);
  supervisor_begin(&e.supervisor, loop, options, hooks->workers);
  if (e.supervisor.service)
    e.job.options.url = service_url(e.supervisor.service);
  if (options->replicas)
    e.job.options.urls = service_urls(a, e.supervisor.service);
  /* Each revision that these two look for costs them a process. */
  if ((hooks->catalogue || driverless(options)) && options->scope.revisions.count)
    e.job.revisions = options->scope.revisions;
  bool loaded = load_catalogue(&e);
  bool usable = !loaded || (plan_check_scope(&options->scope, e.catalogue, error) &&
                            run_prepare(options, e.catalogue, &e.baseline, error));
  if (usable && hooks->instead)
    lend_subject(&e);
  else if (usable)
    play(&e, loaded);
  e.results->duration_ms = (int64_t)(loop_now_ms() - began);
  supervisor_end(&e.supervisor);
  return usable ? e.results : NULL;
}
