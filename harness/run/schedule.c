#include "harness/run/schedule.h"

#include <stdlib.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"

/* After so many runs a method counts as hanging, and after so many in a row the whole subject. */
enum { HANGS_OF_A_METHOD = 2, HANGS_IN_A_ROW = 20 };

typedef struct {
  cJSON *row;
  cJSON *answer;
  bool settled;
  bool afresh;
} task;

typedef struct {
  supervisor *supervisor;
  const judge *judge;
  const run_options *options;
  cJSON *job;
  cJSON *results;
  task *tasks;
  size_t count, submitted, settled;
  cJSON *hangs; /* how often, by method */
  int hangs_in_a_row;
  bool abandoned;
} schedule;

static void submit(schedule *s, task *t) {
  cJSON_Delete(t->answer);
  t->answer = NULL;
  cJSON *run = json_set(s->job, "run", cJSON_CreateObject());
  json_copy(run, t->row, "name", "file", "case", "revision", "transport");
  json_set_flag(run, "afresh", t->afresh);
  if (s->options->out)
    json_set_format(run, "transcript", "%s/%s", s->options->out, json_text(t->row, "transcript"));
  pool_submit(s->supervisor->pool, s->job, &t->answer);
}

static bool breaks(const cJSON *row, const char *id) {
  json_each (finding, json_get(row, "findings")) {
    if (json_text_is(finding, "id", id) && verdict_is_broken(verdict_of(finding)))
      return true;
  }
  return false;
}

static void note_hang(schedule *s, const char *method) {
  s->hangs_in_a_row = *method ? s->hangs_in_a_row + 1 : 0;
  if (!*method)
    return;
  json_set_integer(s->hangs, method, json_integer(s->hangs, method) + 1);
  if (json_integer(s->hangs, method) == HANGS_OF_A_METHOD)
    json_push_text(json_list(s->job, "hung"), method);
  if (s->hangs_in_a_row == HANGS_IN_A_ROW && !s->abandoned) {
    results_add_problem(s->results, "the subject hung in one scenario after another", "");
    s->abandoned = true;
  }
}

static void settle(schedule *s, task *t) {
  note_hang(s, json_text(json_get(t->answer, "stop"), "hung"));
  results_judge_scenario(s->judge, t->row, t->answer);
  cJSON_Delete(t->answer);
  t->answer = NULL;
  t->settled = true;
  s->settled++;
  s->abandoned |= s->options->trial && breaks(t->row, s->options->trial->requirement);
  if (s->options->progress)
    s->options->progress(s->options->progress_context, t->row, s->settled, s->count);
}

/* An answer is held back if the subject may have died under it. Returns whether any is. */
static bool settle_trusted(schedule *s) {
  bool any_held = false;
  for (task *t = s->tasks; t < s->tasks + s->submitted; t++) {
    if (json_flag(t->answer, "repeat_afresh")) {
      t->afresh = true;
      submit(s, t);
    } else if (json_flag(t->answer, "subject_lost")) {
      any_held = true;
    } else if (t->answer) {
      settle(s, t);
    }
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

static bool can_go_on(const schedule *s) {
  return !s->abandoned && !s->supervisor->interrupted;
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
    results_add_problem(s->results, buf_text(&death), "");
    s->abandoned = true;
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
      submit(s, &s->tasks[s->submitted++]);
    else if (!pool_is_idle(workers))
      supervisor_pump(s->supervisor, -1);
    else if (suspicious)
      investigate(s);
    else
      return;
  }
}

void schedule_play(supervisor *sup, const judge *j, const run_options *options, cJSON *job,
                   cJSON *results) {
  const cJSON *rows = json_get(results, "scenarios");
  schedule s = {.supervisor = sup, .judge = j, .options = options, .job = job, .results = results};
  s.hangs = cJSON_CreateObject();
  s.tasks = mem_alloc((size_t)cJSON_GetArraySize(rows) * sizeof *s.tasks);
  /* A stdio server's process can serve a series of runs, as long as they are of one revision. */
  json_each (revision, catalogue_revisions(j->catalogue)) {
    json_each (row, rows) {
      if (!json_get(row, "verdict") && json_text_is(row, "revision", revision->valuestring))
        s.tasks[s.count++].row = row;
    }
  }
  play(&s);
  while (!pool_is_idle(sup->pool) && supervisor_pump(sup, -1))
    continue;
  for (task *t = s.tasks; t < s.tasks + s.count; t++) {
    if (!t->settled) {
      verdict_set(t->row, VERDICT_NOT_EXERCISED, "the run ended before this was played");
      json_set_flag(results, "complete", false);
    }
    if (t >= s.tasks + s.submitted)
      cJSON_DeleteItemFromObjectCaseSensitive(t->row, "transcript");
    cJSON_Delete(t->answer);
  }
  cJSON_Delete(s.hangs);
  free(s.tasks);
}
