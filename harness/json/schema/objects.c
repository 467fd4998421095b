/* The keywords about an object's members. */
#include <stdlib.h>

#include "harness/json/schema/equality.h"
#include "harness/json/schema/internal.h"

static bool has_member(const visit *v, const char *name) {
  return budget_spend(&v->run->budget, 1) && equality_member(v->value, name, &v->run->budget);
}

static schema_answer demand_members(const visit *v, const cJSON *names) {
  json_each (name, names) {
    if (!has_member(v, name->valuestring)) {
      visit absent = {.run = v->run, .path = &(path){v->path, name->valuestring, 0}};
      return visit_fail(&absent, "present");
    }
  }
  return SCHEMA_VALID;
}

schema_answer apply_required(visit *v, const step *s) {
  return demand_members(v, s->value);
}

schema_answer apply_dependents(visit *v, const step *s) {
  schema_answer answer = SCHEMA_VALID;
  for (size_t i = 0; i < s->count && answer != SCHEMA_INVALID; i++) {
    const branch *b = &s->branches[i];
    if (has_member(v, b->source->string))
      answer =
          answer_and(answer, b->node ? visit_in_place(v, b->node) : demand_members(v, b->source));
  }
  return answer;
}

/* Judges one member on behalf of a keyword. */
typedef schema_answer member_rule(visit *v, const step *s, const cJSON *member, size_t position);

static schema_answer each_member(visit *v, const step *s, member_rule *rule) {
  schema_answer answer = SCHEMA_VALID;
  const cJSON *member = v->value->child;
  for (size_t i = 0; member && answer != SCHEMA_INVALID; i++, member = member->next) {
    if (!budget_read(&v->run->budget, member->string))
      break;
    answer = answer_and(answer, rule(v, s, member, i));
  }
  return answer;
}

static int compare_name(const void *name, const void *b) {
  return strcmp(name, ((const branch *)b)->source->string);
}

static const branch *find_property(const step *properties, const cJSON *member) {
  return properties ? bsearch(member->string, properties->branches, properties->count,
                              sizeof(branch), compare_name)
                    : NULL;
}

static schema_answer by_name(visit *v, const step *s, const cJSON *member, size_t position) {
  const branch *b = find_property(s, member);
  return b ? visit_child(v, b->node, member, position) : SCHEMA_VALID;
}

static schema_answer name_matches(const visit *v, const branch *b, const cJSON *member) {
  budget_spend(&v->run->budget, 1);
  schema_answer answer = pattern_search(b->pattern, member->string, &v->run->budget);
  return answer == SCHEMA_UNKNOWN ? visit_doubt(v, UNMATCHABLE, b->source->string) : answer;
}

static schema_answer by_pattern(visit *v, const step *s, const cJSON *member, size_t position) {
  schema_answer answer = SCHEMA_VALID;
  for (size_t i = 0; i < s->count && answer != SCHEMA_INVALID; i++) {
    schema_answer match = name_matches(v, &s->branches[i], member);
    if (match == SCHEMA_VALID)
      answer = answer_and(answer, visit_child(v, s->branches[i].node, member, position));
    else if (match == SCHEMA_UNKNOWN)
      answer = SCHEMA_UNKNOWN;
  }
  return answer;
}

static schema_answer if_additional(visit *v, const step *s, const cJSON *member, size_t position) {
  if (find_property(node_step(v->node, "properties"), member))
    return SCHEMA_VALID;
  const step *patterns = node_step(v->node, "patternProperties");
  for (size_t i = 0; patterns && i < patterns->count; i++) {
    schema_answer match = name_matches(v, &patterns->branches[i], member);
    if (match != SCHEMA_INVALID)
      return match;
  }
  return visit_child(v, s->target, member, position);
}

static schema_answer its_name(visit *v, const step *s, const cJSON *member, size_t position) {
  cJSON name = {.type = cJSON_String, .valuestring = member->string};
  path at = {v->path, member->string, position};
  v->run->quiet++;
  schema_answer answer = visit_other(v, s->target, &name, &at);
  v->run->quiet--;
  visit named = {.run = v->run, .value = member, .path = &at};
  return answer == SCHEMA_INVALID ? visit_fail(&named, "named as propertyNames demands") : answer;
}

schema_answer apply_properties(visit *v, const step *s) {
  return each_member(v, s, by_name);
}

schema_answer apply_pattern_properties(visit *v, const step *s) {
  return each_member(v, s, by_pattern);
}

schema_answer apply_additional_properties(visit *v, const step *s) {
  return each_member(v, s, if_additional);
}

schema_answer apply_property_names(visit *v, const step *s) {
  return each_member(v, s, its_name);
}
