#include "harness/run/shrink.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/run/explore.h"
#include "harness/run/first_attempt.h"
#include "harness/run/found.h"
#include "harness/run/rerun.h"

/* Several faults can break one requirement, so this many conversations that break it in other words
 * are shrunk. Those that come to the same steps are one finding. */
enum { MOST_PER_FINDING = 3 };
/* After this many timeouts in all, only the first of those is. */
enum { MOST_TIMEOUTS = 12 };

typedef struct {
  supervisor *supervisor;
  const job *job;
  const catalogue *catalogue;
  const run_hooks *hooks;
  results *results;
  double began_ms;
  lookup *tried;   /* conversations, by what they break, and by that and its words */
  lookup *written; /* by what they break and their steps */
} shrinker;

/* One way in which a conversation went wrong. */
typedef struct {
  const scenario_run *run;
  const char *id; /* NULL if it ended in an error */
  const char *words;
} symptom;

static const char *without_digits(arena *a, const char *text) {
  buf kept = {0};
  for (const char *at = text_or_empty(text); *at; at++)
    buf_add(&kept, at, !isdigit((unsigned char)*at));
  return arena_take(a, &kept);
}

static bool restart_server(shrinker *s) {
  service *server = s->supervisor->service;
  buf problem = {0};
  bool is_up = !server || (service_stop(server) && service_start(server, &problem));
  buf_free(&problem);
  return is_up;
}

/* The outcome has no source if the conversation could not be played again. */
static shrinking search(shrinker *s, arena *a, const symptom *seen) {
  shrinking state = {.id = seen->id, .error = seen->id ? NULL : seen->run->reason};
  job j = *s->job;
  j.kind = "shrink";
  j.run = (scenario_run *)seen->run;
  j.shrinking = &state;
  while (state.keeps_subject || restart_server(s)) {
    const shrinking *next = job_read_answer(a, supervisor_ask(s->supervisor, &j))->shrinking;
    if (!next || !next->tries)
      return next ? *next : (shrinking){0};
    state.tries = next->tries;
    state.keeps_subject = next->keeps_subject;
  }
  return (shrinking){0};
}

static const char *stem_of(arena *a, const char *id) {
  buf stem = {0};
  text_add_replaced(&stem, id, ":", "-");
  return arena_take(a, &stem);
}

static void announce(shrinker *s, const symptom *seen, const shrinking *outcome) {
  results *r = s->results;
  const run_options *o = &s->job->options;
  const char *what = seen->id ? seen->id : "error";
  scenario_run run = *seen->run;
  const char *path =
      o->out ? found_write(r->arena, o->out, stem_of(r->arena, what), outcome->source) : NULL;
  if (o->out && !path)
    results_add_problem(r, "cannot write to %s/found: %s", o->out, strerror(errno));
  buf ids = {0};
  buf_puts(&ids, what);
  list_each (f, run.findings) {
    if (verdict_is_broken(f->verdict) && !text_is(f->id, what) && texts_has(outcome->broken, f->id))
      buf_printf(&ids, ", %s", f->id);
  }
  remark *notice = results_add_notice(
      r, "%s in %s (%s, %s) %s; %s%s", arena_take(r->arena, &ids), run.name, run.revision,
      run.transport,
      !outcome->fails ? "did not fail again by itself, so it is not shrunk"
      : outcome->is_steady
          ? "shrinks to these steps"
          : "shrinks to these steps, which fail only now and then, so use --repeat",
      path ? "saved as " : "with --out it is saved as a scenario", text_or_empty(path));
  notice->kind = "found";
  notice->steps = outcome->fails ? arena_format(r->arena, "%s", outcome->steps) : NULL;
  run.name = path ? path : run.name;
  run.first_attempt = false;
  run.after = (texts){0};
  notice->rerun = rerun_by_playing(r->arena, &run, o, s->catalogue);
}

static void shrink(shrinker *s, const symptom *seen) {
  arena *a = s->results->arena;
  const char *what = seen->id ? seen->id : "";
  texts manner = TEXTS(what, without_digits(a, seen->words));
  bool is_late = loop_now_ms() - s->began_ms > (double)(MOST_TIMEOUTS * s->job->options.timeout_ms);
  if (s->supervisor->interrupted || lookup_first(s->tried, manner) ||
      lookup_all(s->tried, TEXTS(what)).count >= (is_late ? 1 : MOST_PER_FINDING))
    return;
  lookup_add(s->tried, manner, seen->run);
  lookup_add(s->tried, TEXTS(what), seen->run);
  size_t played = s->results->scenarios.count;
  if (s->hooks->progress)
    s->hooks->progress(s->hooks->context,
                       &(scenario_run){.name = arena_format(a, "shrinking %s", seen->run->name)},
                       played, played);
  arena scratch = {0};
  shrinking outcome = search(s, &scratch, seen);
  const char *steps = arena_format(a, "%s", outcome.fails ? outcome.steps : "");
  /* One that does not repeat is of use only for want of a better. */
  bool is_new = !lookup_first(s->written, outcome.fails ? TEXTS(what, steps) : TEXTS(what));
  if (outcome.source && is_new) {
    lookup_add(s->written, TEXTS(what, steps), seen->run);
    lookup_add(s->written, TEXTS(what), seen->run);
    announce(s, seen, &outcome);
  }
  /* One fault often breaks several requirements, and one scenario shows them all. */
  list_each (f, seen->run->findings) {
    if (outcome.fails && verdict_is_broken(f->verdict) && texts_has(outcome.broken, f->id))
      lookup_add(s->tried, TEXTS(f->id, without_digits(a, f->detail.expected)), seen->run);
  }
  arena_free(&scratch);
}

static bool is_generated(const scenario_run *run) {
  return !run->file && strstr(run->name, "/explore/");
}

/* The mix of a default run spends no time on what a written scenario shows too. */
static bool is_shown_elsewhere(const results *r, const scenario_run *run, const char *id) {
  list_each (other, r->scenarios) {
    if (!is_generated(other) && (id ? run_breaks(other, id) : other->verdict == VERDICT_ERROR))
      return !explore_is_name(run->role, run->name);
  }
  return false;
}

static bool is_known(const baseline *known, const scenario_run *run, const finding *f) {
  list_each (entry, known ? *known : (baseline){0}) {
    if (baseline_covers(entry, run, f))
      return true;
  }
  return false;
}

void shrink_findings(supervisor *sup, const job *common, const catalogue *c, const baseline *known,
                     const run_hooks *hooks, results *r) {
  shrinker s = {
      sup, common, c, hooks, r, loop_now_ms(), lookup_new(r->arena, 64), lookup_new(r->arena, 64)};
  list_each (run, r->scenarios) {
    if (!is_generated(run))
      continue;
    if (run->verdict == VERDICT_ERROR && !is_shown_elsewhere(r, run, NULL))
      shrink(&s, &(symptom){run, NULL, run->reason});
    list_each (f, run->findings) {
      if (verdict_is_broken(f->verdict) && !is_known(known, run, f) &&
          !is_shown_elsewhere(r, run, f->id))
        shrink(&s, &(symptom){run, f->id, f->detail.expected});
    }
  }
  if (sup->service)
    service_stop(sup->service);
}
