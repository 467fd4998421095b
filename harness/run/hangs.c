#include "harness/run/hangs.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

/* A use counts as hanging once an ordinary exchange has timed out in two runs. A timeout that the
 * scenario may have provoked takes six, and only of a method that has never been answered. */
enum { HANGING = 6, ORDINARY = HANGING / 2, MAYBE_PROVOKED = 1 };
/* After so many runs in a row, the whole subject counts as hanging. */
enum { HANGS_IN_A_ROW = 20 };

static void add_weight(hangs *h, const char *use, int weight) {
  json_set_integer(h->weights, use, json_integer(h->weights, use) + weight);
}

static void weigh(hangs *h, const cJSON *seen) {
  json_each (use, json_get(seen, "answered")) {
    cJSON_DeleteItemFromObjectCaseSensitive(h->weights, use->string);
    json_set_flag(h->answered, use->string, true);
  }
  json_each (method, json_get(seen, "timed_out")) {
    if (!json_flag(h->answered, method->string))
      add_weight(h, method->string, MAYBE_PROVOKED);
  }
  const char *use = json_text(seen, "hung");
  char *method = text_format("%.*s", (int)strcspn(use, " "), use);
  if (*use)
    add_weight(h, use, ORDINARY);
  if (!text_is(method, use))
    add_weight(h, method, ORDINARY);
  free(method);
}

hangs hangs_new(void) {
  return (hangs){.weights = cJSON_CreateObject(), .answered = cJSON_CreateObject()};
}

bool hangs_note(hangs *h, const cJSON *answer, cJSON *job) {
  const cJSON *seen = json_get(answer, "waits");
  weigh(h, seen);
  cJSON *hung = json_set(job, "hung", cJSON_CreateArray());
  json_each (use, h->weights) {
    if (json_integer(h->weights, use->string) >= HANGING)
      json_push_text(hung, use->string);
  }
  h->in_a_row = json_get(seen, "hung") ? h->in_a_row + 1 : 0;
  return h->in_a_row < HANGS_IN_A_ROW;
}

void hangs_free(hangs *h) {
  cJSON_Delete(h->weights);
  cJSON_Delete(h->answered);
}
