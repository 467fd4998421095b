#include "harness/results/migration.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static const record_type step_type =
    RECORD_TYPE(migration_step, {FIELD(migration_step, place)}, {FIELD(migration_step, topic)},
                {FIELD(migration_step, title)}, {FIELD(migration_step, seen)},
                {FIELD(migration_step, change)}, {FIELD(migration_step, link)});

const record_type migration_type =
    RECORD_TYPE(migration, {FIELD(migration, revision)},
                {FIELD_OF(migration, steps, FIELD_RECORDS), .type = &step_type});

static int compare_texts(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static int compare_steps(const void *left, const void *right) {
  int64_t a = (*(migration_step *const *)left)->place;
  int64_t b = (*(migration_step *const *)right)->place;
  return (a > b) - (a < b);
}

static migration_step *step_like(arena *a, migration *whole, const migration_step *like) {
  list_each (step, whole->steps) {
    if (text_is(step->topic, like->topic))
      return step;
  }
  migration_step *added = list_add(a, whole->steps, ARENA_COPY(a, like));
  added->seen = (texts){0};
  qsort(whole->steps.items, whole->steps.count, sizeof(void *), compare_steps);
  return added;
}

void migration_merge(arena *a, migration *whole, const migration *part) {
  whole->revision = whole->revision ? whole->revision : part->revision;
  list_each (added, part->steps) {
    texts *seen = &step_like(a, whole, added)->seen;
    texts_merge(a, seen, added->seen);
    if (seen->count)
      qsort(seen->items, seen->count, sizeof(void *), compare_texts);
  }
}
