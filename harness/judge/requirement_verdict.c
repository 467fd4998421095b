/* The verdict on each requirement, from all the scenario runs. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/judge/results.h"

typedef struct {
  verdict verdict;
  int64_t met, broken;
  bool all_waived;
  const cJSON *witness; /* the run behind the verdict */
  const cJSON *finding;
  const cJSON *idle; /* of the runs that name the requirement, the one that came closest */
} tally;

static void count_finding(tally *t, const cJSON *run, const cJSON *finding) {
  verdict v = verdict_of(finding);
  t->met += json_integer(finding, "met");
  t->broken += json_integer(finding, "broken");
  bool waived = json_flag(finding, "waived");
  bool first_unwaived = verdict_is_broken(v) && !waived && t->all_waived;
  if (first_unwaived)
    t->all_waived = false;
  if (v > t->verdict || first_unwaived) {
    t->verdict = v;
    t->witness = run;
    t->finding = finding;
  }
}

static void count_check(tally *t, const cJSON *run) {
  verdict v = verdict_of(run);
  if (v == VERDICT_ERROR && v > t->verdict) {
    t->verdict = v;
    t->witness = run;
    t->finding = NULL;
  }
  if (!t->idle || (verdict_of(t->idle) == VERDICT_NOT_APPLICABLE && v != VERDICT_NOT_APPLICABLE))
    t->idle = run;
}

/* Returns a tally for each place in the catalogue, which the caller frees. What the catalogue lacks
 * falls into one more. */
static tally *count_runs(const catalogue *c, const cJSON *runs, const char *revision) {
  size_t count = (size_t)cJSON_GetArraySize(catalogue_requirements(c)) + 1;
  tally *tallies = mem_alloc(count * sizeof *tallies);
  for (size_t i = 0; i < count; i++)
    tallies[i] = (tally){.verdict = VERDICT_NOT_EXERCISED, .all_waived = true};
  json_each (run, runs) {
    json_each (finding, json_get(run, "findings")) {
      if (json_text_is(finding, "revision", revision))
        count_finding(&tallies[catalogue_place(c, json_text(finding, "id"))], run, finding);
    }
    json_each (id, json_text_is(run, "revision", revision) ? json_get(run, "checks") : NULL)
      count_check(&tallies[catalogue_place(c, cJSON_IsString(id) ? id->valuestring : "")], run);
  }
  return tallies;
}

static verdict explain_idle(const judge *j, const cJSON *requirement, const tally *t, buf *reason) {
  const char *idle_reason = json_text(t->idle, "reason");
  const cJSON *scenario = json_first(json_get(requirement, "scenarios"));
  bool whole_matrix = !json_first(j->scope->scenarios) && !json_first(j->scope->transports);
  if (json_text_is(requirement, "status", "unchecked")) {
    buf_printf(reason, "has no check yet: %s", json_text(requirement, "reason"));
  } else if (!scope_list_allows(j->scope->requirements, json_text(requirement, "id"))) {
    buf_puts(reason, "left out by --requirement");
  } else if (!json_get(j->subject, "revisions")) {
    buf_puts(reason, "needs a subject that can be reached");
  } else if (*idle_reason && !json_flag(requirement, "passive")) {
    buf_puts(reason, idle_reason);
    if (whole_matrix && verdict_of(t->idle) == VERDICT_NOT_APPLICABLE)
      return VERDICT_NOT_APPLICABLE;
  } else if (json_get(requirement, "trigger")) {
    buf_printf(reason, "needs %s", json_text(requirement, "trigger"));
  } else if (scenario) {
    buf_printf(reason, "needs scenario %s", scenario->valuestring);
  } else {
    buf_puts(reason, "needs traffic that its rule looks at");
  }
  return VERDICT_NOT_EXERCISED;
}

void results_set_example(cJSON *row, const cJSON *run, const cJSON *finding) {
  cJSON *example = json_set(row, "example", cJSON_CreateObject());
  json_set_text(example, "scenario", json_text(run, "name"));
  json_copy(example, run, "transport", "transcript", "rerun", "output");
  json_copy(example, finding, "expected", "observed", "events", "evidence", "waiver");
}

static void add_tally(cJSON *row, const tally *t) {
  json_set_integer(row, "met", t->met);
  json_set_integer(row, "broken", t->broken);
  if (verdict_is_broken(t->verdict) && t->all_waived)
    json_set_flag(row, "waived", true);
  results_set_example(row, t->witness, t->finding);
}

static cJSON *judge_requirement(const judge *j, tally t, const cJSON *requirement,
                                const char *revision) {
  cJSON *row = cJSON_CreateObject();
  json_copy(row, requirement, "id");
  json_set_text(row, "role", j->scope->role);
  json_set_text(row, "revision", revision);
  json_copy(row, requirement, "level", "profile", "summary");
  if (json_flag(requirement, "passive"))
    json_set_flag(row, "passive", true);
  if (json_text_is(requirement, "status", "unobservable"))
    json_set_flag(row, "unobservable", true);
  json_set_text(row, "link", json_text(json_get(requirement, "links"), revision));

  buf reason = {0};
  if (!scope_list_allows(j->scope->requirements, json_text(requirement, "id")))
    t.verdict = VERDICT_NOT_EXERCISED;
  if (scope_exempts(j->scope, j->subject, requirement, revision, &reason))
    t.verdict = VERDICT_NOT_APPLICABLE;
  else if (t.verdict == VERDICT_NOT_EXERCISED)
    t.verdict = explain_idle(j, requirement, &t, &reason);
  else if (t.verdict == VERDICT_ERROR)
    buf_printf(&reason, "scenario %s ended in an error", json_text(t.witness, "name"));
  verdict_set(row, t.verdict, reason.data);
  if (t.verdict >= VERDICT_PASS)
    add_tally(row, &t);
  buf_free(&reason);
  return row;
}

void results_judge_requirements(const judge *j, cJSON *results) {
  json_set_format(json_set(results, "catalogue", cJSON_CreateObject()), "version", "%d",
                  catalogue_version(j->catalogue));
  cJSON *rows = json_list(results, "requirements");
  json_each (revision, catalogue_revisions(j->catalogue)) {
    const char *name = revision->valuestring;
    if (!scope_list_allows(j->scope->revisions, name))
      continue;
    tally *tallies = count_runs(j->catalogue, json_get(results, "scenarios"), name);
    json_each (requirement, catalogue_requirements(j->catalogue)) {
      size_t place = catalogue_place(j->catalogue, json_text(requirement, "id"));
      if (scope_has_role(j->scope, requirement) &&
          json_has_text(json_get(requirement, "revisions"), name))
        json_push(rows, judge_requirement(j, tallies[place], requirement, name));
    }
    free(tallies);
  }
}
