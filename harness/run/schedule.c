#include "harness/run/schedule.h"

#include <string.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/run/first_attempt.h"
#include "harness/run/hangs.h"
#include "harness/run/rerun.h"

/* A stdio server's process can serve one run after another. The runs are cut into batches of this
 * length, each played in order by one worker and begun on a new process, so that what a process has
 * seen before a run depends neither on timing nor on the number of workers. */
enum { BATCH_LENGTH = 36 };
/* The run ends once those that broke off have taken this many deadlines in all. */
enum { MOST_WASTED_DEADLINES = 2 };
/* With more workers than this to a processor, subjects get twice the time. */
enum { CROWD = 2 };

typedef struct {
  scenario_run *run;
  cJSON *reply;         /* from the worker, until it is read */
  answer *answer;       /* until the run has its verdict */
  first_attempt *tried; /* while it is played again */
  scenario_run *first;  /* what stays of that */
  bool follows;         /* it is in one batch with the slot before it */
  bool begun;
  int worker;
  double began_ms;
} slot;

typedef struct {
  supervisor *supervisor;
  const verdict_basis *basis;
  const run_options *options;
  const run_hooks *hooks;
  job *job;
  results *results;
  slot *slots;
  size_t count, settled;
  bool has_batches;
  size_t submitted; /* the slots before this one are of batches that have begun */
  hangs hangs;
  texts notices;
  double wasted_ms;
  bool abandoned;
} schedule;

static void submit(schedule *s, slot *t, int worker) {
  t->answer = NULL;
  t->begun = true;
  t->began_ms = loop_now_ms();
  s->job->run = t->run;
  s->job->is_alone = t->run->is_alone;
  s->job->fresh_process = !t->follows || t->tried;
  t->worker = pool_submit(s->supervisor->pool, worker, s->job, &t->reply);
}

static answer *answer_of(schedule *s, slot *t) {
  if (t->reply) {
    t->answer = job_read_answer(s->results->arena, t->reply);
    t->reply = NULL;
    if (t->answer->subject)
      migration_merge(s->results->arena, &s->results->subject.migration,
                      &t->answer->subject->migration);
    texts_merge(s->results->arena, &s->notices, t->answer->notices);
    if (s->hooks->answered)
      s->hooks->answered(s->hooks->context, t->answer);
  }
  return t->answer;
}

static bool is_waiting(const slot *t) {
  return t->begun && !t->run->verdict && loop_now_ms() - t->began_ms > POOL_LONG_JOB_MS;
}

/* What waits for a timeout will most likely do so at its other revisions too. Those runs go next,
 * so that their waits pass beside other work and not at the end. */
static void bring_forward(schedule *s, const slot *waiting) {
  slot *next = s->slots + s->submitted;
  for (slot *t = next; t < s->slots + s->count; t++) {
    if (text_is(t->run->name, waiting->run->name)) {
      slot moved = *t;
      memmove(next + 1, next, (size_t)(t - next) * sizeof *t);
      *next = moved;
      return;
    }
  }
}

static void begin_batch(schedule *s) {
  for (const slot *t = s->slots; !s->has_batches && t < s->slots + s->submitted; t++) {
    if (is_waiting(t))
      bring_forward(s, t);
  }
  submit(s, &s->slots[s->submitted++], POOL_ANY);
  while (s->submitted < s->count && s->slots[s->submitted].follows)
    s->submitted++;
}

static bool can_go_on(const schedule *s) {
  return !s->abandoned && !s->supervisor->interrupted;
}

static void give_up(schedule *s, const char *why) {
  if (!s->abandoned)
    results_add_problem(s->results, "%s", why);
  s->abandoned = true;
}

static void count_wasted_time(schedule *s, const slot *t) {
  if (!hangs_note(s->results->arena, &s->hangs, &t->answer->waits, &s->job->hung))
    give_up(s, "the subject hung in one scenario after another");
  s->wasted_ms += t->answer->report.error ? loop_now_ms() - t->began_ms : 0;
  if (s->wasted_ms > MOST_WASTED_DEADLINES * (double)s->job->deadline_ms)
    give_up(s, "too much time went into scenarios that ended in an error");
}

static void conclude_first(const schedule *s, slot *t, bool has_culprit) {
  if (t->tried)
    t->first = first_attempt_conclude(s->basis, t->tried, t->run, has_culprit, s->options->out);
  t->tried = NULL;
}

static void settle(schedule *s, slot *t) {
  count_wasted_time(s, t);
  verdict_of_run(s->basis, t->run, &t->answer->report);
  if (verdict_is_broken(t->run->verdict))
    t->run->rerun = rerun_by_playing(s->results->arena, t->run, s->options, s->basis->catalogue);
  t->answer = NULL;
  s->settled++;
  conclude_first(s, t, false);
  const char *sought = s->hooks->until_broken;
  s->abandoned |= sought && run_breaks(t->first ? t->first : t->run, sought);
  if (s->hooks->progress)
    s->hooks->progress(s->hooks->context, t->run, s->settled, s->count);
  if (t + 1 < s->slots + s->count && t[1].follows && can_go_on(s))
    submit(s, t + 1, t->worker);
}

/* An answer is held back if the subject may have died under it. Returns whether any is. */
static bool settle_trusted(schedule *s) {
  bool any_held = false;
  for (slot *t = s->slots; t < s->slots + s->submitted; t++) {
    if (!answer_of(s, t))
      continue;
    if (t->answer->subject_lost)
      any_held = true;
    else if (t->answer->reused_after.count &&
             (t->tried = first_attempt_keep(s->basis, t->run, t->answer, s->options->out)))
      submit(s, t, t->worker);
    else
      settle(s, t);
  }
  return any_held;
}

static bool restart_service(schedule *s) {
  service *server = s->supervisor->service;
  buf problem = {0};
  s->abandoned = !service_start(server, &problem);
  if (s->abandoned && !s->supervisor->interrupted)
    results_add_problem(s->results, "the server could not be started again: %s", buf_text(&problem))
        ->output = results_keep_output(s->results, service_output(server));
  buf_free(&problem);
  return !s->abandoned;
}

/* Returns whether the subject died again, which puts the blame on this run. */
static bool repeat_alone(schedule *s, slot *t) {
  service *server = s->supervisor->service;
  submit(s, t, POOL_ANY);
  while (!t->reply && supervisor_pump(s->supervisor, -1))
    continue;
  if (!answer_of(s, t))
    return false;
  buf how = {0};
  bool died = server ? service_is_gone(server, &how) : t->answer->subject_lost;
  if (server && died) {
    t->answer->report.seen.output = arena_format(s->results->arena, "%s\n(the server %s)",
                                                 service_output(server), buf_text(&how));
    restart_service(s);
  }
  settle(s, t);
  buf_free(&how);
  return died;
}

/* Every run that was under way went wrong when the subject died. If none kills it again, the one
 * that was first in the plan stands for them all. What the others saw before the death counts too.
 */
static void find_culprit(schedule *s, const char *death, const char *output) {
  first_attempt **tried = arena_alloc(s->results->arena, s->submitted * sizeof(void *));
  bool is_told = false;
  for (slot *t = s->slots; t < s->slots + s->submitted && can_go_on(s); t++) {
    if (!t->answer)
      continue;
    tried[t - s->slots] = first_attempt_keep(s->basis, t->run, t->answer, s->options->out);
    is_told = repeat_alone(s, t) || is_told;
  }
  for (slot *t = s->slots; t < s->slots + s->submitted; t++) {
    if (!(t->tried = tried[t - s->slots]))
      continue;
    conclude_first(s, t, is_told);
    if (t->first && !is_told) {
      t->first->output = arena_format(s->results->arena, "%s\n(%s)", text_or_empty(output), death);
      is_told = t->first->verdict != VERDICT_WARN;
    }
  }
  if (!is_told && !s->supervisor->interrupted)
    results_add_problem(s->results, "%s, and no scenario made it do so again when repeated alone",
                        death)
        ->output = output;
}

/* If the server has only dropped a connection, the answers that were held back stand. */
static bool settle_if_alive(schedule *s, service *server, buf *death) {
  if (service_is_gone(server, death))
    return false;
  for (slot *t = s->slots; t < s->slots + s->submitted && can_go_on(s); t++) {
    if (t->answer)
      settle(s, t);
  }
  return true;
}

static void investigate_service(schedule *s, service *server) {
  buf death = {0};
  buf_puts(&death, "during the run the server ");
  bool gone = !settle_if_alive(s, server, &death);
  const char *output = results_keep_output(s->results, service_output(server));
  if (gone && !s->options->start) {
    buf_puts(&death, "; with --start it would be restarted and the cause looked for");
    give_up(s, buf_text(&death));
  } else if (gone && restart_service(s)) {
    find_culprit(s, buf_text(&death), output);
  }
  buf_free(&death);
}

/* Called when no job is running. A worker starts a new driver by itself. */
static void investigate(schedule *s) {
  if (s->supervisor->service) {
    investigate_service(s, s->supervisor->service);
    return;
  }
  slot *first = s->slots;
  while (!answer_of(s, first))
    first++;
  find_culprit(s, "during the run the driver exited", first->answer->report.seen.output);
}

/* The runs that are played alone come first. */
static bool has_room(const schedule *s) {
  const pool *workers = s->supervisor->pool;
  bool is_taken = s->submitted && s->slots[s->submitted - 1].run->is_alone;
  return is_taken ? pool_is_idle(workers) : pool_has_room(workers);
}

static void play(schedule *s) {
  pool *workers = s->supervisor->pool;
  service *server = s->supervisor->service;
  bool seems_gone = false;
  while (can_go_on(s)) {
    bool suspicious = settle_trusted(s) || (server && service_has_exited(server));
    if (!can_go_on(s))
      return;
    if (!suspicious && s->submitted < s->count && has_room(s)) {
      begin_batch(s);
    } else if (suspicious && pool_is_idle(workers)) {
      investigate(s);
      seems_gone = false;
    } else if (suspicious && server && !seems_gone) {
      /* Another run may be waiting out a timeout, which is not to hold up the rest for nothing. */
      buf ignored = {0};
      seems_gone = !settle_if_alive(s, server, &ignored);
      buf_free(&ignored);
    } else if (!pool_is_idle(workers)) {
      supervisor_pump(s->supervisor, -1);
    } else {
      return;
    }
  }
}

static void plan(schedule *s) {
  s->has_batches = text_is(s->basis->scope->role, "server") && !s->supervisor->service;
  s->slots = arena_alloc(s->results->arena, s->results->scenarios.count * sizeof *s->slots);
  list_each (run, s->results->scenarios) {
    if (!run->verdict && run->is_alone)
      s->slots[s->count++] = (slot){.run = run};
  }
  list_each (revision, s->basis->catalogue->revisions) {
    size_t place = 0;
    list_each (run, s->results->scenarios) {
      if (!run->verdict && !run->is_alone && text_is(run->revision, revision))
        s->slots[s->count++] =
            (slot){.run = run, .follows = s->has_batches && place++ % BATCH_LENGTH};
    }
  }
}

/* All workers start their subjects at once, and a new subject is slow at its first exchanges too.
 * That delay is of our making, and must not become a failure. */
static void allow_for_crowding(job *j) {
  int64_t factor = j->options.jobs > CROWD * sysconf(_SC_NPROCESSORS_ONLN) ? 2 : 1;
  j->options.timeout_ms *= factor;
  j->startup_ms *= factor;
  j->deadline_ms *= factor;
}

static void close_slot(schedule *s, slot *t) {
  /* What was under way when the run was given up counts too. */
  if (answer_of(s, t) && !t->answer->subject_lost)
    settle(s, t);
  if (!t->run->verdict) {
    t->run->verdict = VERDICT_NOT_EXERCISED;
    t->run->reason = "the run ended before this was played";
    s->results->complete = false;
  }
  conclude_first(s, t, false);
  if (!t->begun)
    t->run->transcript = NULL;
}

/* Each goes before the row of its second attempt. */
static void add_first_attempts(const schedule *s) {
  results *r = s->results;
  scenario_runs planned = r->scenarios;
  LIST(slot) repeated = {0};
  for (slot *t = s->slots; t < s->slots + s->count; t++) {
    if (t->first)
      list_add(r->arena, repeated, t);
  }
  r->scenarios = (scenario_runs){0};
  list_each (run, planned) {
    list_each (t, repeated) {
      if (t->run != run)
        continue;
      t->first->rerun = rerun_by_playing(r->arena, t->first, s->options, s->basis->catalogue);
      t->first->flaky = true;
      list_add(r->arena, r->scenarios, t->first);
    }
    list_add(r->arena, r->scenarios, run);
  }
}

void schedule_play(supervisor *sup, const verdict_basis *basis, const run_options *options,
                   const run_hooks *hooks, job *common, results *r) {
  schedule s = {.supervisor = sup,
                .basis = basis,
                .options = options,
                .hooks = hooks,
                .job = common,
                .results = r};
  allow_for_crowding(common);
  plan(&s);
  play(&s);
  while (!pool_is_idle(sup->pool) && supervisor_pump(sup, -1))
    continue;
  for (slot *t = s.slots; t < s.slots + s.count; t++)
    close_slot(&s, t);
  add_first_attempts(&s);
  list_each (notice, s.notices)
    results_add_notice(r, "%s", notice);
}
