/* The "serve", "proxy" and "check" commands. */
#include "harness/run/capture.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/run/out_folder.h"
#include "harness/run/plan.h"
#include "harness/run/supervisor.h"

static void publish_unfinished(void *context) {
  const options *o = context;
  cli_publish_unfinished(o, o->run.out);
}

/* A host may start several processes with one --out. Only the first clears it. */
static bool share_out(const options *o, job *j) {
  int lock;
  bool is_first = out_folder_enter(o->run.out, &lock);
  bool ok = is_first ? cli_claim_out(o) : cli_check_out(o);
  out_folder_admit_others(lock);
  j->transcript = is_first ? arena_format(o->arena, "transcripts/%s.jsonl", j->kind)
                           : arena_format(o->arena, "transcripts/%s-%d.jsonl", j->kind, getpid());
  return ok;
}

/* The reports under --out are of all the processes that shared it. */
static exit_status publish_shared(options *o, const catalogue *c, job j, const results *own,
                                  int fd) {
  j.kind = "check";
  j.options.verbose = false;
  j.recordings = out_folder_take_turn(o->arena, o->run.out);
  if (j.recordings.count < 2)
    return cli_publish(o, own, fd);
  buf error = {0};
  const results *all = capture_execute(NULL, &j, c, &(run_hooks){0}, &error);
  cli_no_error(&error);
  bool is_written = all && cli_write_reports(all, o->run.out);
  o->run.out = NULL;
  exit_status status = cli_publish(o, own, fd);
  return is_written ? status : STATUS_UNJUDGED;
}

/* `fd` gets the report. */
static exit_status capture(options *o, const catalogue *c, job j, int fd) {
  bool is_live = !j.recordings.count;
  if (!(is_live && o->run.out ? share_out(o, &j) : cli_claim_out(o)))
    return STATUS_USAGE;
  j.options.repeated = options_repeat(o, COMMAND_CHECK);
  /* The traffic is shown as it passes, and not again in the report. */
  o->run.verbose = false;
  run_hooks hooks = {.begun = j.transcript ? publish_unfinished : NULL, .context = o};
  buf error = {0};
  const results *r =
      capture_execute(is_live ? cli_new_loop(o->arena) : NULL, &j, c, &hooks, &error);
  if (!cli_no_error(&error))
    return STATUS_USAGE;
  return j.transcript ? publish_shared(o, c, j, r, fd) : cli_publish(o, r, fd);
}

/* The one scenario that the pattern names. NULL after printing what is wrong. */
static const scenario *find_served(const catalogue *c, const char *pattern) {
  enum { MOST_NAMED = 8 };
  const scenario *found = NULL;
  texts names = {0};
  list_each (sc, c->scenarios) {
    if (applies_to_role(&sc->on, "client") && scope_pattern_matches(pattern, sc->name)) {
      found = sc;
      list_add(c->arena, names, sc->name);
    }
  }
  buf error = {0};
  if (!found) {
    buf_printf(&error, "%s holds no scenario for a client", pattern);
  } else if (names.count > 1) {
    buf_printf(&error, "\"%s\" names %zu scenarios, and one is served at a time: ", pattern,
               names.count);
    texts_join(&error, (texts){names.items, names.count > MOST_NAMED ? MOST_NAMED : names.count},
               ", ", ", ");
    buf_puts(&error, names.count > MOST_NAMED ? ", ..." : "");
  }
  return cli_no_error(&error) ? found : NULL;
}

/* NULL after printing what is wrong. */
static scenario_run *plan_served(const options *o, const scenario *sc) {
  if (!texts_has(sc->on.transports, o->run.stdio ? "stdio" : "http")) {
    cli_usage_error("%s is served only %s --stdio", sc->name, o->run.stdio ? "without" : "with");
    return NULL;
  }
  list_each (revision, sc->on.revisions) {
    scenario_run run = {
        .name = sc->name, .file = sc->file, .case_name = sc->case_name, .revision = revision};
    if (scope_list_allows(o->run.scope.revisions, revision))
      return ARENA_COPY(o->arena, &run);
  }
  cli_usage_error("%s is not for that --revision", sc->name);
  return NULL;
}

exit_status cli_serve_scenario(options *o, const char *pattern) {
  if (o->run.stdio && option_was_typed(o, "port"))
    return cli_usage_error("choose either --port or --stdio");
  o->run.scope.role = "client";
  if (pattern)
    list_add(o->arena, o->run.scope.scenarios, pattern);
  const catalogue *c = cli_load_catalogue(o->arena, &o->run);
  const scenario *sc = c && pattern ? find_served(c, pattern) : NULL;
  job j = job_new(o->arena, &o->run, "serve");
  j.run = sc ? plan_served(o, sc) : NULL;
  if (!c || (pattern && !j.run))
    return STATUS_USAGE;
  return capture(o, c, j, o->run.stdio ? STDERR_FILENO : STDOUT_FILENO);
}

exit_status cli_serve_host(options *o) {
  const catalogue *c = cli_load_catalogue(o->arena, &o->run);
  if (!c)
    return STATUS_USAGE;
  job j = job_new(o->arena, &o->run, "client.host.window");
  list_each (sc, c->scenarios) {
    if (plan_selects(&o->run.scope, c, sc) && texts_has(sc->on.transports, "http"))
      list_add(o->arena, j.texts, sc->name);
  }
  /* They are all played in one run, which says itself if it judged none of them. */
  j.options.scope.scenarios = (texts){0};
  return capture(o, c, j, STDOUT_FILENO);
}

exit_status cli_serve(options *o) {
  if (o->operands.count > 1)
    return cli_usage_error(
        "serve takes one scenario; see \"mcpspar list scenarios --role client\"");
  return cli_serve_scenario(o, list_first(o->operands));
}

exit_status cli_proxy(options *o) {
  const char *mistake = cli_subject_mistake(o, "server");
  if (mistake)
    return cli_usage_error("%s", mistake);
  if (!o->run.url && option_was_typed(o, "port"))
    return cli_usage_error("--port goes with --url");
  const catalogue *c = cli_load_catalogue(o->arena, &o->run);
  if (!c)
    return STATUS_USAGE;
  return capture(o, c, job_new(o->arena, &o->run, "proxy"),
                 o->run.url ? STDOUT_FILENO : STDERR_FILENO);
}

/* Adds the .jsonl files in the folder's `part`. Returns whether there are any. */
static bool add_transcripts(arena *a, texts *recordings, const char *folder, const char *part) {
  buf pattern = {0};
  for (const char *at = folder; *at; at++)
    buf_printf(&pattern, *at == '/' ? "%c" : "\\%c", *at);
  buf_printf(&pattern, "%s/*.jsonl", part);
  glob_t found = {0};
  bool any = glob(arena_take(a, &pattern), 0, NULL, &found) == 0;
  for (size_t i = 0; i < found.gl_pathc; i++)
    list_add(a, *recordings, arena_format(a, "%s", found.gl_pathv[i]));
  globfree(&found);
  return any;
}

/* A folder stands for its transcripts, also if it is the --out of a run. */
static bool add_recordings(arena *a, texts *recordings, const char *path) {
  struct stat about;
  if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
    return add_transcripts(a, recordings, path, "") ||
           add_transcripts(a, recordings, path, "/transcripts") ||
           add_transcripts(a, recordings, path, "/*/transcripts");
  list_add(a, *recordings, path);
  return true;
}

exit_status cli_check(options *o) {
  if (!o->operands.count)
    return cli_usage_error("name the recordings: mcpspar check FILE...");
  const catalogue *c = cli_load_catalogue(o->arena, &o->run);
  if (!c)
    return STATUS_USAGE;
  job j = job_new(o->arena, &o->run, "check");
  j.processes = o->run.jobs ? o->run.jobs : supervisor_usual_jobs();
  list_each (path, o->operands) {
    if (!add_recordings(o->arena, &j.recordings, path))
      return cli_usage_error("the folder %s holds no transcripts", path);
  }
  return capture(o, c, j, STDOUT_FILENO);
}
