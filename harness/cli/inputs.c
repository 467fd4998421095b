#include "harness/cli/inputs.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/results/baseline.h"
#include "harness/results/merge.h"
#include "harness/results/own_tests.h"
#include "harness/run/mask.h"

static bool is_loaded(results_list parts, const char *path) {
  struct stat one;
  struct stat two;
  list_each (part, parts) {
    if (stat(path, &one) == 0 && stat(part->source, &two) == 0 && one.st_dev == two.st_dev &&
        one.st_ino == two.st_ino)
      return true;
  }
  return false;
}

results_list inputs_load(arena *a, texts paths) {
  results_list parts = {0};
  list_each (path, paths) {
    buf error = {0};
    results *r = results_load(a, path, &error);
    if (!cli_no_error(&error))
      return (results_list){0};
    if (!is_loaded(parts, r->source))
      list_add(a, parts, r);
  }
  return parts;
}

/* Earlier results that are only a part of the truth would let a regression through unnoticed. */
static bool read_against(options *o, results_list parts) {
  const char *role = o->run.scope.role;
  results *old = merge_results(parts, NULL);
  requirement_rows *passed = &o->run.rules.against;
  o->run.rules.offers = old->subject.offers;
  /* A project's file asks it of the server, also when only the client is run. */
  if (text_is(role, "client") && !option_was_typed(o, "no-breaking-changes"))
    o->run.rules.no_breaking_changes = false;
  list_each (row, old->requirements) {
    requirement_row named = {.id = row->id, .role = row->role, .revision = row->revision};
    if (row->verdict == VERDICT_PASS && (!role || text_is(row->role, role)))
      list_add(o->arena, *passed, ARENA_COPY(o->arena, &named));
  }
  if (results_conclude(old) != STATUS_UNJUDGED && passed->count)
    return true;
  cli_usage_error("--against %s is nothing to compare with: %s", parts.items[0]->source,
                  old->problems.count ? old->problems.items[0]->message
                  : passed->count     ? "a scenario run ended in an error"
                                      : "nothing passed in it that is judged now");
  return false;
}

/* The name of a test with parameters may hold a credential. */
static bool read_tests(options *o) {
  own_tests *tests = o->run.rules.tests = ARENA_COPY(o->arena, &(own_tests){.files = o->tests});
  buf error = {0};
  list_each (path, o->tests) {
    if (!error.len)
      own_tests_read_junit(o->arena, path, tests, &error);
  }
  texts names = {0};
  list_each (test, tests->cases)
    list_add(o->arena, names, test->name);
  const char **masked = mask_texts(o->arena, &o->run, names).items;
  list_each (test, tests->cases)
    test->name = *masked++;
  return cli_no_error(&error);
}

bool inputs_prepare_gate(options *o) {
  if (o->tests.count && !read_tests(o))
    return false;
  if (o->run.update_baseline && !o->run.baseline) {
    cli_usage_error("--update-baseline needs --baseline FILE, the file to write");
    return false;
  }
  if (o->run.baseline && !o->run.update_baseline && access(o->run.baseline, F_OK) != 0) {
    cli_usage_error("cannot read the baseline %s: %s; --update-baseline writes a new one",
                    o->run.baseline, strerror(errno));
    return false;
  }
  if (o->run.rules.no_breaking_changes && !o->against.count) {
    cli_usage_error("--no-breaking-changes needs --against RESULTS, those of the last release");
    return false;
  }
  results_list parts = inputs_load(o->arena, o->against);
  return !o->against.count || (parts.count && read_against(o, parts));
}

bool inputs_load_baseline(const options *o, const catalogue *c, const baseline **known) {
  buf error = {0};
  *known =
      o->run.baseline ? baseline_load(o->run.baseline, c, o->run.update_baseline, &error) : NULL;
  return cli_no_error(&error);
}

typedef LIST(const char *) transcript_paths;

/* Where the results name a transcript. */
static transcript_paths transcripts_of(const results *r) {
  transcript_paths paths = {0};
  list_each (run, r->scenarios) {
    if (run->transcript)
      list_add(r->arena, paths, &run->transcript);
  }
  list_each (row, r->requirements) {
    if (row->example && row->example->transcript)
      list_add(r->arena, paths, &row->example->transcript);
  }
  return paths;
}

void inputs_prefix_transcripts(results *r, const char *folder) {
  transcript_paths paths = transcripts_of(r);
  list_each (path, paths)
    *path = arena_format(r->arena, "%s/%s", folder, *path);
}

/* Results come from other machines, and must not have any file of this one copied into a report. */
static bool is_transcript(const char *name, const char *path) {
  struct stat about;
  return scope_pattern_matches("*transcripts/*.jsonl", name) && !strstr(name, "../") &&
         lstat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* Only the first failure is kept in `error`. */
static void copy_file(arena *a, const char *from, const char *to, buf *error) {
  const char *folder = arena_format(a, "%.*s", (int)(strrchr(to, '/') - to), to);
  uv_fs_t request = {0};
  int code = file_make_folders(folder) ? uv_fs_copyfile(NULL, &request, from, to, 0, NULL) : -errno;
  uv_fs_req_cleanup(&request);
  if (code && !error->len)
    buf_printf(error, "cannot write %s: %s", to, uv_strerror(code));
}

/* `place` is that of the results among several, or 0. */
static void gather(const results *r, size_t place, const char *folder, buf *error) {
  const char *slash = strrchr(r->source, '/');
  transcript_paths paths = transcripts_of(r);
  list_each (path, paths) {
    const char *name = *path;
    const char *from =
        arena_format(r->arena, "%.*s%s", slash ? (int)(slash + 1 - r->source) : 0, r->source, name);
    if (!is_transcript(name, from)) {
      *path = NULL;
      continue;
    }
    /* Two runs of one scenario give their transcripts one name. */
    if (place)
      *path = arena_format(
          r->arena, "transcripts/%zu/%s", place,
          name + (scope_pattern_matches("transcripts", name) ? strcspn(name, "/") + 1 : 0));
    copy_file(r->arena, from, arena_format(r->arena, "%s/%s", folder, *path), error);
  }
}

bool inputs_gather_transcripts(results_list parts, const char *folder) {
  buf error = {0};
  for (size_t i = 0; i < parts.count; i++)
    gather(parts.items[i], parts.count > 1 ? i + 1 : 0, folder, &error);
  return cli_no_error(&error);
}
