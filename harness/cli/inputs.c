#include "harness/cli/inputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/judge/merge.h"
#include "harness/judge/results.h"
#include "harness/judge/results_file.h"

static bool is_same_file(const char *path, const char *other) {
  struct stat one;
  struct stat two;
  return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
         one.st_ino == two.st_ino;
}

static bool is_loaded(const cJSON *parts, const cJSON *results) {
  json_each (part, parts) {
    if (is_same_file(json_text(part, "source"), json_text(results, "source")))
      return true;
  }
  return false;
}

cJSON *inputs_load(const cJSON *paths) {
  cJSON *parts = cJSON_CreateArray();
  json_each (path, paths) {
    buf error = {0};
    cJSON *results = results_load(path->valuestring, &error);
    if (!results) {
      cli_usage_error("%s", buf_text(&error));
      buf_free(&error);
      cJSON_Delete(parts);
      return NULL;
    }
    if (is_loaded(parts, results))
      cJSON_Delete(results);
    else
      json_push(parts, results);
  }
  return parts;
}

/* Earlier results that are only a part of the truth would let a regression through unnoticed. */
static bool read_against(options *o, const cJSON *parts) {
  const char *role = o->run.scope.role;
  cJSON *old = merge_results(parts, NULL);
  cJSON *passed = json_list(o->run.rules, "against");
  json_each (row, json_get(old, "requirements")) {
    if (verdict_of(row) == VERDICT_PASS && (!role || json_text_is(row, "role", role)))
      json_copy(json_push(passed, cJSON_CreateObject()), row, "id", "role", "revision");
  }
  bool ok = results_conclude(old) != STATUS_UNJUDGED && json_first(passed);
  const cJSON *problem = json_first(json_get(old, "problems"));
  if (!ok)
    cli_usage_error("--against %s is nothing to compare with: %s",
                    json_text(json_first(parts), "source"),
                    problem              ? json_text(problem, "message")
                    : json_first(passed) ? "a scenario run ended in an error"
                                         : "nothing passed in it that is judged now");
  cJSON_Delete(old);
  return ok;
}

bool inputs_prepare_gate(options *o) {
  if (o->run.update_baseline && !o->run.baseline) {
    cli_usage_error("--update-baseline needs --baseline FILE, the file to write");
    return false;
  }
  if (o->run.baseline && !o->run.update_baseline && access(o->run.baseline, F_OK) != 0) {
    cli_usage_error("cannot read the baseline %s: %s; --update-baseline writes a new one",
                    o->run.baseline, strerror(errno));
    return false;
  }
  if (!json_first(o->against))
    return true;
  cJSON *parts = inputs_load(o->against);
  bool ok = parts && read_against(o, parts);
  cJSON_Delete(parts);
  return ok;
}

bool inputs_load_baseline(const options *o, const catalogue *c, cJSON **baseline) {
  buf error = {0};
  *baseline = o->run.baseline ? run_load_baseline(&o->run, c, &error) : NULL;
  bool ok = !error.len;
  if (!ok)
    cli_usage_error("%s", buf_text(&error));
  buf_free(&error);
  return ok;
}

typedef void transcript_visitor(cJSON *owner, void *context);

static void each_transcript(const cJSON *results, transcript_visitor *visit, void *context) {
  json_each (run, json_get(results, "scenarios")) {
    if (json_get(run, "transcript"))
      visit(run, context);
  }
  json_each (row, json_get(results, "requirements")) {
    if (json_get(json_get(row, "example"), "transcript"))
      visit(json_get(row, "example"), context);
  }
}

static void add_prefix(cJSON *owner, void *prefix) {
  json_set_format(owner, "transcript", "%s%s", (const char *)prefix,
                  json_text(owner, "transcript"));
}

void inputs_prefix_transcripts(cJSON *results, const char *prefix) {
  each_transcript(results, add_prefix, (void *)prefix);
}

typedef struct {
  const char *source; /* the results.json beside which the transcripts lie */
  const char *folder;
  int place; /* of the results among several, or 0 */
  bool ok;
} gathering;

/* Results come from other machines, and must not have any file of this one copied into a report. */
static bool is_transcript(const char *name, const char *path) {
  struct stat about;
  return scope_pattern_matches("*transcripts/*.jsonl", name) && !strstr(name, "../") &&
         lstat(path, &about) == 0 && S_ISREG(about.st_mode);
}

static void copy_transcript(gathering *g, const char *from, const char *name) {
  char *to = text_format("%s/%s", g->folder, name);
  char *folder = text_format("%.*s", (int)(strrchr(to, '/') - to), to);
  uv_fs_t request = {0};
  int code = file_make_folders(folder) ? uv_fs_copyfile(NULL, &request, from, to, 0, NULL) : -errno;
  uv_fs_req_cleanup(&request);
  if (code && g->ok)
    cli_usage_error("cannot write %s: %s", to, uv_strerror(code));
  g->ok = g->ok && !code;
  free(folder);
  free(to);
}

static void gather(cJSON *owner, void *context) {
  gathering *g = context;
  const char *name = json_text(owner, "transcript");
  const char *slash = strrchr(g->source, '/');
  char *from = text_format("%.*s%s", slash ? (int)(slash + 1 - g->source) : 0, g->source, name);
  if (is_transcript(name, from)) {
    /* Two runs of one scenario give their transcripts one name. */
    if (g->place)
      json_set_format(
          owner, "transcript", "transcripts/%d/%s", g->place,
          name + (scope_pattern_matches("transcripts", name) ? strcspn(name, "/") + 1 : 0));
    copy_transcript(g, from, json_text(owner, "transcript"));
  } else {
    cJSON_DeleteItemFromObjectCaseSensitive(owner, "transcript");
  }
  free(from);
}

bool inputs_gather_transcripts(const cJSON *parts, const char *folder) {
  gathering g = {.folder = folder, .ok = true};
  json_each (part, parts) {
    g.source = json_text(part, "source");
    g.place += cJSON_GetArraySize(parts) > 1;
    each_transcript(part, gather, &g);
  }
  return g.ok;
}
