#include "harness/run/hangs.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

/* After so many runs a use counts as hanging, and after so many in a row the whole subject. */
enum { HANGS_OF_A_USE = 2, HANGS_IN_A_ROW = 20 };

static void count(hangs *h, const char *use) {
  json_set_integer(h->counts, use, json_integer(h->counts, use) + 1);
}

bool hangs_note(hangs *h, const cJSON *answer, cJSON *job) {
  h->counts = h->counts ? h->counts : cJSON_CreateObject();
  json_each (use, json_get(answer, "recovered"))
    cJSON_DeleteItemFromObjectCaseSensitive(h->counts, use->valuestring);
  const char *use = json_text(answer, "hung");
  char *method = text_format("%.*s", (int)strcspn(use, " "), use);
  if (*use)
    count(h, use);
  if (!text_is(method, use))
    count(h, method);
  free(method);
  cJSON *hung = json_set(job, "hung", cJSON_CreateArray());
  json_each (counted, h->counts) {
    if (json_integer(h->counts, counted->string) >= HANGS_OF_A_USE)
      json_push_text(hung, counted->string);
  }
  h->in_a_row = *use ? h->in_a_row + 1 : 0;
  return h->in_a_row < HANGS_IN_A_ROW;
}

void hangs_free(hangs *h) {
  cJSON_Delete(h->counts);
}
