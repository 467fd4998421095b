/* The document as a whole: its head, its problems and its conclusion. */
#include "harness/judge/results.h"

#include <time.h>

cJSON *results_new(const scope *s) {
  cJSON *results = cJSON_CreateObject();
  json_set_integer(results, "format", RESULTS_FORMAT);
  cJSON *tool = json_set(results, "tool", cJSON_CreateObject());
  json_set_text(tool, "name", "mcpspar");
  json_set_text(tool, "version", MCPSPAR_VERSION);

  char started[32];
  struct tm parts;
  strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
  json_set_text(results, "started", started);
  json_set_text(results, "role", s->role);
  json_set(results, "profiles",
           s->profiles ? cJSON_Duplicate(s->profiles, true) : cJSON_CreateArray());
  json_set_flag(results, "strict", s->strict);
  json_set_flag(results, "complete", true);
  json_set(results, "subject", cJSON_CreateObject());
  static const char *const lists[] = {"problems", "notices", "stale", "requirements", "scenarios"};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    json_list(results, lists[i]);
  return results;
}

static cJSON *add_remark(cJSON *list, const char *message, const char *output) {
  cJSON *remark = json_push(list, cJSON_CreateObject());
  json_set_text(remark, "message", message);
  if (*output)
    json_set_text(remark, "output", output);
  return remark;
}

void results_add_problem(cJSON *results, const char *message, const char *output) {
  add_remark(json_list(results, "problems"), message, output);
}

cJSON *results_add_notice(cJSON *results, const char *message, const char *output) {
  return add_remark(json_list(results, "notices"), message, output);
}

void results_add_obstacle(cJSON *results, const char *kind, const char *format, ...) {
  buf message = {0};
  va_list args;
  va_start(args, format);
  buf_vprintf(&message, format, args);
  va_end(args);
  json_set_text(add_remark(json_list(results, "problems"), buf_text(&message), ""), "kind", kind);
  buf_free(&message);
}

static void drop_obstacles(cJSON *results, const char *kind) {
  cJSON *problems = json_get(results, "problems");
  for (cJSON *problem = json_first(problems), *next; problem; problem = next) {
    next = problem->next;
    if (json_text_is(problem, "kind", kind))
      cJSON_Delete(cJSON_DetachItemViaPointer(problems, problem));
  }
}

cJSON *results_add_blocker(cJSON *results, const char *kind, const cJSON *about) {
  cJSON *gate = json_object(results, "gate");
  json_set_flag(gate, "passed", false);
  cJSON *blocker = json_push(json_list(gate, "blockers"), cJSON_CreateObject());
  json_set_text(blocker, "kind", kind);
  json_copy(blocker, about, "id", "role", "revision");
  return blocker;
}

bool results_are_complete(const cJSON *results) {
  return !cJSON_IsFalse(json_get(results, "complete")) && !json_flag(results, "interrupted");
}

cJSON *results_breaks(const cJSON *results) {
  cJSON *breaks = cJSON_CreateArray();
  json_each (run, json_get(results, "scenarios")) {
    json_each (finding, json_get(run, "findings")) {
      if (!verdict_is_broken(verdict_of(finding)))
        continue;
      cJSON *one = json_push(breaks, cJSON_CreateObject());
      json_copy(one, run, "role");
      json_copy(one, finding, "id", "revision", "waived");
      cJSON_AddItemReferenceToObject(one, "run", run);
      cJSON_AddItemReferenceToObject(one, "finding", finding);
    }
  }
  return breaks;
}

static void increment(cJSON *object, const char *key, bool when) {
  json_set_integer(object, key, json_integer(object, key) + when);
}

static const cJSON *count_verdicts(cJSON *results, const char *list) {
  int64_t counts[VERDICT_COUNT] = {0};
  json_each (row, json_get(results, list))
    counts[verdict_of(row)]++;
  cJSON *object = json_set(json_get(results, "counts"), list, cJSON_CreateObject());
  for (verdict v = 0; v < VERDICT_COUNT; v++)
    json_set_integer(object, verdict_name(v), counts[v]);
  return object;
}

/* Returns how many requirements were judged. */
static int64_t measure_coverage(cJSON *results) {
  static const char *const levels[] = {"MUST", "SHOULD", "POLICY"};
  cJSON *coverage = json_set(results, "coverage", cJSON_CreateObject());
  for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
    cJSON *level = json_set(coverage, levels[i], cJSON_CreateObject());
    json_set_integer(level, "judged", 0);
    json_set_integer(level, "applicable", 0);
  }
  int64_t total = 0;
  json_each (row, json_get(results, "requirements")) {
    cJSON *level = json_get(coverage, json_text(row, "level"));
    verdict v = verdict_of(row);
    bool judged = verdict_is_judged(v);
    increment(level, "judged", judged);
    increment(level, "applicable", v != VERDICT_NOT_APPLICABLE);
    total += judged;
  }
  return total;
}

static bool has_failure(const cJSON *results) {
  json_each (row, json_get(results, "requirements")) {
    if (verdict_blocks(row, json_flag(results, "strict")))
      return true;
  }
  return json_first(json_get(results, "stale")) ||
         json_first(json_get(json_get(results, "gate"), "blockers"));
}

/* A subject that cannot do the ordinary thing must not pass by making every probe pointless. */
static void report_failed_controls(cJSON *results) {
  const cJSON *first = NULL;
  int count = 0;
  json_each (row, json_get(results, "scenarios")) {
    if (json_flag(row, "control_failed") && count++ == 0)
      first = row;
  }
  if (first)
    results_add_obstacle(results, "control",
                         "%d scenario run(s) could not be judged; in the first, %s, %s", count,
                         json_text(first, "name"), json_text(first, "reason"));
}

/* The first run that says why it judged nothing, at a revision that the subject speaks if any is.
 */
static const cJSON *find_excuse(const cJSON *results) {
  const cJSON *spoken = json_get(json_get(results, "subject"), "revisions");
  const cJSON *first = NULL;
  json_each (row, json_get(results, "scenarios")) {
    if (!json_get(row, "reason"))
      continue;
    if (json_has_text(spoken, json_text(row, "revision")))
      return row;
    first = first ? first : row;
  }
  return first;
}

static void report_empty(cJSON *results) {
  static const char empty[] = "nothing was exercised, so nothing was judged";
  const cJSON *run = find_excuse(results);
  if (run)
    results_add_obstacle(results, "empty", "%s; in %s, %s", empty, json_text(run, "name"),
                         json_text(run, "reason"));
  else
    results_add_obstacle(results, "empty", "%s", empty);
}

exit_status results_conclude(cJSON *results) {
  /* Whether a failure explains a failed control may have changed since an earlier conclusion. */
  drop_obstacles(results, "control");
  json_set_flag(results, "complete", results_are_complete(results));
  json_set(results, "counts", cJSON_CreateObject());
  count_verdicts(results, "requirements");
  bool has_error = json_integer(count_verdicts(results, "scenarios"), "error") > 0;
  bool judged = measure_coverage(results) > 0;
  bool failed = has_failure(results);
  const cJSON *problems = json_get(results, "problems");
  if (!failed && !has_error && !json_first(problems))
    report_failed_controls(results);
  if (!judged && !has_error && !json_first(problems))
    report_empty(results);

  exit_status status = failed ? STATUS_FAILED : STATUS_PASSED;
  if (has_error || json_first(problems))
    status = STATUS_UNJUDGED;
  json_set_integer(results, "exit_status", status);
  return status;
}
