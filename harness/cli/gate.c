/* The "gate" and "report" commands. */
#include "harness/judge/gate.h"

#include <stdlib.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/config.h"
#include "harness/cli/inputs.h"
#include "harness/cli/publish.h"
#include "harness/judge/merge.h"
#include "harness/judge/results.h"
#include "reports/comparison.h"

static cJSON *load_operands(const options *o) {
  if (json_first(o->operands))
    return inputs_load(o->operands);
  cli_usage_error("%s takes results: a results.json, or a folder that holds one", o->command);
  return NULL;
}

static bool has_run_of(const cJSON *results, const cJSON *member) {
  const char *transport = config_transport(member);
  json_each (selection, json_get(results, "selections")) {
    if (!json_flag(selection, "skipped") &&
        json_text_is(selection, "role", json_text(member, "role")) &&
        (!transport || json_has_text(json_get(selection, "transports"), transport)))
      return true;
  }
  return false;
}

static bool has_rows_of(const cJSON *results, const cJSON *requirement) {
  bool has_role = false;
  json_each (row, json_get(results, "requirements")) {
    if (json_text_is(row, "id", json_text(requirement, "id")))
      return true;
    has_role =
        has_role || (json_has_text(json_get(requirement, "roles"), json_text(row, "role")) &&
                     json_has_text(json_get(requirement, "revisions"), json_text(row, "revision")));
  }
  return !has_role;
}

/* Runs that were made without the project's settings were held to less than it asks. */
static void demand_settings(const options *o, const catalogue *c, cJSON *results) {
  const scope *s = &o->run.scope;
  json_each (member, json_get(o->project, "subjects")) {
    if (!has_run_of(results, member))
      results_add_obstacle(results, "missing-subject", "no results are of the subject %s in %s",
                           member->string, o->config);
  }
  const cJSON *profiles = json_get(results, "profiles");
  json_each (profile, catalogue_profiles(c)) {
    const char *name = profile->valuestring;
    if ((json_has_text(s->profiles, name) || json_has_text(s->profiles, "all")) &&
        !json_has_text(profiles, name) && !json_has_text(profiles, "all"))
      results_add_obstacle(results, "missing-profile", "no run had the profile %s of %s", name,
                           o->config);
  }
  json_each (requirement, catalogue_requirements(c)) {
    if (json_get(requirement, "file") && !has_rows_of(results, requirement))
      results_add_obstacle(results, "missing-file", "no run included %s, which declares %s",
                           json_text(requirement, "file"), json_text(requirement, "id"));
  }
  const char *version = json_text(json_get(results, "catalogue"), "version");
  if (s->catalogue && strtol(version, NULL, 10) != s->catalogue)
    results_add_obstacle(results, "catalogue",
                         "version %d of the catalogue is pinned, and the results are of \"%s\"",
                         s->catalogue, version);
}

static exit_status gate_parts(const options *o, catalogue *c, const cJSON *parts) {
  json_each (part, parts)
    catalogue_adopt(c, json_get(part, "requirements"));
  cJSON *baseline = NULL;
  if (!inputs_load_baseline(o, c, &baseline))
    return STATUS_USAGE;
  bool gathered = !o->run.out || inputs_gather_transcripts(parts, o->run.out);
  cJSON *results = merge_results(parts, NULL);
  if (o->run.scope.strict)
    json_set_flag(results, "strict", true);
  demand_settings(o, c, results);
  run_gate(&o->run, c, baseline, true, results);
  exit_status status = cli_publish(o, results, STDOUT_FILENO);
  cJSON_Delete(results);
  cJSON_Delete(baseline);
  return gathered ? status : STATUS_UNJUDGED;
}

exit_status cli_gate(options *o) {
  if (!cli_check_format(o) || (config_exists(o) && !config_read(o, false)) ||
      !inputs_prepare_gate(o))
    return STATUS_USAGE;
  cJSON *parts = load_operands(o);
  catalogue *c = parts ? cli_load_catalogue(&o->run) : NULL;
  exit_status status = c ? gate_parts(o, c, parts) : STATUS_USAGE;
  catalogue_free(c);
  cJSON_Delete(parts);
  return status;
}

/* The transcripts go where the subject's own reports do. */
static bool gather_for(const char *out, const cJSON *group, int position) {
  buf folder = {0};
  buf_puts(&folder, out);
  if (position) {
    cJSON *results = merge_results(group, NULL);
    buf_putc(&folder, '/');
    comparison_add_folder(&folder, results, position);
    cJSON_Delete(results);
  }
  bool ok = inputs_gather_transcripts(group, buf_text(&folder));
  buf_free(&folder);
  return ok;
}

exit_status cli_report(options *o) {
  cJSON *parts = cli_check_format(o) ? load_operands(o) : NULL;
  if (!parts)
    return STATUS_USAGE;
  cJSON *groups = merge_group_by_subject(parts);
  cJSON *subjects = cJSON_CreateArray();
  bool several = cJSON_GetArraySize(groups) > 1;
  bool gathered = true;
  int position = 0;
  json_each (group, groups) {
    position += several;
    gathered = (!o->run.out || gather_for(o->run.out, group, position)) && gathered;
    gate_conclude(&(gate){0}, json_push(subjects, merge_results(group, NULL)));
  }
  exit_status status = several ? cli_publish_comparison(o, subjects)
                               : cli_publish(o, json_first(subjects), STDOUT_FILENO);
  cJSON_Delete(subjects);
  cJSON_Delete(groups);
  cJSON_Delete(parts);
  return gathered ? status : STATUS_UNJUDGED;
}
