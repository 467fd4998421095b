/* The "replay" command. A recording is first written as a scenario, and that is what is played, so
 * what --emit gives is just what a replay does. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/run/hearing.h"
#include "harness/script/script.h"

#define DEFAULT_NAME "recording.lua"

static bool is_served(const options *o) {
  return o->stdio || json_has_text(o->given, "port");
}

static bool has_subject(const options *o) {
  return is_served(o) || o->run.url || json_first(o->run.command);
}

static const char *mistake_in(const options *o) {
  const char *role = o->run.scope.role;
  if (!o->run.recording || json_first(o->operands))
    return "replay takes one recording; the subject's command goes after \"--\"";
  if (o->emit && (strlen(o->emit) < 4 || !text_is(o->emit + strlen(o->emit) - 4, ".lua")))
    return "--emit takes a file whose name ends in .lua";
  if (o->emit && access(o->emit, F_OK) == 0)
    return "the --emit file exists, and may hold your edits; remove it or name another";
  if (!has_subject(o))
    return o->emit ? NULL
                   : "name a subject (--url, -- COMMAND, --port or --stdio), or --emit FILE.lua";
  if (is_served(o))
    return text_is(role, "server") || o->run.url || json_first(o->run.command)
               ? "--port and --stdio play the server for any client, and go with no other subject"
               : NULL;
  if (o->run.url && text_is(role, "client"))
    return "--url names a server, and --role says client";
  return cli_subject_mistake(o, role);
}

/* The source of a scenario that is to be saved as `name`. The caller frees it. NULL after printing
 * what is wrong. */
static char *scenario_source(const options *o, const char *name) {
  cJSON *job = hearing_new_job(&o->run, "replay");
  json_push_text(json_list(job, "recordings"), o->run.recording);
  json_set_text(job, "name", name);
  cJSON *answer = script_call(NULL, "harness.lua.commands.main", job);
  char *source =
      *json_text(answer, "source") ? text_format("%s", json_text(answer, "source")) : NULL;
  if (!source)
    cli_usage_error("%s%s", json_text(answer, "mistake"), json_text(answer, "error"));
  cJSON_Delete(answer);
  cJSON_Delete(job);
  return source;
}

static bool save(const char *path, const char *source) {
  bool ok = file_replace(path, source, strlen(source));
  if (!ok)
    cli_usage_error("cannot write %s: %s", path, strerror(errno));
  return ok;
}

/* A scratch file's name would mean nothing to the reader. */
static void name_after_recording(cJSON *results, const char *recording) {
  json_each (row, json_get(results, "scenarios")) {
    json_set_text(row, "name", recording);
    cJSON_DeleteItemFromObjectCaseSensitive(row, "file");
  }
  json_each (row, json_get(results, "requirements")) {
    if (json_get(row, "example"))
      json_set_text(json_get(row, "example"), "scenario", recording);
  }
}

static exit_status play(options *o, const char *path) {
  if (is_served(o))
    return cli_serve_scenario(o, path);
  json_push_text(o->run.scope.scenarios, path);
  hub *h = hub_new();
  hub_catch_signals(h);
  cJSON *results = cli_execute(h, o, o->run.out);
  if (results && o->run.recording)
    name_after_recording(results, o->run.recording);
  exit_status status = results ? cli_publish(o, results, STDOUT_FILENO) : STATUS_USAGE;
  hub_free(h);
  cJSON_Delete(results);
  return status;
}

static exit_status play_from_scratch(options *o, const char *source) {
  const char *temporary = getenv("TMPDIR");
  char *folder = text_format("%s/mcpspar-XXXXXX", temporary && *temporary ? temporary : "/tmp");
  exit_status status = STATUS_USAGE;
  if (mkdtemp(folder)) {
    char *path = text_format("%s/" DEFAULT_NAME, folder);
    status = save(path, source) ? play(o, path) : STATUS_USAGE;
    unlink(path);
    rmdir(folder);
    free(path);
  } else {
    cli_usage_error("cannot make %s: %s", folder, strerror(errno));
  }
  free(folder);
  return status;
}

static exit_status emit_and_play(options *o, const char *source) {
  if (!save(o->emit, source))
    return STATUS_USAGE;
  /* The file stays, so reports and rerun commands can name it. */
  o->run.recording = NULL;
  return has_subject(o) ? play(o, o->emit) : STATUS_PASSED;
}

exit_status cli_replay(options *o) {
  cJSON *recording = cJSON_DetachItemFromArray(o->operands, 0);
  o->run.recording = cJSON_GetStringValue(recording);
  if (!o->run.scope.role)
    o->run.scope.role = is_served(o) ? "client" : "server";
  char *source = NULL;
  /* This is the slow part, so it comes before there is a file for an interruption to leave. */
  if (mistake_in(o))
    cli_usage_error("%s", mistake_in(o));
  else if (cli_check_format(o))
    source = scenario_source(o, o->emit ? o->emit : DEFAULT_NAME);
  exit_status status = STATUS_USAGE;
  if (source)
    status = o->emit ? emit_and_play(o, source) : play_from_scratch(o, source);
  free(source);
  cJSON_Delete(recording);
  return status;
}
