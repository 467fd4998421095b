#include "harness/run/matrix.h"

#include "harness/base/text.h"
#include "harness/run/capture.h"
#include "harness/run/mask.h"

/* In multiples of --timeout, for each step. Connecting may start a stdio server twice. */
enum { STEP_TIMEOUTS = 12, LEAST_DEADLINE_MS = 3000 };

typedef struct {
  const run_options *options;
  subject *detected; /* NULL if it could not be reached */
} client;

typedef struct {
  matrix_cell *cell;
  const client *client;
  scenario_run run;
  cJSON *reply;
  const answer *answer;
} tour;

typedef struct {
  arena *arena;
  const run_options *whole;
  const run_hooks *hooks;
  LIST(client) clients;
  const run_options *server; /* the one that is being toured */
  bool was_reached;          /* that one */
  results *notes;            /* the cells and the problems so far */
  answer captured;           /* the runs of all the tours */
} matrix;

static const char *transport_of(const run_options *server) {
  return server->url ? "http" : "stdio";
}

/* A subject that could not be reached is NULL. */
static matrix_cells add_cells(matrix *m, const client *c, subject *server) {
  job j = job_new(m->arena, m->server, "matrix.plan");
  j.options.scope.revisions = m->whole->scope.revisions;
  j.subject = server;
  j.client = c->detected;
  matrix_cells cells = job_read_answer(m->arena, job_call(NULL, &j))->cells;
  list_each (cell, cells) {
    cell->client = c->options->name;
    cell->server = m->server->name;
    cell->transport = transport_of(m->server);
    list_add(m->arena, m->notes->matrix, cell);
  }
  return cells;
}

static tour *new_tour(const matrix *m, const client *c, matrix_cell *cell) {
  arena *a = m->arena;
  cell->scenario = arena_format(a, "matrix/%s/%s", cell->client, cell->server);
  scenario_run run = {
      .name = cell->scenario, .revision = cell->revision, .transport = cell->transport};
  if (m->whole->out)
    run.transcript = arena_format(a, "transcripts/matrix.%s.%s.%s.%s.jsonl", cell->client,
                                  cell->server, cell->revision, cell->transport);
  buf rerun = {0};
  text_add_shell_word(&rerun, m->whole->invoked_as);
  buf_printf(&rerun, " matrix --revision %s -v%s -- %s %s", cell->revision,
             text_or_empty(m->whole->repeated), cell->client, cell->server);
  run.rerun = arena_take(a, &rerun);
  return ARENA_COPY(a, &(tour){.cell = cell, .client = c, .run = run});
}

static void submit(supervisor *s, job *j, tour *t) {
  j->run = &t->run;
  j->client = t->client->detected;
  j->driver = t->client->options->command;
  pool_submit(s->pool, POOL_ANY, j, &t->reply);
}

static void await_all(supervisor *s) {
  while (!pool_is_idle(s->pool) && supervisor_pump(s, -1))
    continue;
}

static void read_reply(const matrix *m, tour *t) {
  t->answer = t->reply ? job_read_answer(m->arena, t->reply) : t->answer;
  t->reply = NULL;
}

/* Returns whether the server had died, which `how` then says. It is started again if it can be. */
static bool revive(const matrix *m, supervisor *s, buf *how) {
  if (!s->service || !service_is_gone(s->service, how))
    return false;
  buf problem = {0};
  if (m->server->start && !service_start(s->service, &problem))
    buf_printf(how, ", and could not be started again: %s", buf_text(&problem));
  buf_free(&problem);
  return true;
}

typedef LIST(tour) tours;

/* A death spoils every tour that is under way, so each that went wrong is made again by itself. */
static void account_for_death(const matrix *m, supervisor *s, job *j, tours all) {
  buf how = {0};
  if (!revive(m, s, &how))
    return;
  const char *death = arena_take(m->arena, &how);
  bool has_culprit = false;
  list_each (t, m->server->start ? all : (tours){0}) {
    if (s->interrupted || !t->answer || !t->answer->subject_lost)
      continue;
    submit(s, j, t);
    await_all(s);
    read_reply(m, t);
    has_culprit = revive(m, s, &how) || has_culprit;
    buf_free(&how);
  }
  if (!has_culprit)
    results_add_problem(m->notes, "%s: during the tours the server %s", m->server->name, death);
}

static void keep(matrix *m, const tour *t) {
  arena *a = m->arena;
  matrix_cell *cell = t->cell;
  if (!t->answer) {
    cell->reason = "the run ended before this was played";
    return;
  }
  const matrix_cell *seen = list_first(t->answer->cells);
  cell->steps = (seen ? seen : cell)->steps;
  cell->reason =
      t->answer->report.error ? t->answer->report.error : list_first(t->answer->problems);
  /* An error that a run has is told there. */
  if (cell->reason && !(t->answer->report.error && t->answer->runs.count))
    results_add_problem(m->notes, "%s (%s): %s", cell->scenario, cell->revision, cell->reason);
  list_each (side, t->answer->runs) {
    scenario_run *run = &list_add(a, m->captured.runs, side)->report.seen;
    run->revision = cell->revision;
    run->transcript = t->run.transcript;
    run->rerun = t->run.rerun;
  }
}

static texts joined(arena *a, texts one, texts other) {
  texts both = {0};
  texts_merge(a, &both, one);
  texts_merge(a, &both, other);
  return both;
}

static void tour_server(void *context, supervisor *s, job *j) {
  matrix *m = context;
  m->was_reached = true;
  tours all = {0};
  list_each (c, m->clients) {
    j->options.secrets = joined(m->arena, j->options.secrets, c->options->secrets);
    matrix_cells cells = add_cells(m, c, j->subject);
    list_each (cell, cells) {
      if (!cell->reason)
        list_add(m->arena, all, new_tour(m, c, cell));
    }
  }
  j->kind = "matrix.tour";
  j->deadline_ms = j->options.timeout_ms * STEP_TIMEOUTS + LEAST_DEADLINE_MS;
  j->options.out = m->whole->out;
  list_each (t, all) {
    while (!pool_has_room(s->pool) && supervisor_pump(s, -1))
      continue;
    if (!s->interrupted)
      submit(s, j, t);
  }
  await_all(s);
  list_each (t, all)
    read_reply(m, t);
  if (!s->interrupted)
    account_for_death(m, s, j, all);
  list_each (t, all)
    keep(m, t);
  mask_results(m->server, m->notes);
}

static void note_client(void *context, supervisor *s, job *j) {
  (void)s;
  const matrix *m = context;
  m->clients.items[m->clients.count - 1]->detected = j->subject;
}

/* Starts and detects the subject, and has `use` called while it is up. */
static void reach(matrix *m, event_loop *loop, const run_options *one, run_user *use, buf *error) {
  run_options o = *one;
  o.scope.revisions = o.scope.transports = (texts){0};
  o.out = o.baseline = NULL;
  o.replicas = 0;
  o.own_tools = NULL; /* they are one product's, and the other servers lack them */
  run_hooks hooks = {.instead = use, .context = m, .catalogue = m->hooks->catalogue};
  const results *r = run_execute(loop, m->arena, &o, &hooks, error);
  list_each (problem, r ? r->problems : (remarks){0})
    results_add_problem(m->notes, "%s: %s", o.name, problem->message)->output = problem->output;
  m->notes->interrupted = r && r->interrupted;
}

static void play(matrix *m, event_loop *loop, matrix_subjects subjects, buf *error) {
  list_each (one, subjects) {
    if (!text_is(one->scope.role, "client") || m->notes->interrupted || error->len)
      continue;
    list_add(m->arena, m->clients, ARENA_COPY(m->arena, &(client){.options = one}));
    reach(m, loop, one, note_client, error);
  }
  list_each (one, subjects) {
    if (!text_is(one->scope.role, "server") || m->notes->interrupted || error->len)
      continue;
    m->server = one;
    m->was_reached = false;
    reach(m, loop, one, tour_server, error);
    list_each (c, m->clients) {
      if (!m->was_reached)
        add_cells(m, c, NULL);
    }
  }
}

static void name_subjects(results *r, matrix_subjects subjects) {
  size_t clients = 0;
  list_each (one, subjects)
    clients += text_is(one->scope.role, "client");
  size_t servers = subjects.count - clients;
  r->subject.name = arena_format(r->arena, "%zu client%s against %zu server%s", clients,
                                 clients > 1 ? "s" : "", servers, servers > 1 ? "s" : "");
  r->subject.version = "";
  r->subject.client = r->subject.server = NULL;
}

results *matrix_execute(event_loop *loop, arena *a, const run_options *whole,
                        matrix_subjects subjects, const run_hooks *hooks, buf *error) {
  double began = loop_now_ms();
  const baseline *known = NULL;
  if (!run_prepare(whole, hooks->catalogue, &known, error))
    return NULL;
  if (hooks->begun)
    hooks->begun(hooks->context);
  matrix m = {.arena = a, .whole = whole, .hooks = hooks, .notes = results_new(a, &whole->scope)};
  play(&m, loop, subjects, error);
  if (error->len)
    return NULL;
  /* A tour may end up in another revision than was expected, and what it shows there counts. */
  run_options unfiltered = *whole;
  unfiltered.scope.revisions = (texts){0};
  results *r = capture_results(a, &unfiltered, hooks->catalogue, &m.captured);
  name_subjects(r, subjects);
  r->started = m.notes->started;
  r->matrix = m.notes->matrix;
  r->problems = m.notes->problems;
  r->interrupted = m.notes->interrupted;
  if (r->interrupted)
    results_add_problem(r, "the run was interrupted");
  run_gate(whole, hooks->catalogue, known, false, r);
  r->duration_ms = (int64_t)(loop_now_ms() - began);
  return r;
}
