/* The "run" command: every subject of a project, gated as one. */
#include <stdlib.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/config.h"
#include "harness/cli/inputs.h"
#include "harness/judge/merge.h"

static bool is_chosen(const options *o, const cJSON *member) {
  const scope *s = &o->run.scope;
  return (!s->role || json_text_is(member, "role", s->role)) &&
         (!json_first(o->operands) || json_has_text(o->operands, member->string)) &&
         (!config_transport(member) || scope_list_allows(s->transports, config_transport(member)));
}

static bool check_operands(const options *o, const cJSON *subjects) {
  json_each (name, o->operands) {
    if (json_get(subjects, name->valuestring))
      continue;
    buf names = {0};
    json_each (member, subjects)
      buf_printf(&names, "%s%s", names.len ? ", " : "; there are ", member->string);
    cli_usage_error("%s has no subject \"%s\"%s", o->config, name->valuestring, buf_text(&names));
    buf_free(&names);
    return false;
  }
  return true;
}

/* Finds what is wrong before the first subject has taken its time. If the subjects have one role,
 * that becomes the role of the whole. */
static bool choose_subjects(options *o) {
  const cJSON *subjects = json_get(o->project, "subjects");
  if (!check_operands(o, subjects))
    return false;
  const char *role = NULL;
  json_each (member, subjects) {
    if (!is_chosen(o, member))
      continue;
    options subject;
    bool ok = config_subject(o, member, true, &subject);
    config_release(&subject);
    if (!ok)
      return false;
    role = !role || json_text_is(member, "role", role) ? json_text(member, "role") : "both";
  }
  if (!role)
    cli_usage_error("%s has no %s to judge under \"subjects\"", o->config,
                    o->run.scope.role ? o->run.scope.role : "subject");
  else if (!text_is(role, "both"))
    o->run.scope.role = role;
  return role != NULL;
}

/* The baseline and the rules are for the whole: an entry may fail on one transport only. */
static cJSON *play(hub *h, const options *o, const cJSON *member) {
  options subject;
  cJSON *results = NULL;
  char *prefix = text_format("%s/", member->string);
  char *folder = o->run.out ? text_format("%s/%s", o->run.out, member->string) : NULL;
  if (config_subject(o, member, true, &subject)) {
    subject.run.out = folder;
    subject.run.baseline = NULL;
    subject.run.update_baseline = false;
    subject.run.rules = NULL;
    results = cli_execute(h, &subject, o->run.out);
  }
  if (results) {
    json_set_format(results, "source", "the subject %s", member->string);
    inputs_prefix_transcripts(results, prefix);
  }
  config_release(&subject);
  free(prefix);
  free(folder);
  return results;
}

/* Returns the merged results, which the caller owns, or NULL after printing what is wrong. */
static cJSON *play_all(hub *h, const options *o) {
  cJSON *parts = cJSON_CreateArray();
  cJSON *mark = NULL;
  bool ok = true;
  json_each (member, json_get(o->project, "subjects")) {
    if (!is_chosen(o, member))
      continue;
    cJSON *results = json_push(parts, play(h, o, member));
    const cJSON *own = json_get(results, "shard");
    if (mark)
      json_set_format(mark, "plan", "%s+%s", json_text(mark, "plan"), json_text(own, "plan"));
    else
      mark = cJSON_Duplicate(own, true);
    ok = results != NULL;
    if (!ok || json_flag(results, "interrupted"))
      break;
  }
  cJSON *merged = ok ? merge_results(parts, mark) : NULL;
  cJSON_Delete(mark);
  cJSON_Delete(parts);
  return merged;
}

/* An entry of the baseline may be there for a subject that was not run, and is then not stale. */
static void record_skipped(const options *o, cJSON *results) {
  json_each (member, json_get(o->project, "subjects")) {
    if (is_chosen(o, member))
      continue;
    cJSON *selection = json_push(json_list(results, "selections"), cJSON_CreateObject());
    json_copy(selection, member, "role");
    if (config_transport(member))
      json_push_text(json_list(selection, "transports"), config_transport(member));
    json_set_flag(selection, "skipped", true);
  }
}

static exit_status play_and_gate(const options *o, const catalogue *c, const cJSON *baseline) {
  hub *h = hub_new();
  hub_catch_signals(h);
  exit_status status = STATUS_USAGE;
  cJSON *results = play_all(h, o);
  if (results) {
    record_skipped(o, results);
    run_gate(&o->run, c, baseline, true, results);
    status = cli_publish(o, results, STDOUT_FILENO);
  }
  cJSON_Delete(results);
  hub_free(h);
  return status;
}

exit_status cli_run(options *o) {
  if (o->run.start || json_first(o->run.headers))
    return cli_usage_error("--start and --header go with --url");
  if (cli_has_authorizing(&o->run))
    return cli_usage_error("--issuer and --allow-origin are set for each subject, in its entry");
  if (json_first(o->run.calls) || o->run.official_driver)
    return cli_usage_error("--call and --official-driver are set for each subject, in its entry");
  if (!cli_check_format(o) || !config_read(o, true) || !choose_subjects(o) ||
      !inputs_prepare_gate(o))
    return STATUS_USAGE;
  catalogue *c = cli_load_catalogue(&o->run);
  if (!c)
    return STATUS_USAGE;
  cJSON *baseline = NULL;
  exit_status status =
      inputs_load_baseline(o, c, &baseline) ? play_and_gate(o, c, baseline) : STATUS_USAGE;
  cJSON_Delete(baseline);
  catalogue_free(c);
  return status;
}
