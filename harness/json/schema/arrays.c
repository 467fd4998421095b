/* The keywords about an array's items. */
#include <stdlib.h>

#include "harness/json/schema/equality.h"
#include "harness/json/schema/internal.h"

schema_answer apply_prefix_items(visit *v, const step *s) {
  schema_answer answer = SCHEMA_VALID;
  const cJSON *item = v->value->child;
  for (size_t i = 0; item && i < s->count && answer != SCHEMA_INVALID; i++, item = item->next)
    answer = answer_and(answer, visit_child(v, s->branches[i].node, item, i));
  return answer;
}

static schema_answer apply_after(visit *v, const node *n, const step *prefix) {
  schema_answer answer = SCHEMA_VALID;
  const cJSON *item = v->value->child;
  for (size_t i = 0; item && answer != SCHEMA_INVALID; i++, item = item->next) {
    if (!prefix || i >= prefix->count)
      answer = answer_and(answer, visit_child(v, n, item, i));
  }
  return answer;
}

schema_answer apply_items(visit *v, const step *s) {
  return s->target ? apply_after(v, s->target, node_step(v->node, "prefixItems"))
                   : apply_prefix_items(v, s);
}

schema_answer apply_additional_items(visit *v, const step *s) {
  const step *items = node_step(v->node, "items");
  return items && !items->target ? apply_after(v, s->target, items) : SCHEMA_VALID;
}

/* A double is exact for every count that an array could reach. */
static double count_of(const visit *v, const char *name, double otherwise) {
  const step *s = node_step(v->node, name);
  return s && budget_read(&v->run->budget, s->value->valuestring)
             ? strtod(s->value->valuestring, NULL)
             : otherwise;
}

schema_answer apply_contains(visit *v, const step *s) {
  double least = count_of(v, "minContains", 1);
  double most = count_of(v, "maxContains", (double)v->size);
  double tally[SCHEMA_VALID + 1] = {0};
  size_t position = 0;
  v->run->quiet++;
  json_each (item, v->value) {
    schema_answer answer = visit_other(v, s->target, item, &(path){v->path, NULL, position});
    tally[answer]++;
    if (answer == SCHEMA_VALID && v->evaluated)
      v->evaluated[position] = true;
    position++;
  }
  v->run->quiet--;
  double surely = tally[SCHEMA_VALID];
  double perhaps = surely + tally[SCHEMA_UNKNOWN];
  if (perhaps < least || surely > most)
    return visit_fail(v, "an array with at %s %.0f of what `contains` describes",
                      perhaps < least ? "least" : "most", perhaps < least ? least : most);
  return surely >= least && perhaps <= most ? SCHEMA_VALID : SCHEMA_UNKNOWN;
}

schema_answer apply_unique_items(visit *v, const step *s) {
  return cJSON_IsTrue(s->value) && equality_has_repeats(v->value, &v->run->budget)
             ? visit_fail(v, "an array without repeats")
             : SCHEMA_VALID;
}
