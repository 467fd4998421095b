/* The "replay" command. A recording is first written as a scenario, and that is what is played, so
 * what --emit gives is just what a replay does. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/cli/cli.h"

#define DEFAULT_NAME "recording.lua"

static bool is_served(const options *o) {
  return o->run.stdio || option_was_typed(o, "port");
}

static bool has_subject(const options *o) {
  return is_served(o) || o->run.url || o->run.command.count;
}

static const char *mistake_in(const options *o) {
  const char *role = o->run.scope.role;
  if (is_gateway(&o->run))
    return "a replay is against a client or a server";
  if (o->emit && (strlen(o->emit) < 4 || !text_is(o->emit + strlen(o->emit) - 4, ".lua")))
    return "--emit takes a file whose name ends in .lua";
  if (o->emit && access(o->emit, F_OK) == 0)
    return "the --emit file exists, and may hold your edits; remove it or name another";
  if (!has_subject(o))
    return o->emit ? NULL
                   : "name a subject (--url, -- COMMAND, --port or --stdio), or --emit FILE.lua";
  if (is_served(o))
    return text_is(role, "server") || o->run.url || o->run.command.count
               ? "--port and --stdio play the server for any client, and go with no other subject"
               : NULL;
  if (o->run.url && text_is(role, "client"))
    return "--url names a server, and --role says client";
  return cli_subject_mistake(o, role);
}

static bool save(const char *path, const char *source) {
  bool ok = file_replace(path, source, strlen(source));
  if (!ok)
    cli_usage_error("cannot write %s: %s", path, strerror(errno));
  return ok;
}

/* A scratch file's name would mean nothing to the reader. */
static void name_after_recording(results *r, const char *recording) {
  list_each (run, r->scenarios) {
    run->name = recording;
    run->file = NULL;
  }
  list_each (row, r->requirements) {
    if (row->example)
      row->example->scenario = recording;
  }
}

static exit_status play(options *o, const char *path) {
  if (is_served(o))
    return cli_serve_scenario(o, path);
  if (!cli_check_out(o))
    return STATUS_USAGE;
  list_add(o->arena, o->run.scope.scenarios, path);
  results *r = cli_execute(cli_new_loop(o->arena), o, o->run.out);
  if (r && o->run.recording)
    name_after_recording(r, o->run.recording);
  return r ? cli_publish(o, r, STDOUT_FILENO) : STATUS_USAGE;
}

static exit_status play_from_scratch(options *o, const char *source) {
  const char *folder = file_make_scratch_folder(o->arena);
  if (!folder)
    return cli_usage_error("cannot make a folder under $TMPDIR or /tmp: %s", strerror(errno));
  const char *path = arena_format(o->arena, "%s/" DEFAULT_NAME, folder);
  exit_status status = save(path, source) ? play(o, path) : STATUS_USAGE;
  unlink(path);
  rmdir(folder);
  return status;
}

exit_status cli_replay(options *o) {
  if (o->operands.count != 1 && o->operands.count != 2)
    return cli_usage_error(
        "replay takes one recording, or its two halves; the subject's command goes after \"--\"");
  texts recordings = o->operands;
  o->operands = (texts){0};
  if (!o->run.scope.role)
    o->run.scope.role = is_served(o) ? "client" : "server";
  if (mistake_in(o))
    return cli_usage_error("%s", mistake_in(o));
  o->operands = recordings;
  /* This is the slow part, so it comes before there is a file for an interruption to leave. */
  job j = job_new(o->arena, &o->run, "replay");
  j.recordings = recordings;
  j.scenario_file = o->emit ? o->emit : DEFAULT_NAME;
  const answer *written = job_read_answer(o->arena, job_call(NULL, &j));
  if (!written->source)
    return cli_usage_error("%s%s", text_or_empty(written->mistake),
                           text_or_empty(written->report.error));
  if (!o->emit) {
    o->run.recording = recordings.items[0];
    return play_from_scratch(o, written->source);
  }
  if (!save(o->emit, written->source))
    return STATUS_USAGE;
  return has_subject(o) ? play(o, o->emit) : STATUS_PASSED;
}
