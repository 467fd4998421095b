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

static void add_options(buf *out, const char *name, texts values) {
  list_each (value, values)
    add_option(out, name, value);
}

/* Only those that bear on the run, since one of which nothing is judged is no pass. */
static void add_profiles(arena *a, buf *out, const scenario_run *run, const scope *s,
                         const catalogue *c) {
  texts ids = {0};
  texts profiles = {0};
  texts_merge(a, &ids, run->checks);
  list_each (f, run->findings)
    texts_merge(a, &ids, verdict_is_broken(f->verdict) ? TEXTS(f->id) : (texts){0});
  list_each (id, ids) {
    const requirement *req = catalogue_find(c, id);
    if (req && applies_to_role(&req->on, run->role) && texts_has(req->on.revisions, run->revision))
      texts_merge(a, &profiles, scope_profiles_for(a, s, req));
  }
  add_options(out, "--profile", profiles);
}

/* Nothing tells which of the other traffic made the subject die. */
static void add_whole_run(buf *out, const scope *s) {
  add_options(out, "--scenario", s->scenarios);
  add_options(out, "--requirement", s->requirements);
  add_options(out, "--revision", s->revisions);
  add_options(out, "--profile", s->profiles);
}

static void add_filters(arena *a, buf *out, const scenario_run *run, const scope *s,
                        const catalogue *c) {
  add_options(out, "--scenario", run->after);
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
  add_options(out, "--revision", revisions);
  /* The earlier runs may be of a profile too. */
  if (run->after.count)
    add_options(out, "--profile", s->profiles);
  else
    add_profiles(a, out, run, s, c);
}

const char *rerun_by_playing(arena *a, const scenario_run *run, const run_options *options,
                             const catalogue *c) {
  buf out = {0};
  text_add_shell_word(&out, options->invoked_as);
  if (options->recording) {
    add_option(&out, "replay", options->recording);
    add_option(&out, "--role", run->role);
    add_profiles(a, &out, run, &options->scope, c);
  } else {
    buf_printf(&out, " %s", run->role);
    if (run->first_attempt && !run->after.count)
      add_whole_run(&out, &options->scope);
    else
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
  add_options(&out, "--profile", options->scope.profiles);
  add_option(&out, *path == '-' ? "-v --" : "-v", path);
  return arena_take(a, &out);
}
