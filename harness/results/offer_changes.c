#include "harness/results/offer_changes.h"

#include "harness/script/script.h"

enum { LONGEST_EXAMPLE = 4096 };

typedef struct {
  const char *job;
  offers before, after;
} comparison_job;

// clang-format off
static const record_type job_type = RECORD_TYPE(comparison_job,
    {FIELD(comparison_job, job)},
    {FIELD_OF(comparison_job, before, FIELD_RECORDS), .type = &offer_type},
    {FIELD_OF(comparison_job, after, FIELD_RECORDS), .type = &offer_type});

static const record_type change_type = RECORD_TYPE(offer_change,
    {FIELD(offer_change, class)}, {FIELD(offer_change, kind)}, {FIELD(offer_change, name)},
    {FIELD(offer_change, pointer)}, {FIELD(offer_change, message)}, {FIELD(offer_change, example)},
    {FIELD_AS(offer_change, before, "old")}, {FIELD_AS(offer_change, after, "new")},
    {FIELD(offer_change, revisions)});

const record_type offer_changes_type = RECORD_TYPE(offer_changes,
    {FIELD(offer_changes, error)},
    {FIELD_OF(offer_changes, changes, FIELD_RECORDS), .type = &change_type});
// clang-format on

offer_changes offer_changes_between(arena *a, offers before, offers after) {
  offer_changes found = {0};
  if (!before.count || !after.count) {
    found.error = arena_format(a,
                               "the %s results have no record of what the server offers; make them "
                               "again with \"mcpspar server\" or \"mcpspar run\" of this release",
                               before.count  ? "new"
                               : after.count ? "old"
                                             : "old and the new");
    return found;
  }
  cJSON *job = record_write(&job_type, &(comparison_job){"compare", before, after});
  cJSON *answer = script_call(NULL, SCRIPT_MAIN, job);
  record_read(a, &offer_changes_type, answer, &found);
  cJSON_Delete(answer);
  cJSON_Delete(job);
  return found;
}

const char *offer_change_words(arena *a, const offer_change *c) {
  buf words = {0};
  buf_puts(&words, c->kind);
  if (c->name)
    buf_printf(&words, " %s", c->name);
  if (c->pointer)
    buf_printf(&words, " at %s", c->pointer);
  buf_printf(&words, ": %s%s", c->message, c->revisions.count ? " (only in " : "");
  texts_join(&words, c->revisions, ", ", ", ");
  buf_puts(&words, c->revisions.count ? ")" : "");
  return arena_take(a, &words);
}

const char *offer_change_example(arena *a, const offer_change *c) {
  if (!c->example)
    return NULL;
  buf json = {0};
  json_print(&json, c->example);
  size_t len = json.len;
  const char *whole = arena_take(a, &json);
  return len <= LONGEST_EXAMPLE
             ? whole
             : arena_format(a, "of %zu bytes, in \"mcpspar diff --format json\"", len);
}
