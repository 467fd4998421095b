#include "harness/run/capture.h"

#include "harness/base/text.h"
#include "harness/run/mask.h"
#include "harness/run/rerun.h"

/* Adds the role's scenario runs and requirements to the results. Its recordings are taken to be of
 * one subject, which claims what any of them shows. Returns that, or NULL if there is none. */
static subject *add_role(const run_options *options, const catalogue *c, const answer *captured,
                         const char *role, results *r) {
  subject who = {0};
  list_each (one, captured->runs) {
    if (text_is(one->report.seen.role, role) && one->subject)
      subject_merge(r->arena, &who, one->subject);
  }
  scope s = options->scope;
  s.role = role;
  s.profiles = r->profiles;
  verdict_basis basis = {c, &s, &who, r->arena};
  scenario_runs runs = {0};
  list_each (one, captured->runs) {
    if (!text_is(one->report.seen.role, role))
      continue;
    scenario_run *run = list_add(r->arena, runs, ARENA_COPY(r->arena, &one->report.seen));
    run->findings.items = NULL;
    run->findings.count = 0;
    run->rerun = run->rerun ? run->rerun : rerun_by_check(r->arena, run, options);
    verdict_of_run(&basis, list_add(r->arena, r->scenarios, run), &one->report);
  }
  if (!runs.count)
    return NULL;
  verdicts_of_requirements(&basis, runs, r);
  return ARENA_COPY(r->arena, &who);
}

static const char *identity_of(arena *a, const subject *who) {
  return arena_format(a, "%s%s%s", text_has_any(who->name) ? who->name : "(unnamed)",
                      text_has_any(who->version) ? " " : "", text_or_empty(who->version));
}

static void set_subjects(results *r, subject *client, subject *server) {
  arena *a = r->arena;
  if (client && server) {
    r->subject = (subject){
        .name = arena_format(a, "%s and %s", identity_of(a, client), identity_of(a, server)),
        .version = "",
        .client = client,
        .server = server};
    subject_merge(a, &r->subject, client);
    subject_merge(a, &r->subject, server);
  } else if (client || server) {
    r->role = client ? "client" : "server";
    r->subject = client ? *client : *server;
  }
}

results *capture_results(arena *a, const run_options *options, const catalogue *c,
                         const answer *captured) {
  results *r = results_new(a, &options->scope);
  r->role = "both";
  r->filtered = true;
  /* A transcript is judged as it was live, unless the user chooses the profiles. */
  list_each (one, captured->runs)
    texts_merge(r->arena, &r->profiles, options->scope.profiles.count ? (texts){0} : one->profiles);
  subject *client = add_role(options, c, captured, "client", r);
  subject *server = add_role(options, c, captured, "server", r);
  subject *gateway = add_role(options, c, captured, "gateway", r);
  set_subjects(r, client, server);
  if (gateway) {
    r->role = client || server ? "both" : "gateway";
    r->subject = client || server ? r->subject : *gateway;
  }
  if (captured->report.error)
    results_add_problem(r, "%s", captured->report.error);
  list_each (problem, captured->problems)
    results_add_problem(r, "%s", problem);
  list_each (notice, captured->notices)
    results_add_notice(r, "%s", notice);
  return r;
}

results *capture_execute(event_loop *loop, const job *j, const catalogue *c, const run_hooks *hooks,
                         buf *error) {
  double began = loop_now_ms();
  const baseline *known = NULL;
  if (!run_prepare(&j->options, c, &known, error))
    return NULL;
  if (hooks->begun)
    hooks->begun(hooks->context);
  const answer *captured = job_read_answer(c->arena, job_call(loop, j));
  buf_puts(error, captured->mistake);
  if (error->len)
    return NULL;
  results *r = capture_results(c->arena, &j->options, c, captured);
  mask_results(&j->options, r);
  run_gate(&j->options, c, known, false, r);
  r->duration_ms = (int64_t)(loop_now_ms() - began);
  return r;
}
