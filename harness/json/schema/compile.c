/* Makes a schema's nodes, and finds on the way whether it is valid. */
#include <stdlib.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/json/schema/internal.h"

/* Keeps the first of the gravest problems. */
static void note(schema *s, schema_answer answer, const path *at, const cJSON *observed,
                 const char *words) {
  if (answer < s->soundness && !s->budget.is_overspent) {
    s->soundness = answer;
    problem_set(&s->problem, at, observed, "%s", words);
  }
}

static bool has_form(schema *s, form wanted, const cJSON *value, const path *at) {
  const char *lacking = form_lacking(wanted, value, &s->budget);
  if (lacking)
    note(s, SCHEMA_INVALID, at, value, lacking);
  return !lacking;
}

/* 0 if it is none of ours. Both schemes, and an empty fragment, are in common use. */
static schema_dialect dialect_named(const char *uri) {
  static const char *const NAMES[] = {[SCHEMA_2020_12] = "://json-schema.org/draft/2020-12/schema",
                                      [SCHEMA_DRAFT_7] = "://json-schema.org/draft-07/schema"};
  if (strncmp(uri, "http", 4) != 0)
    return 0;
  uri += uri[4] == 's' ? 5 : 4;
  for (schema_dialect dialect = SCHEMA_2020_12; dialect <= SCHEMA_DRAFT_7; dialect++) {
    size_t len = strlen(NAMES[dialect]);
    if (strncmp(uri, NAMES[dialect], len) == 0 && (!uri[len] || text_is(uri + len, "#")))
      return dialect;
  }
  return 0;
}

static bool holds_subschema(form f, const cJSON *value) {
  return f >= FORM_SCHEMA && !(f == FORM_SCHEMA_OR_NAMES && cJSON_IsArray(value));
}

static int compare_branches(const void *a, const void *b) {
  return strcmp(((const branch *)a)->source->string, ((const branch *)b)->source->string);
}

static void compile_branches(schema *s, step *st, resource *around, const path *at) {
  const keyword *k = st->keyword;
  form each = k->is_map ? k->form : FORM_SCHEMA;
  st->branches = mem_alloc(((size_t)cJSON_GetArraySize(st->value) + 1) * sizeof(branch));
  json_each (item, st->value) {
    path here = {at, k->is_map ? item->string : NULL, st->count};
    branch *b = &st->branches[st->count++];
    b->source = item;
    if (has_form(s, each, item, &here) && holds_subschema(each, item))
      b->node = compile_node(s, item, around, &here);
    if (k->apply == apply_pattern_properties)
      b->pattern = pattern_compile(item->string, &s->budget);
  }
  if (k->apply == apply_properties)
    qsort(st->branches, st->count, sizeof(branch), compare_branches);
}

static void compile_step(schema *s, node *n, const keyword *k, cJSON *value, const path *up) {
  path at = {up, k->name, 0};
  if (k->is_map && !cJSON_IsObject(value)) {
    note(s, SCHEMA_INVALID, &at, value, "an object");
    return;
  }
  if (!k->is_map && !has_form(s, k->form, value, &at))
    return;
  step st = {.keyword = k, .value = value};
  if (k->is_map || (holds_subschema(k->form, value) && cJSON_IsArray(value)))
    compile_branches(s, &st, n->resource, &at);
  else if (holds_subschema(k->form, value))
    st.target = compile_node(s, value, n->resource, &at);
  else if (k->form == FORM_PATTERN)
    st.pattern = pattern_compile(value->valuestring, &s->budget);
  n->tracks_evaluated = n->tracks_evaluated || k->apply == apply_unevaluated;
  n->steps = mem_resize(n->steps, (n->count + 1) * sizeof st);
  size_t position = n->count++;
  for (; position && n->steps[position - 1].keyword > k; position--)
    n->steps[position] = n->steps[position - 1];
  n->steps[position] = st;
}

node *compile_node(schema *s, cJSON *source, resource *around, const path *at) {
  if (source->valueint)
    return s->nodes[source->valueint - 1];
  if (!budget_spend(&s->budget, s->count < SCHEMA_MAX_SUBSCHEMAS ? 1 : SIZE_MAX))
    return NULL;
  node *n = mem_alloc(sizeof *n);
  n->source = source;
  n->resource = around;
  if ((s->count & (s->count + 1)) == 0)
    s->nodes = mem_resize(s->nodes, 2 * (s->count + 1) * sizeof(node *));
  s->nodes[s->count++] = n;
  source->valueint = (int)s->count;

  const cJSON *named = json_get(source, "$schema");
  bool names_dialect = cJSON_IsString(named) && (s->count == 1 || json_get(source, "$id"));
  schema_dialect dialect = names_dialect ? dialect_named(named->valuestring) : around->dialect;
  if (!dialect) {
    note(s, SCHEMA_UNKNOWN, &(path){at, "$schema", 0}, named,
         "the dialect is neither 2020-12 nor draft 7");
    return n;
  }
  n->resource = references_enter(s, n, around, dialect);
  json_each (member, source) {
    const keyword *k = budget_spend(&s->budget, 4) ? keyword_find(member->string, dialect) : NULL;
    if (k)
      compile_step(s, n, k, member, at);
  }
  return n;
}

schema *schema_compile(const cJSON *source, schema_dialect dialect) {
  schema *s = mem_alloc(sizeof *s);
  s->source = cJSON_Duplicate(source, true);
  s->soundness = SCHEMA_VALID;
  s->budget.left = SCHEMA_MAX_STEPS;
  s->resources = mem_alloc(sizeof(resource));
  *s->resources = (resource){.uri = mem_strdup(""), .dialect = dialect, .source = s->source};
  if (has_form(s, FORM_SCHEMA, s->source, NULL))
    compile_node(s, s->source, s->resources, NULL);
  if (s->soundness == SCHEMA_VALID)
    references_resolve(s);
  if (s->budget.is_overspent && s->soundness == SCHEMA_VALID) {
    s->soundness = SCHEMA_UNKNOWN;
    problem_set(&s->problem, NULL, NULL, "the schema is too large");
  }
  return s;
}

schema_answer schema_soundness(const schema *s, const schema_problem **problem) {
  *problem = &s->problem;
  return s->soundness;
}

const schema_problem *schema_loose_reference(const schema *s) {
  return s->loose_reference.observed && s->soundness == SCHEMA_VALID ? &s->loose_reference : NULL;
}

static void free_node(node *n) {
  for (size_t i = 0; i < n->count; i++) {
    step *st = &n->steps[i];
    for (size_t j = 0; j < st->count; j++)
      pattern_free(st->branches[j].pattern);
    free(st->branches);
    pattern_free(st->pattern);
  }
  free(n->steps);
  free(n);
}

void schema_free(schema *s) {
  if (!s)
    return;
  for (size_t i = 0; i < s->count; i++)
    free_node(s->nodes[i]);
  for (resource *r = s->resources, *next = NULL; r; r = next) {
    for (anchor *a = r->anchors, *after = NULL; a; a = after) {
      after = a->next;
      free(a);
    }
    next = r->next;
    free(r->uri);
    free(r);
  }
  schema_problem_free(&s->problem);
  schema_problem_free(&s->loose_reference);
  cJSON_Delete(s->source);
  free(s->nodes);
  free(s);
}
