/* The "serve", "proxy" and "check" commands. */
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/cli/publish.h"
#include "harness/run/hearing.h"

static void publish_unfinished(void *context) {
  const options *o = context;
  cli_publish_unfinished(o, o->run.out);
}

/* Takes over the job and the catalogue. `fd` gets the report. */
static exit_status hear(const options *o, catalogue *c, cJSON *job, int fd) {
  json_set_text(job, "format", o->format);
  hub *h = json_text_is(job, "job", "check") ? NULL : hub_new();
  if (h)
    hub_catch_signals(h);
  /* The traffic is shown as it passes, and not again in the report. */
  options quiet = *o;
  quiet.run.verbose = false;
  run_options run = o->run;
  run.begun = h && run.out ? publish_unfinished : NULL;
  run.progress_context = &quiet;
  buf error = {0};
  cJSON *results = hearing_execute(h, &run, c, job, &error);
  exit_status status =
      results ? cli_publish(&quiet, results, fd) : cli_usage_error("%s", buf_text(&error));
  if (h)
    hub_free(h);
  buf_free(&error);
  cJSON_Delete(results);
  cJSON_Delete(job);
  catalogue_free(c);
  return status;
}

/* The one scenario that the pattern names. NULL, with the cause in `error`, if there are more. */
static const cJSON *find_served(const catalogue *c, const char *pattern, buf *error) {
  const cJSON *found = NULL;
  int count = 0;
  buf names = {0};
  json_each (scenario, catalogue_scenarios(c)) {
    const char *name = json_text(scenario, "name");
    if (!scope_has_role(&(scope){.role = "client"}, scenario) ||
        !scope_pattern_matches(pattern, name))
      continue;
    found = scenario;
    if (++count <= 8)
      buf_printf(&names, "%s%s", count > 1 ? ", " : "", name);
  }
  if (count == 0)
    buf_printf(error, "%s holds no scenario for a client", pattern);
  else if (count > 1)
    buf_printf(error, "\"%s\" names %d scenarios, and one is served at a time: %s%s", pattern,
               count, buf_text(&names), count > 8 ? ", ..." : "");
  buf_free(&names);
  return count == 1 ? found : NULL;
}

static void describe_served(const options *o, const cJSON *scenario, cJSON *job, buf *error) {
  const char *name = json_text(scenario, "name");
  if (!json_has_text(json_get(scenario, "transports"), o->stdio ? "stdio" : "http")) {
    buf_printf(error, "%s is served only %s --stdio", name, o->stdio ? "without" : "with");
    return;
  }
  cJSON *run = json_set(job, "run", cJSON_CreateObject());
  json_copy(run, scenario, "name", "file", "case");
  json_each (revision, json_get(scenario, "revisions")) {
    if (!json_get(run, "revision") &&
        scope_list_allows(o->run.scope.revisions, revision->valuestring))
      json_set_text(run, "revision", revision->valuestring);
  }
  if (!json_get(run, "revision"))
    buf_printf(error, "%s is not for that --revision", name);
}

exit_status cli_serve_scenario(options *o, const char *pattern) {
  if (o->stdio && json_has_text(o->given, "port"))
    return cli_usage_error("choose either --port or --stdio");
  o->run.scope.role = "client";
  if (pattern)
    json_push_text(o->run.scope.scenarios, pattern);
  catalogue *c = cli_check_format(o) ? cli_load_catalogue(&o->run) : NULL;
  if (!c)
    return STATUS_USAGE;
  buf error = {0};
  cJSON *job = hearing_new_job(&o->run, "serve");
  const cJSON *scenario = pattern ? find_served(c, pattern, &error) : NULL;
  if (scenario)
    describe_served(o, scenario, job, &error);
  if (!o->stdio)
    json_set_integer(job, "port", o->port);
  if (!error.len)
    return hear(o, c, job, o->stdio ? STDERR_FILENO : STDOUT_FILENO);
  cli_usage_error("%s", buf_text(&error));
  buf_free(&error);
  cJSON_Delete(job);
  catalogue_free(c);
  return STATUS_USAGE;
}

exit_status cli_serve(options *o) {
  const cJSON *named = json_first(o->operands);
  if (named && named->next)
    return cli_usage_error(
        "serve takes one scenario; see \"mcpspar list scenarios --role client\"");
  return cli_serve_scenario(o, named ? named->valuestring : NULL);
}

exit_status cli_proxy(options *o) {
  if (cli_subject_mistake(o, "server"))
    return cli_usage_error("%s", cli_subject_mistake(o, "server"));
  if (!o->run.url && json_has_text(o->given, "port"))
    return cli_usage_error("--port goes with --url");
  catalogue *c = cli_check_format(o) ? cli_load_catalogue(&o->run) : NULL;
  if (!c)
    return STATUS_USAGE;
  cJSON *job = hearing_new_job(&o->run, "proxy");
  json_set_integer(job, "port", o->port);
  if (o->inject)
    json_set_text(job, "inject", o->inject);
  return hear(o, c, job, o->run.url ? STDOUT_FILENO : STDERR_FILENO);
}

/* Adds the .jsonl files in the folder's `part`. Returns whether there are any. */
static bool add_transcripts(cJSON *recordings, const char *folder, const char *part) {
  buf pattern = {0};
  for (const char *at = folder; *at; at++)
    buf_printf(&pattern, *at == '/' ? "%c" : "\\%c", *at);
  buf_printf(&pattern, "%s/*.jsonl", part);
  glob_t found = {0};
  bool any = glob(buf_text(&pattern), 0, NULL, &found) == 0;
  for (size_t i = 0; i < found.gl_pathc; i++)
    json_push_text(recordings, found.gl_pathv[i]);
  globfree(&found);
  buf_free(&pattern);
  return any;
}

/* A folder stands for its transcripts, also if it is the --out of a run. */
static bool add_recordings(cJSON *recordings, const char *path) {
  struct stat about;
  if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
    return add_transcripts(recordings, path, "") ||
           add_transcripts(recordings, path, "/transcripts") ||
           add_transcripts(recordings, path, "/*/transcripts");
  json_push_text(recordings, path);
  return true;
}

exit_status cli_check(options *o) {
  if (!json_first(o->operands))
    return cli_usage_error("name the recordings: mcpspar check FILE...");
  catalogue *c = cli_check_format(o) ? cli_load_catalogue(&o->run) : NULL;
  if (!c)
    return STATUS_USAGE;
  cJSON *job = hearing_new_job(&o->run, "check");
  json_each (path, o->operands) {
    if (add_recordings(json_list(job, "recordings"), path->valuestring))
      continue;
    cJSON_Delete(job);
    catalogue_free(c);
    return cli_usage_error("the folder %s holds no transcripts", path->valuestring);
  }
  return hear(o, c, job, STDOUT_FILENO);
}
