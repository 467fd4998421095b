#include "harness/run/rerun.h"

#include "harness/base/text.h"

static void add_option(buf *out, const char *name, const char *value) {
  buf_printf(out, " %s ", name);
  text_add_shell_word(out, value);
}

/* A user's file of requirements watches every scenario, so the rerun needs it too. */
static bool has_only_requirements(const catalogue *c, const char *file) {
  list_each (sc, c->scenarios) {
    if (text_is(sc->file, file))
      return false;
  }
  list_each (req, c->requirements) {
    if (text_is(req->file, file))
      return true;
  }
  return false;
}

static void add_filters(arena *a, buf *out, const scenario_run *run, const scope *s,
                        const catalogue *c) {
  add_option(out, "--scenario", run->name);
  list_each (pattern, s->scenarios) {
    if (has_only_requirements(c, pattern))
      add_option(out, "--scenario", pattern);
  }
  /* Traffic after a fallback is judged by another revision, which has to be chosen for it to count.
   */
  texts revisions = {0};
  list_add(a, revisions, run->revision);
  list_each (f, run->findings) {
    if (verdict_is_broken(f->verdict))
      texts_merge(a, &revisions, TEXTS(f->revision));
  }
  list_each (revision, revisions)
    add_option(out, "--revision", revision);
}

const char *rerun_by_playing(arena *a, const scenario_run *run, const run_options *options,
                             const catalogue *c) {
  buf out = {0};
  text_add_shell_word(&out, options->invoked_as);
  if (options->recording) {
    add_option(&out, "replay", options->recording);
    add_option(&out, "--role", run->role);
  } else {
    buf_printf(&out, " %s", run->role);
    add_filters(a, &out, run, &options->scope, c);
  }
  if (text_is(run->role, "client"))
    add_option(&out, "--transport", run->transport);
  buf_printf(&out, " -v%s", text_or_empty(options->repeated));
  return arena_take(a, &out);
}

const char *rerun_by_check(arena *a, const scenario_run *run, const run_options *options) {
  if (!run->recording && !run->transcript)
    return NULL;
  const char *path =
      run->recording ? run->recording : arena_format(a, "%s/%s", options->out, run->transcript);
  buf out = {0};
  text_add_shell_word(&out, options->invoked_as);
  buf_printf(&out, " check%s", text_or_empty(options->repeated));
  add_option(&out, *path == '-' ? "-v --" : "-v", path);
  return arena_take(a, &out);
}
