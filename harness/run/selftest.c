#include "harness/run/selftest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/run/capture.h"
#include "harness/run/matrix.h"
#include "harness/run/out_folder.h"
#include "harness/run/supervisor.h"

/* A run against a reference peer, as harness/lua/commands/selftest.lua lists them. */
typedef struct {
  const char *name, *file, *mutation, *requirement;
  const char *manner;  /* of the reference host */
  const char *control; /* the same fault behind a wider gate, if it is confined to a circumstance */
  const char *upstream; /* of the reference gateway: the placeholder that it is given */
  named_texts settings;
  scope scope;
  texts calls;
  bool is_control; /* requirements have to pass on it */
  bool is_repetition, stalls, is_protected;
  bool breaks_policy; /* it keeps to the specification, and no more */
  int64_t replicas;
  texts partners; /* for a matrix: the variants of the other side */
} test;

enum { CHECK_DEADLINE_MS = 300000 };

typedef struct {
  const char *error;
  LIST(test) tests;
} test_list;

#define SCOPE(member)                                                                              \
  { FIELD_AS(test, scope.member, #member) }

static const record_type test_type = RECORD_TYPE(
    test, {FIELD(test, name)}, {FIELD(test, file)}, {FIELD(test, mutation)},
    {FIELD(test, requirement)}, {FIELD(test, manner)}, {FIELD(test, control)},
    {FIELD(test, upstream)}, {FIELD_OF(test, settings, FIELD_MAP), .type = &setting_type},
    {FIELD(test, is_control)}, {FIELD(test, is_repetition)}, {FIELD(test, stalls)},
    {FIELD(test, breaks_policy)}, {FIELD_AS(test, is_protected, "protected")},
    {FIELD(test, replicas)}, {FIELD(test, calls)}, {FIELD(test, partners)}, SCOPE(role),
    SCOPE(scenarios), SCOPE(revisions), SCOPE(transports), SCOPE(profiles));

static const record_type test_list_type =
    RECORD_TYPE(test_list, {FIELD(test_list, error)},
                {FIELD_OF(test_list, tests, FIELD_RECORDS), .type = &test_type});

typedef struct {
  event_loop *loop;
  const selftest_options *asked;
  const catalogue *catalogue;
  lookup *passed;     /* on the reference peers, by ROW_KEY */
  lookup *seeded;     /* by ID and role */
  pool *worker;       /* plays every fault */
  const char *folder; /* for the transcripts */
  int64_t sampled;
  bool interrupted;
} selftest;

typedef struct {
  const char *requirement;
  const char *flag; /* a peer that starts has the fault only while this file exists */
} one_off_fault;

/* A fault goes away once it has struck, so a run that believed a second attempt would miss it.
 * One that loses a request stays, since only its repetition tells which probe brought that on. */
static void heal_once_seen(void *context, const answer *played) {
  const one_off_fault *fault = context;
  list_each (f, played->report.seen.findings) {
    if (f->broken && !f->if_unrepeated && text_is(f->id, fault->requirement))
      unlink(fault->flag);
  }
}

static const results *run_matrix(const selftest *s, arena *a, const test *t, run_options o,
                                 buf *failure) {
  matrix_subjects subjects = {0};
  o.name = t->scope.role;
  list_add(a, subjects, ARENA_COPY(a, &o));
  o.scope.role = text_is(o.name, "client") ? "server" : "client";
  o.url = o.start = NULL;
  list_each (variant, t->partners) {
    o.name = arena_format(a, "%s-%zu", o.scope.role, subjects.count);
    o.command = (texts){0};
    texts_merge(a, &o.command, TEXTS(o.program, "internal", "reference", o.scope.role, variant));
    list_add(a, subjects, ARENA_COPY(a, &o));
  }
  return matrix_execute(s->loop, a, &o, subjects, &(run_hooks){.catalogue = s->catalogue}, failure);
}

/* Judges the reference peer, with the test's mutation, as any other subject is judged. */
static const results *run_reference(const selftest *s, arena *a, const test *t, buf *failure) {
  run_options o = *s->asked->options;
  one_off_fault fault = {t->requirement, arena_format(a, "%s/fault", s->folder)};
  if (!file_replace(fault.flag, "", 0))
    buf_printf(failure, "cannot write %s: %s", fault.flag, strerror(errno));
  const char *mutation =
      t->requirement ? arena_format(a, "%s while %s", t->mutation, fault.flag) : t->mutation;
  const char *shared = arena_format(a, "%s/shared", s->folder); /* among replicas */
  o.replicas = t->replicas;
  o.scope = t->scope;
  o.calls = t->calls;
  o.is_part = o.is_in_full = true;
  o.out = s->folder;
  o.timeout_ms /= t->stalls ? 4 : 1;
  texts command = TEXTS(o.program, "internal", "reference", t->scope.role, mutation);
  texts gateway = TEXTS(o.program, "internal", "reference", "gateway", mutation, t->upstream);
  command = t->upstream ? gateway : command;
  o.settings = t->settings;
  texts host = TEXTS(o.program, "internal", "reference", "host", mutation, "{config}", t->manner);
  if (!text_is(t->scope.role, "client") && texts_has(t->scope.transports, "http")) {
    buf start = {0};
    buf_puts(&start, "MCPSPAR_SHARED_FILE=");
    text_add_shell_word(&start, shared);
    buf_putc(&start, ' ');
    list_each (word, command) {
      text_add_shell_word(&start, word);
      buf_putc(&start, ' ');
    }
    buf_puts(&start, t->is_protected ? "{port} {issuer}" : "{port}");
    o.issuer = t->is_protected ? "0" : NULL;
    o.start = arena_take(a, &start);
    o.url = "http://127.0.0.1:{port}/mcp";
  } else {
    o.command = o.host ? host : command;
  }
  run_hooks hooks = {.answered = heal_once_seen,
                     .context = &fault,
                     .catalogue = s->catalogue,
                     .workers = t->requirement ? s->worker : NULL,
                     .until_broken = t->requirement};
  const results *r = failure->len        ? NULL
                     : t->partners.count ? run_matrix(s, a, t, o, failure)
                                         : run_execute(s->loop, a, &o, &hooks, failure);
  unlink(fault.flag);
  unlink(shared);
  return r;
}

/* "check" has to give a run's transcripts the run's verdicts. */
static void expect_same_when_checked(selftest *s, const test *t, const results *r, buf *failure) {
  arena *a = r->arena;
  run_options o = *s->asked->options;
  o.scope = t->scope;
  job j = job_new(a, &o, "check");
  j.deadline_ms = CHECK_DEADLINE_MS;
  list_each (run, r->scenarios) {
    if (run->transcript)
      list_add(a, j.recordings, arena_format(a, "%s/%s", s->folder, run->transcript));
  }
  supervisor checker;
  supervisor_begin(&checker, s->loop, &o, s->worker);
  const answer *checked = job_read_answer(a, supervisor_ask(&checker, &j));
  s->interrupted = checker.interrupted;
  supervisor_end(&checker);
  buf_puts(failure, checked->mistake ? checked->mistake : checked->report.error);
  const lookup *again =
      results_index(a, capture_results(a, &o, s->catalogue, checked)->requirements);
  list_each (row, r->requirements) {
    const requirement_row *other = lookup_first(again, ROW_KEY(row));
    verdict v = other ? other->verdict : VERDICT_NOT_EXERCISED;
    if (v != row->verdict && (v >= VERDICT_PASS || row->verdict >= VERDICT_PASS) && !failure->len)
      buf_printf(failure, "%s is %s at %s in the run, and %s when its transcripts are checked",
                 row->id, verdict_names[row->verdict], row->revision, verdict_names[v]);
  }
}

static void expect_no_error(const results *r, buf *failure) {
  list_each (run, r->scenarios) {
    if (run->verdict == VERDICT_ERROR && !failure->len)
      buf_printf(failure, "%s: %s", run->name, run->reason);
  }
}

static void expect_caught(const results *r, const char *id, buf *failure) {
  const char *seen = "absent";
  list_each (row, r->requirements) {
    if (text_is(row->id, id) && verdict_is_broken(row->verdict))
      return;
    seen = text_is(row->id, id) ? verdict_names[row->verdict] : seen;
  }
  if (!failure->len)
    buf_printf(failure, "the fault was missed: the verdict is %s", seen);
}

static void expect_quiet(selftest *s, const test *t, const results *r, buf *failure) {
  list_each (row, r->requirements) {
    /* These texts outlast the results, since they are the catalogue's and the test's. */
    if (row->verdict == VERDICT_PASS && !lookup_first(s->passed, ROW_KEY(row)))
      lookup_add(s->passed, ROW_KEY(row), row->id);
    bool is_excused = t->breaks_policy && row->level == LEVEL_POLICY;
    if (verdict_is_broken(row->verdict) && !is_excused && !failure->len)
      buf_printf(failure, "false alarm from %s in %s: expected %s, observed %s", row->id,
                 row->example->scenario, text_or_empty(row->example->detail.expected),
                 text_or_empty(row->example->detail.observed));
  }
  const remark *problem = list_first(r->problems);
  if (problem && !failure->len)
    buf_printf(failure, "%s %s", problem->message, text_or_empty(problem->output));
}

static bool is_chosen(const selftest_options *asked, const test *t) {
  const scope *chosen = &asked->options->scope;
  if ((chosen->role && !text_is(t->scope.role, chosen->role)) || (asked->brief && t->is_repetition))
    return false;
  if (asked->files.count)
    return scope_list_allows(asked->files, t->file);
  if (t->requirement)
    return scope_list_allows(chosen->requirements, t->requirement);
  return t->is_control || !chosen->requirements.count;
}

static void run_test(selftest *s, const test *t) {
  arena a = {0};
  buf failure = {0};
  const results *r = run_reference(s, &a, t, &failure);
  if (t->requirement)
    lookup_add(s->seeded, TEXTS(t->requirement, t->scope.role), t);
  if (r) {
    expect_no_error(r, &failure);
    if (t->requirement)
      expect_caught(r, t->requirement, &failure);
    else
      expect_quiet(s, t, r, &failure);
    s->interrupted = r->interrupted;
    if (!s->interrupted && !failure.len)
      expect_same_when_checked(s, t, r, &failure);
  }
  out_folder_clear(&a, s->folder, (texts){0});
  if (!s->interrupted)
    s->asked->report(s->asked->context, t->requirement ? "caught" : "quiet", t->name, failure.data);
  arena_free(&a);
  buf_free(&failure);
}

/* Returns the fault's requirement if that was broken, or else any other that was, or NULL. */
static const char *try_fault(selftest *s, arena *a, const test *t) {
  buf failure = {0};
  const results *r = run_reference(s, a, t, &failure);
  const char *broken = NULL;
  s->interrupted = r && r->interrupted;
  list_each (row, r ? r->requirements : (requirement_rows){0}) {
    if (verdict_is_broken(row->verdict) && !text_is(broken, t->requirement))
      broken = row->id;
  }
  out_folder_clear(a, s->folder, (texts){0});
  buf_free(&failure);
  return broken;
}

/* A fault that does not show behind the wider gate either cannot be confined, and is not counted.
 */
static void run_confined(selftest *s, const test *t) {
  arena a = {0};
  test wider = *t;
  wider.mutation = t->control;
  const char *broken = try_fault(s, &a, t);
  bool is_caught = text_is(broken, t->requirement);
  if (!s->interrupted && (is_caught || text_is(try_fault(s, &a, &wider), t->requirement))) {
    const char *name =
        broken && !is_caught ? arena_format(&a, "%s, as %s", t->name, broken) : t->name;
    s->asked->report(s->asked->context,
                     is_caught ? "caught"
                     : broken  ? "noticed"
                               : "missed",
                     name, NULL);
    s->sampled++;
  }
  arena_free(&a);
}

static void audit(const selftest *s, const requirement *req, const char *role) {
  buf failure = {0};
  if (!lookup_first(s->seeded, TEXTS(req->id, role)))
    buf_printf(&failure, "no fault is seeded in the reference %s", role);
  list_each (revision, req->on.revisions) {
    if (!failure.len && !lookup_first(s->passed, TEXTS(req->id, role, revision)))
      buf_printf(&failure, "the reference %s never passes it at %s", role, revision);
  }
  if (failure.len)
    s->asked->report(s->asked->context, "proven", req->id, failure.data);
  buf_free(&failure);
}

static void audit_catalogue(const selftest *s) {
  const scope *chosen = &s->asked->options->scope;
  list_each (req, s->catalogue->requirements) {
    list_each (role, req->on.roles) {
      if (text_is(req->status, "checked") && scope_list_allows(chosen->requirements, req->id) &&
          (!chosen->role || text_is(chosen->role, role)))
        audit(s, req, role);
    }
  }
}

bool selftest_run(event_loop *loop, const selftest_options *asked, const catalogue *c) {
  selftest s = {.loop = loop,
                .asked = asked,
                .catalogue = c,
                .passed = lookup_new(c->arena, c->requirements.count * c->revisions.count),
                .seeded = lookup_new(c->arena, c->requirements.count),
                .worker = pool_new(loop, asked->options->program, 1, 0)};
  s.folder = file_make_scratch_folder(c->arena);
  test_list all = {.error = s.folder ? NULL : "cannot make a folder under $TMPDIR or /tmp"};
  record_read(
      c->arena, &test_list_type,
      json_adopt(c->arena, job_call(NULL, &(job){.kind = "selftest",
                                                 .options = {.host = asked->options->host,
                                                             .sample = asked->options->sample}})),
      &all);
  if (all.error)
    asked->report(asked->context, "loaded", "the seeded faults", all.error);
  list_each (t, all.tests) {
    if (all.error || s.interrupted || !is_chosen(asked, t))
      continue;
    if (!t->control)
      run_test(&s, t);
    else if (s.sampled < asked->options->sample)
      run_confined(&s, t);
  }
  if (!s.interrupted && !asked->files.count && !asked->options->host && !asked->options->sample)
    audit_catalogue(&s);
  pool_free(s.worker, s.interrupted);
  if (s.folder) {
    rmdir(arena_format(c->arena, "%s/transcripts", s.folder));
    rmdir(s.folder);
  }
  return !s.interrupted;
}
