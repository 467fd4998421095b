#include "harness/run/hearing.h"

#include "harness/judge/merge.h"
#include "harness/judge/results.h"
#include "harness/run/matrix.h"
#include "harness/run/rerun.h"
#include "harness/script/script.h"

cJSON *hearing_new_job(const run_options *options, const char *kind) {
  buf unreadable = {0};
  cJSON *files = matrix_user_files(&options->scope, &unreadable);
  buf_free(&unreadable);
  cJSON *job = run_new_job(options, files ? files : cJSON_CreateArray());
  json_set_text(job, "job", kind);
  if (options->url)
    json_set_text(job, "url", options->url);
  if (options->out)
    json_set_text(job, "out", options->out);
  return job;
}

/* Recordings of one role are taken to be of one subject, which claims what any of them shows. */
static void merge_subject(cJSON *subject, const cJSON *more) {
  if (!*json_text(subject, "name"))
    json_copy(subject, more, "name", "version");
  merge_texts(subject, more, "revisions");
  merge_texts(subject, more, "transports");
  cJSON *claimed = json_object(subject, "features");
  json_each (features, json_get(more, "features")) {
    if (features->string)
      merge_texts(claimed, json_get(more, "features"), features->string);
  }
}

static void move_all(cJSON *to, cJSON *from) {
  while (json_first(from))
    json_push(to, cJSON_DetachItemViaPointer(from, from->child));
}

/* Adds the role's scenario runs and requirements to the results. The caller owns the subject that
 * is returned, which is NULL if no run was of that role. */
static cJSON *judge_role(const run_options *options, const catalogue *c, const cJSON *runs,
                         const char *role, cJSON *results) {
  cJSON *subject = NULL;
  json_each (run, runs) {
    if (json_text_is(run, "role", role))
      merge_subject(subject ? subject : (subject = cJSON_CreateObject()), json_get(run, "subject"));
  }
  if (!subject)
    return NULL;
  scope s = options->scope;
  s.role = role;
  s.profiles = json_get(results, "profiles");
  judge j = {c, &s, subject};
  cJSON *part = cJSON_CreateObject();
  json_each (run, runs) {
    if (!json_text_is(run, "role", role))
      continue;
    cJSON *row = json_push(json_list(part, "scenarios"), cJSON_CreateObject());
    json_copy(row, run, "name", "role", "revision", "transport", "checks", "transcript",
              "recording");
    rerun_describe_check(row, options, s.profiles);
    results_judge_scenario(&j, row, run);
  }
  results_judge_requirements(&j, part);
  json_copy(results, part, "catalogue");
  move_all(json_list(results, "scenarios"), json_get(part, "scenarios"));
  move_all(json_list(results, "requirements"), json_get(part, "requirements"));
  cJSON_Delete(part);
  return subject;
}

static void add_identity(buf *out, const cJSON *subject) {
  const char *name = json_text(subject, "name");
  const char *version = json_text(subject, "version");
  buf_printf(out, "%s%s%s", *name ? name : "(unnamed)", *version ? " " : "", version);
}

/* Takes over both subjects. */
static void set_subjects(cJSON *results, cJSON *client, cJSON *server) {
  json_set_text(results, "role", client && server ? "both" : client ? "client" : "server");
  if (!client || !server) {
    json_set(results, "subject", client ? client : server);
    return;
  }
  cJSON *pair = json_set(results, "subject", cJSON_CreateObject());
  merge_subject(pair, client);
  merge_subject(pair, server);
  buf name = {0};
  add_identity(&name, client);
  buf_puts(&name, " and ");
  add_identity(&name, server);
  json_set_text(pair, "name", buf_text(&name));
  json_set_text(pair, "version", "");
  json_set(pair, "client", client);
  json_set(pair, "server", server);
  buf_free(&name);
}

static cJSON *judge_answer(const run_options *options, const catalogue *c, const cJSON *answer) {
  scope s = options->scope;
  s.role = "both";
  cJSON *results = results_new(&s);
  const cJSON *runs = json_get(answer, "runs");
  /* A transcript is judged as it was live, unless the user chooses the profiles. */
  json_each (run, json_first(s.profiles) ? NULL : runs)
    merge_texts(results, run, "profiles");
  cJSON *client = judge_role(options, c, runs, "client", results);
  cJSON *server = judge_role(options, c, runs, "server", results);
  if (client || server)
    set_subjects(results, client, server);
  if (json_get(answer, "error"))
    results_add_problem(results, json_text(answer, "error"), "");
  json_each (notice, json_get(answer, "notices"))
    results_add_notice(results, notice->valuestring, "");
  json_set_flag(results, "filtered", true);
  return results;
}

cJSON *hearing_execute(hub *h, const run_options *options, const catalogue *c, const cJSON *job,
                       buf *error) {
  double began = hub_now_ms();
  cJSON *baseline = options->baseline ? run_load_baseline(options, c, error) : NULL;
  bool ready = !error->len && matrix_check_settings(options->settings, c, error) &&
               run_prepare_out(options, error);
  if (ready && options->begun)
    options->begun(options->progress_context);
  cJSON *answer = ready ? script_call(h, "harness.lua.commands.main", job) : NULL;
  buf_puts(error, json_text(answer, "mistake"));
  cJSON *results = error->len ? NULL : judge_answer(options, c, answer);
  if (results) {
    run_gate(options, c, baseline, false, results);
    json_set_integer(results, "duration_ms", (int64_t)(hub_now_ms() - began));
  }
  cJSON_Delete(answer);
  cJSON_Delete(baseline);
  return results;
}
