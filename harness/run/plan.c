#include "harness/run/plan.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "harness/run/explore.h"
#include "harness/run/rerun.h"

bool plan_selects(const scope *s, const catalogue *c, const scenario *sc) {
  if (sc->error)
    return true;
  if (!applies_to_role(&sc->on, s->role) || !scope_list_allows(s->scenarios, sc->name))
    return false;
  if (!s->requirements.count)
    return true;
  list_each (req, c->requirements) {
    if (applies_to_role(&req->on, s->role) && scope_list_allows(s->requirements, req->id) &&
        (req->passive || texts_has(sc->checks, req->id)))
      return true;
  }
  return false;
}

/* Why, if the subject lacks what the scenario needs or none of its own checks would count; or NULL.
 */
static const char *why_not_applicable(const verdict_basis *b, const scenario *sc,
                                      const char *revision) {
  const char *reason = scope_subject_lacks(b->arena, b->subject, &sc->on, revision);
  if (reason)
    return reason;
  list_each (id, sc->checks) {
    reason =
        scope_exemption(b->arena, b->scope, b->subject, catalogue_find(b->catalogue, id), revision);
    if (!reason)
      break;
  }
  return reason;
}

/* Built-in names stay distinct with dots for slashes; a user's path is made so by its place. */
static const char *transcript_name(arena *a, const scenario_run *run, size_t place) {
  enum { LONGEST = 120 };
  size_t len = strlen(run->name);
  buf path = {0};
  buf_printf(&path, run->file ? "transcripts/%zu-" : "transcripts/", place);
  for (const char *at = run->name + (len > LONGEST ? len - LONGEST : 0); *at; at++)
    buf_putc(&path, isalnum((unsigned char)*at) || *at == '-' ? *at : '.');
  buf_printf(&path, ".%s.%s", run->revision, run->transport);
  if (run->attempt)
    buf_printf(&path, ".%" PRId64, run->attempt);
  buf_puts(&path, ".jsonl");
  return arena_take(a, &path);
}

static void add_run(const verdict_basis *b, const run_options *options, scenario_runs *runs,
                    const scenario *sc, const char *revision, const char *transport) {
  scenario_run run = {.name = sc->name,
                      .role = b->scope->role,
                      .revision = revision,
                      .transport = transport,
                      .title = sc->title,
                      .file = sc->file,
                      .case_name = sc->case_name,
                      .checks = sc->checks,
                      .is_alone = sc->alone || texts_has(sc->on.needs, "replicas") ||
                                  texts_has(sc->on.needs, "restart"),
                      .reason = sc->error ? sc->error : why_not_applicable(b, sc, revision)};
  if (run.reason) {
    run.verdict = sc->error ? VERDICT_ERROR : VERDICT_NOT_APPLICABLE;
    list_add(b->arena, *runs, ARENA_COPY(b->arena, &run));
    return;
  }
  run.rerun = rerun_by_playing(b->arena, &run, options, b->catalogue);
  size_t place = runs->count + 1;
  for (int64_t attempt = 1; attempt == 1 || attempt <= options->repeat; attempt++) {
    run.attempt = options->repeat > 1 ? attempt : 0;
    run.transcript = options->out ? transcript_name(b->arena, &run, place) : NULL;
    list_add(b->arena, *runs, ARENA_COPY(b->arena, &run));
  }
}

static bool is_chosen(const scope *s, const char *revision, const char *transport) {
  return scope_list_allows(s->revisions, revision) && scope_list_allows(s->transports, transport);
}

static void add_runs(const verdict_basis *b, const run_options *options, scenario_runs *runs,
                     const scenario *sc) {
  list_each (revision, sc->on.revisions) {
    list_each (transport, sc->on.transports) {
      if (!is_chosen(b->scope, revision, transport) ||
          !texts_has(b->subject->transports, transport))
        continue;
      add_run(b, options, runs, sc, revision, transport);
      /* A file that cannot be loaded is reported once. */
      if (sc->error)
        return;
    }
  }
}

scenario_runs plan_build(const verdict_basis *basis, const run_options *options) {
  scenario_runs runs = {0};
  list_each (sc, basis->catalogue->scenarios) {
    if (plan_selects(basis->scope, basis->catalogue, sc))
      add_runs(basis, options, &runs, sc);
  }
  conversations generated = explore_plan(basis, options);
  list_each (sc, generated)
    add_runs(basis, options, &runs, sc);
  return runs;
}

static void add_left_out(const verdict_basis *b, scenario_runs *runs, const scenario *sc) {
  bool selected = plan_selects(b->scope, b->catalogue, sc);
  list_each (revision, sc->on.revisions) {
    list_each (transport, sc->on.transports) {
      if ((selected && is_chosen(b->scope, revision, transport)) ||
          !texts_has(b->subject->transports, transport) || why_not_applicable(b, sc, revision))
        continue;
      scenario_run run = {
          .name = sc->name, .revision = revision, .transport = transport, .checks = sc->checks};
      list_add(b->arena, *runs, ARENA_COPY(b->arena, &run));
    }
  }
}

selection *plan_selection(const verdict_basis *basis) {
  const subject *who = basis->subject;
  selection s = {.role = basis->scope->role,
                 .transports = who->transports,
                 .requirements = basis->scope->requirements};
  list_each (revision, who->revisions) {
    if (!scope_list_allows(basis->scope->revisions, revision))
      list_add(basis->arena, s.revisions_left_out, revision);
  }
  texts_merge(basis->arena, &s.revisions_left_out, who->untried);
  list_each (sc, basis->catalogue->scenarios) {
    if (applies_to_role(&sc->on, s.role))
      add_left_out(basis, &s.left_out, sc);
  }
  return ARENA_COPY(basis->arena, &s);
}
