#include "harness/run/schedule.h"

#include <stdlib.h>
#include <unistd.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/run/handover.h"
#include "harness/run/hangs.h"
#include "harness/run/rerun.h"

/* A stdio server's process can serve one run after another. The runs are cut into series of this
 * length, each played in order by one worker and begun on a new process, so that what a process has
 * seen before a run depends neither on timing nor on the number of workers. */
enum { SERIES_LENGTH = 24 };
/* The run ends once those that broke off have taken this many deadlines in all. */
enum { DEADLINES_IN_VAIN = 2 };
/* With more workers than this to a processor, subjects get twice the time. */
enum { CROWD = 2 };

typedef struct {
  cJSON *row;
  cJSON *answer;
  cJSON *set_aside; /* an attempt that went wrong on a used process */
  bool follows;     /* it is in one series with the task before it */
  bool begun, settled;
  int worker;
  double began_ms;
} task;

typedef struct {
  supervisor *supervisor;
  const judge *judge;
  const run_options *options;
  cJSON *job;
  cJSON *results;
  task *tasks;
  size_t count, settled;
  size_t submitted; /* the tasks before this one are of series that have begun */
  hangs hangs;
  double in_vain_ms;
  bool abandoned;
} schedule;

static cJSON *job_of(schedule *s, task *t) {
  cJSON_Delete(t->answer);
  t->answer = NULL;
  t->begun = true;
  t->began_ms = hub_now_ms();
  cJSON *run = json_set(s->job, "run", cJSON_CreateObject());
  json_copy(run, t->row, "name", "file", "case", "revision", "transport");
  json_set_flag(run, "afresh", !t->follows || t->set_aside);
  if (s->options->out)
    json_set_format(run, "transcript", "%s/%s", s->options->out, json_text(t->row, "transcript"));
  return s->job;
}

static void submit(schedule *s, task *t) {
  t->worker = pool_submit(s->supervisor->pool, job_of(s, t), &t->answer);
}

static void submit_to(schedule *s, task *t, int worker) {
  t->worker = worker;
  pool_submit_to(s->supervisor->pool, worker, job_of(s, t), &t->answer);
}

static void begin_series(schedule *s) {
  submit(s, &s->tasks[s->submitted++]);
  while (s->submitted < s->count && s->tasks[s->submitted].follows)
    s->submitted++;
}

static bool can_go_on(const schedule *s) {
  return !s->abandoned && !s->supervisor->interrupted;
}

static void give_up(schedule *s, const char *why) {
  if (!s->abandoned)
    results_add_problem(s->results, why, "");
  s->abandoned = true;
}

static void count_wasted_time(schedule *s, const task *t) {
  if (!hangs_note(&s->hangs, t->answer, s->job))
    give_up(s, "the subject hung in one scenario after another");
  s->in_vain_ms += json_get(t->answer, "error") ? hub_now_ms() - t->began_ms : 0;
  if (s->in_vain_ms > DEADLINES_IN_VAIN * (double)json_integer(s->job, "deadline_ms"))
    give_up(s, "too much time went into scenarios that ended in an error");
}

static void settle(schedule *s, task *t) {
  count_wasted_time(s, t);
  results_judge_scenario(s->judge, t->row, t->answer);
  rerun_describe(t->row, s->options, s->judge->catalogue);
  cJSON_Delete(t->answer);
  t->answer = NULL;
  t->settled = true;
  s->settled++;
  s->abandoned |= s->options->trial && handover_breaks(t->row, s->options->trial->requirement);
  if (s->options->progress)
    s->options->progress(s->options->progress_context, t->row, s->settled, s->count);
  if (t + 1 < s->tasks + s->count && t[1].follows && can_go_on(s))
    submit_to(s, t + 1, t->worker);
}

static void settle_or_repeat(schedule *s, task *t) {
  cJSON *attempt = handover_set_aside(s->judge, t->row, t->answer, s->options->out);
  if (attempt) {
    t->set_aside = attempt;
    submit_to(s, t, t->worker);
  } else {
    settle(s, t);
  }
}

/* An answer is held back if the subject may have died under it. Returns whether any is. */
static bool settle_trusted(schedule *s) {
  bool any_held = false;
  for (task *t = s->tasks; t < s->tasks + s->submitted; t++) {
    if (json_flag(t->answer, "subject_lost"))
      any_held = true;
    else if (t->answer)
      settle_or_repeat(s, t);
  }
  return any_held;
}

static bool restart_service(schedule *s) {
  service *server = s->supervisor->service;
  buf problem = {0};
  buf_puts(&problem, "the server could not be started again: ");
  s->abandoned = !service_start(server, &problem);
  if (s->abandoned && !s->supervisor->interrupted)
    results_add_problem(s->results, buf_text(&problem), service_output(server));
  buf_free(&problem);
  return !s->abandoned;
}

/* Returns whether the subject died again, which puts the blame on this run. */
static bool repeat_alone(schedule *s, task *t) {
  service *server = s->supervisor->service;
  submit(s, t);
  while (!t->answer && supervisor_pump(s->supervisor, -1))
    continue;
  if (!t->answer)
    return false;
  bool died = json_flag(t->answer, "subject_lost");
  buf output = {0};
  buf how = {0};
  if (server && (died = service_is_gone(server, &how))) {
    buf_printf(&output, "%s\n(the server %s)", service_output(server), buf_text(&how));
    json_set_text(t->answer, "output", buf_text(&output));
    restart_service(s);
  }
  settle(s, t);
  buf_free(&output);
  buf_free(&how);
  return died;
}

static void find_culprit(schedule *s, const char *death, const char *output) {
  bool found = false;
  for (task *t = s->tasks; t < s->tasks + s->submitted && can_go_on(s); t++) {
    if (t->answer && repeat_alone(s, t))
      found = true;
  }
  if (found || !can_go_on(s))
    return;
  char *message = text_format("%s, and no scenario made it do so again when repeated alone", death);
  results_add_notice(s->results, message, output);
  free(message);
}

static void investigate_service(schedule *s, service *server) {
  buf death = {0};
  buf_puts(&death, "during the run the server ");
  bool gone = service_is_gone(server, &death);
  char *output = mem_strdup(service_output(server));
  if (!gone) {
    /* It dropped a connection and lives, so the answers stand. */
    for (task *t = s->tasks; t < s->tasks + s->submitted && can_go_on(s); t++) {
      if (t->answer)
        settle(s, t);
    }
  } else if (!s->options->start) {
    buf_puts(&death, "; with --start it would be restarted and the cause looked for");
    give_up(s, buf_text(&death));
  } else if (restart_service(s)) {
    find_culprit(s, buf_text(&death), output);
  }
  free(output);
  buf_free(&death);
}

/* Called when no job is running. A worker starts a new driver by itself. */
static void investigate(schedule *s) {
  if (s->supervisor->service) {
    investigate_service(s, s->supervisor->service);
    return;
  }
  const task *first = s->tasks;
  while (!first->answer)
    first++;
  char *output = mem_strdup(json_text(first->answer, "output"));
  find_culprit(s, "during the run the driver exited", output);
  free(output);
}

static void play(schedule *s) {
  pool *workers = s->supervisor->pool;
  const service *server = s->supervisor->service;
  while (can_go_on(s)) {
    bool suspicious = settle_trusted(s) || (server && service_has_exited(server));
    if (!suspicious && s->submitted < s->count && pool_has_room(workers))
      begin_series(s);
    else if (!pool_is_idle(workers))
      supervisor_pump(s->supervisor, -1);
    else if (suspicious)
      investigate(s);
    else
      return;
  }
}

static void plan(schedule *s) {
  const cJSON *rows = json_get(s->results, "scenarios");
  bool has_series = text_is(s->judge->scope->role, "server") && !s->supervisor->service;
  s->tasks = mem_alloc((size_t)cJSON_GetArraySize(rows) * sizeof *s->tasks);
  json_each (revision, catalogue_revisions(s->judge->catalogue)) {
    size_t place = 0;
    json_each (row, rows) {
      if (!json_get(row, "verdict") && json_text_is(row, "revision", revision->valuestring))
        s->tasks[s->count++] = (task){.row = row, .follows = has_series && place++ % SERIES_LENGTH};
    }
  }
}

/* All workers start their subjects at once, and a new subject is slow at its first exchanges too.
 * That delay is of our making, and must not become a failure. */
static void allow_for_crowding(cJSON *job, int workers) {
  if (workers <= CROWD * sysconf(_SC_NPROCESSORS_ONLN))
    return;
  static const char *const waits[] = {"timeout_ms", "startup_ms", "deadline_ms"};
  for (size_t i = 0; i < sizeof waits / sizeof *waits; i++)
    json_set_integer(job, waits[i], 2 * json_integer(job, waits[i]));
}

static void close_task(schedule *s, task *t) {
  if (!t->settled) {
    verdict_set(t->row, VERDICT_NOT_EXERCISED, "the run ended before this was played");
    json_set_flag(s->results, "complete", false);
  }
  if (!t->begun)
    cJSON_DeleteItemFromObjectCaseSensitive(t->row, "transcript");
  if (t->set_aside)
    handover_report(s->results, t->set_aside, t->row);
  cJSON_Delete(t->set_aside);
  cJSON_Delete(t->answer);
}

void schedule_play(supervisor *sup, const judge *j, const run_options *options, cJSON *job,
                   cJSON *results) {
  schedule s = {.supervisor = sup, .judge = j, .options = options, .job = job, .results = results};
  s.hangs = hangs_new();
  allow_for_crowding(job, options->jobs);
  plan(&s);
  play(&s);
  while (!pool_is_idle(sup->pool) && supervisor_pump(sup, -1))
    continue;
  for (task *t = s.tasks; t < s.tasks + s.count; t++)
    close_task(&s, t);
  if (sup->service && !sup->interrupted && !service_stop(sup->service))
    results_add_notice(results,
                       "something still listens at the URL after the --start command was stopped, "
                       "so what was judged may not be what that started",
                       "");
  hangs_free(&s.hangs);
  free(s.tasks);
}
