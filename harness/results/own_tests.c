#include "harness/results/own_tests.h"

#include "harness/base/nearest.h"
#include "harness/base/text.h"

/* Finding the nearest ID reads the whole catalogue. */
enum { MOST_SUGGESTIONS = 20 };

static const char *const outcome_names[TEST_OUTCOME_END + 1] = {"", "suite", "skipped", "passed",
                                                                "failed"};

static const record_type own_test_type =
    RECORD_TYPE(own_test, {FIELD(own_test, requirement), .always = true},
                {FIELD(own_test, name), .always = true},
                {FIELD_OF(own_test, outcome, FIELD_ENUM), .names = outcome_names});

const record_type own_tests_type =
    RECORD_TYPE(own_tests, {FIELD(own_tests, files)},
                {FIELD_OF(own_tests, cases, FIELD_RECORDS), .type = &own_test_type});

static const record_type tested_type =
    RECORD_TYPE(tested_requirement, {FIELD(tested_requirement, requirement)},
                {FIELD(tested_requirement, effect)}, {FIELD(tested_requirement, reason)},
                {FIELD(tested_requirement, tests)});

const record_type tested_requirements_type =
    RECORD_TYPE(tested_requirements,
                {FIELD_OF(tested_requirements, requirements, FIELD_RECORDS), .type = &tested_type,
                 .always = true},
                {FIELD_OF(tested_requirements, coverage, FIELD_STRUCT), .type = &coverage_type});

#define TEST_KEY(test) TEXTS((test)->requirement, (test)->name, outcome_names[(test)->outcome])

void own_tests_merge(arena *a, own_tests *all, const own_tests *more) {
  arena scratch = {0};
  lookup *held = lookup_new(&scratch, all->cases.count);
  list_each (test, all->cases)
    lookup_add(held, TEST_KEY(test), test);
  list_each (test, more->cases) {
    if (!lookup_first(held, TEST_KEY(test)))
      list_add(a, all->cases, test);
  }
  texts_merge(a, &all->files, more->files);
  arena_free(&scratch);
}

void own_tests_add_rows(results *r, const catalogue *c) {
  const lookup *rows = results_index(r->arena, r->requirements);
  lookup *judged = lookup_new(r->arena, c->revisions.count);
  requirement_rows firsts = {0};
  list_each (row, r->requirements) {
    if (lookup_add(judged, TEXTS(row->role, row->revision), row))
      list_add(r->arena, firsts, row);
  }
  list_each (req, c->requirements) {
    if (!req->file || req->passive || req->scenarios.count)
      continue;
    list_each (first, firsts) {
      if (!texts_has(req->on.roles, first->role) ||
          !texts_has(req->on.revisions, first->revision) ||
          lookup_first(rows, TEXTS(req->id, first->role, first->revision)))
        continue;
      const char *exemption = scope_exemption(r->arena, &(scope){.profiles = r->profiles},
                                              &r->subject, req, first->revision);
      requirement_row row = {.id = req->id,
                             .role = first->role,
                             .revision = first->revision,
                             .level = req->level,
                             .summary = req->summary,
                             .unobservable = text_is(req->status, "unobservable"),
                             .verdict = exemption ? VERDICT_NOT_APPLICABLE : VERDICT_NOT_EXERCISED,
                             .reason = exemption ? exemption : "needs a test that names it"};
      list_add(r->arena, r->requirements, ARENA_COPY(r->arena, &row));
    }
  }
}

/* The tests that name a requirement in the same words. */
typedef struct {
  const char *words, *id;
  pointers tests;
  test_outcome outcome;
  requirement_rows rows;
  bool has_id; /* the results do, if only for another role or revision */
} claim;

static bool is_meant(texts qualifiers, const requirement_row *row) {
  list_each (word, qualifiers) {
    if (!text_is(word, row->role) && !text_is(word, row->revision))
      return false;
  }
  return true;
}

static claim claim_of(arena *a, pointers tests, const lookup *rows_by_id, texts spoken) {
  claim made = {.words = ((const own_test *)tests.items[0])->requirement, .tests = tests};
  list_each (one, tests) {
    const own_test *test = one;
    made.outcome = test->outcome > made.outcome ? test->outcome : made.outcome;
  }
  texts parts = {0};
  texts_split(a, &parts, made.words, '@');
  made.id = parts.items[0];
  pointers rows = lookup_all(rows_by_id, TEXTS(made.id));
  made.has_id = rows.count > 0;
  list_each (one, rows) {
    requirement_row *row = one;
    if (texts_has(spoken, row->revision) &&
        is_meant((texts){parts.items + 1, parts.count - 1}, row))
      list_add(a, made.rows, row);
  }
  return made;
}

/* Whether the row is one that a test can stand in for. */
static bool is_open(const requirement_row *row) {
  return row->unobservable || row->verdict == VERDICT_NOT_EXERCISED;
}

typedef struct {
  results *results;
  const catalogue *catalogue;
  const lookup *broken; /* rows, by their ID and role */
  texts ids;
  int suggestions;
} context;

static tested_requirement tell_unknown(context *in, const claim *c) {
  if (c->has_id || (in->catalogue && catalogue_find(in->catalogue, c->id)))
    return (tested_requirement){.effect = "inapplicable",
                                .reason = "it is for another role or revision than was judged"};
  const char *reason = "no requirement has this ID";
  if (in->suggestions++ < MOST_SUGGESTIONS)
    reason =
        arena_format(in->results->arena, "%s; the nearest is %s, and --include declares your own",
                     reason, nearest_name(in->ids, c->id));
  return (tested_requirement){.effect = "unknown", .reason = reason};
}

static tested_requirement tell(context *in, const claim *c) {
  if (!c->rows.count)
    return tell_unknown(in, c);
  if (c->outcome == TEST_FAILED)
    return (tested_requirement){.effect = "failed", .reason = "a test of it failed"};
  if (c->outcome != TEST_PASSED)
    return (tested_requirement){.effect = "skipped",
                                .reason = c->outcome == TEST_SUITE
                                              ? "only a suite names it; name it in a test"
                                              : "its tests were skipped"};
  const requirement_row *best = c->rows.items[0];
  list_each (row, c->rows) {
    if (lookup_first(in->broken, TEXTS(row->id, row->role)))
      return (tested_requirement){.effect = "overruled",
                                  .reason = "mcpspar saw it broken, or could not judge it"};
    best = !best->by_own_tests && (row->by_own_tests || row->verdict > best->verdict) ? row : best;
  }
  if (best->by_own_tests)
    return (tested_requirement){.effect = "counted"};
  if (best->own_tests == TEST_FAILED)
    return (tested_requirement){.effect = "overruled", .reason = "another test of it failed"};
  if (best->verdict == VERDICT_PASS)
    return (tested_requirement){.effect = "unneeded", .reason = "mcpspar saw it met"};
  return (tested_requirement){.effect = "inapplicable", .reason = best->reason};
}

static coverage coverage_with_tests(const results *r) {
  coverage with = r->coverage;
  list_each (row, r->requirements) {
    with.of[row->level].judged += row->by_own_tests;
    with.of[row->level].applicable += row->by_own_tests && row->unobservable;
  }
  return with;
}

void own_tests_apply(results *r, const catalogue *c) {
  const own_tests *given = r->gate->rules.tests;
  if (!given)
    return;
  arena scratch = {0};
  lookup *rows_by_id = lookup_new(&scratch, r->requirements.count);
  lookup *broken = lookup_new(&scratch, r->requirements.count);
  context in = {.results = r, .catalogue = c, .broken = broken};
  list_each (row, r->requirements) {
    if (lookup_add(rows_by_id, TEXTS(row->id), row))
      list_add(&scratch, in.ids, row->id);
    if (row->verdict > VERDICT_PASS)
      lookup_add(broken, TEXTS(row->id, row->role), row);
  }
  lookup *alike = lookup_new(&scratch, given->cases.count);
  texts named = {0};
  list_each (test, given->cases) {
    if (lookup_add(alike, TEXTS(test->requirement), test))
      list_add(&scratch, named, test->requirement);
  }
  LIST(claim) claims = {0};
  list_each (words, named) {
    claim made =
        claim_of(&scratch, lookup_all(alike, TEXTS(words)), rows_by_id, r->subject.revisions);
    list_add(&scratch, claims, ARENA_COPY(&scratch, &made));
    list_each (row, made.rows) {
      row->own_tests = made.outcome > row->own_tests ? made.outcome : row->own_tests;
      row->by_own_tests = row->own_tests == TEST_PASSED && is_open(row) &&
                          !lookup_first(broken, TEXTS(row->id, row->role));
    }
  }
  tested_requirements *told = r->gate->own_tests = arena_alloc(r->arena, sizeof *told);
  told->coverage = coverage_with_tests(r);
  list_each (one, claims) {
    tested_requirement entry = tell(&in, one);
    entry.requirement = one->words;
    list_each (test, one->tests) {
      if (((const own_test *)test)->outcome == one->outcome)
        list_add(r->arena, entry.tests, ((const own_test *)test)->name);
    }
    list_add(r->arena, told->requirements, ARENA_COPY(r->arena, &entry));
  }
  arena_free(&scratch);
}

bool own_tests_settle_required(results *r, const requirement_row *row) {
  bool is_decisive = row->own_tests == TEST_FAILED ? is_open(row) || row->verdict == VERDICT_PASS
                                                   : row->own_tests != TEST_PASSED && is_open(row);
  if (!row->own_tests || !is_decisive)
    return row->by_own_tests;
  const char *message =
      row->own_tests == TEST_FAILED
          ? "failed in a test of the project, but --require says that it must pass"
          : "has no test that ran, but --require says that it must pass";
  results_add_blocker(r, (blocker){.kind = "required",
                                   .id = row->id,
                                   .role = row->role,
                                   .revision = row->revision,
                                   .message = message});
  return true;
}

int own_tests_count(const results *r, const char *effect) {
  int count = 0;
  if (r->gate && r->gate->own_tests) {
    list_each (entry, r->gate->own_tests->requirements)
      count += text_is(entry->effect, effect);
  }
  return count;
}
