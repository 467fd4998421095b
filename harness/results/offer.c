#include "harness/results/offer.h"

#include "harness/base/lookup.h"

const record_type offer_type =
    RECORD_TYPE(offer, {FIELD(offer, transport)}, {FIELD(offer, revisions)},
                {FIELD(offer, capabilities)}, {FIELD(offer, instructions)}, {FIELD(offer, tools)},
                {FIELD(offer, prompts)}, {FIELD(offer, resources)},
                {FIELD_AS(offer, templates, "resourceTemplates")}, {FIELD(offer, incomplete)});

static bool is_new(arena *scratch, lookup *seen, const offer *o) {
  buf text = {0};
  cJSON *json = record_write(&offer_type, o);
  json_print(&text, json);
  cJSON_Delete(json);
  return lookup_add(seen, TEXTS(arena_take(scratch, &text)), o);
}

void offers_merge(arena *a, offers *list, offers more) {
  arena scratch = {0};
  lookup *seen = lookup_new(&scratch, list->count + more.count);
  list_each (held, *list)
    is_new(&scratch, seen, held);
  list_each (added, more) {
    if (is_new(&scratch, seen, added))
      list_add(a, *list, added);
  }
  arena_free(&scratch);
}
