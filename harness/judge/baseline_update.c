/* Writing a baseline from the results. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/judge/baseline.h"
#include "harness/judge/results.h"
#include "harness/judge/yaml_comments.h"

static bool is_covered(const cJSON *baseline, const cJSON *run, const cJSON *finding) {
  json_each (entry, baseline) {
    if (baseline_covers(entry, run, finding))
      return true;
  }
  return false;
}

static cJSON *find_added(const cJSON *added, const cJSON *run, const cJSON *finding) {
  json_each (entry, added) {
    if (json_text_is(entry, "id", json_text(finding, "id")) &&
        (!json_get(entry, "role") || json_text_is(entry, "role", json_text(run, "role"))))
      return entry;
  }
  return NULL;
}

/* An entry is narrowed to the role and the transport that failed. It then neither excuses the
 * others nor looks stale to a run that judges only them. */
static void add_failure(cJSON *added, const catalogue *c, const cJSON *run, const cJSON *finding) {
  cJSON *entry = find_added(added, run, finding);
  if (!entry) {
    const cJSON *requirement = catalogue_find(c, json_text(finding, "id"));
    entry = json_push(added, cJSON_CreateObject());
    json_copy(entry, finding, "id");
    json_copy(entry, run, "flaky");
    if (cJSON_GetArraySize(json_get(requirement, "roles")) > 1)
      json_copy(entry, run, "role");
    if (cJSON_GetArraySize(json_get(requirement, "transports")) > 1)
      json_copy(entry, run, "transport");
  }
  if (!json_text_is(entry, "transport", json_text(run, "transport")))
    cJSON_DeleteItemFromObjectCaseSensitive(entry, "transport");
  if (!json_flag(run, "flaky"))
    cJSON_DeleteItemFromObjectCaseSensitive(entry, "flaky");
}

static cJSON *new_entries(const cJSON *baseline, const catalogue *c, const cJSON *results) {
  cJSON *added = cJSON_CreateArray();
  json_each (run, json_get(results, "scenarios")) {
    json_each (finding, json_get(run, "findings")) {
      if (verdict_is_broken(verdict_of(finding)) && !is_covered(baseline, run, finding))
        add_failure(added, c, run, finding);
    }
  }
  return added;
}

static int add_text(yaml_document_t *document, const char *text) {
  bool reads_as_null = !*text || text_is(text, "null") || text_is(text, "~");
  /* In any other style a line break would spread the text over several lines. */
  bool needs_quotes = reads_as_null || strchr(text, '\n');
  return yaml_document_add_scalar(document, NULL, (yaml_char_t *)text, -1,
                                  needs_quotes ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                               : YAML_ANY_SCALAR_STYLE);
}

static int collect(void *out, unsigned char *bytes, size_t len) {
  buf_add(out, bytes, len);
  return 1;
}

/* Each entry is emitted as a list of one, so that comments can go between them. */
static bool add_entry(buf *out, const cJSON *entry) {
  static const char *const keys[] = {"id",        "role",   "scenario", "revision",
                                     "transport", "reason", "expires"};
  yaml_document_t document;
  yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
  int list = yaml_document_add_sequence(&document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
  int mapping = yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE);
  yaml_document_append_sequence_item(&document, list, mapping);
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    if (json_get(entry, keys[i]))
      yaml_document_append_mapping_pair(&document, mapping, add_text(&document, keys[i]),
                                        add_text(&document, json_text(entry, keys[i])));
  }
  yaml_emitter_t emitter;
  yaml_emitter_initialize(&emitter);
  yaml_emitter_set_output(&emitter, collect, out);
  yaml_emitter_set_unicode(&emitter, 1);
  yaml_emitter_set_width(&emitter, -1);
  bool ok = yaml_emitter_dump(&emitter, &document) && yaml_emitter_flush(&emitter);
  yaml_emitter_delete(&emitter);
  return ok;
}

/* The entry that a comment is about, or NULL if it is about the file. */
static const cJSON *owner_of(const cJSON *comment, const cJSON *baseline) {
  int64_t line = json_integer(comment, "line");
  json_each (entry, baseline) {
    if (json_integer(entry, "line") <= line && line <= json_integer(entry, "last_line"))
      return entry;
  }
  return NULL;
}

typedef struct {
  const cJSON *baseline; /* as it was */
  cJSON *comments;
  buf text;
} draft;

static void add_comments(draft *d, const cJSON *entry) {
  json_each (comment, d->comments) {
    const cJSON *owner = owner_of(comment, d->baseline);
    if (entry ? owner && cJSON_Compare(owner, entry, true) : !owner)
      buf_printf(&d->text, "%s\n", json_text(comment, "text"));
  }
}

static bool add_section(draft *d, const cJSON *entries, bool flaky) {
  bool ok = true;
  bool any = false;
  json_each (entry, entries) {
    if (json_flag(entry, "flaky") != flaky)
      continue;
    buf_puts(&d->text, any ? "" : flaky ? "flaky:\n" : "expected:\n");
    any = true;
    add_comments(d, entry);
    ok = add_entry(&d->text, entry) && ok;
  }
  buf_puts(&d->text, any || flaky ? "" : "expected: []\n");
  return ok;
}

static bool write_file(const char *path, const cJSON *baseline, const cJSON *entries,
                       cJSON *results) {
  draft d = {.baseline = baseline, .comments = yaml_comments_load(path)};
  add_comments(&d, NULL);
  /* The file may be a link to one that several projects share. */
  char *target = realpath(path, NULL);
  errno = EILSEQ; /* the one thing that the emitter can object to */
  bool ok = add_section(&d, entries, false) && add_section(&d, entries, true) &&
            file_replace(target ? target : path, d.text.data, d.text.len);
  if (!ok)
    results_add_obstacle(results, "baseline", "cannot write %s: %s", path, strerror(errno));
  free(target);
  cJSON_Delete(d.comments);
  buf_free(&d.text);
  return ok;
}

bool baseline_update(const char *path, const cJSON *baseline, const catalogue *c, cJSON *results) {
  cJSON *entries = cJSON_CreateArray();
  bool *stale = baseline_find_stale(baseline, results);
  size_t place = 0;
  json_each (entry, baseline) {
    if (!stale[place++])
      json_push(entries, cJSON_Duplicate(entry, true));
  }
  free(stale);
  int kept = cJSON_GetArraySize(entries);
  int removed = cJSON_GetArraySize(baseline) - kept;
  cJSON *added = new_entries(baseline, c, results);
  int count = cJSON_GetArraySize(added);
  while (json_first(added))
    json_push(entries, cJSON_DetachItemFromArray(added, 0));

  bool is_current = kept && !removed && !count;
  bool ok = is_current || write_file(path, baseline, entries, results);
  char *message = text_format("the baseline %s is up to date: %d added, %d taken out, %d kept",
                              path, count, removed, kept);
  if (ok)
    json_set_text(results_add_notice(results, message, ""), "kind", "baseline");
  free(message);
  cJSON_Delete(added);
  cJSON_Delete(entries);
  return ok;
}
