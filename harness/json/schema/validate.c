/* Applying a node to a value, within the bounds. */
#include <stdlib.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/json/schema/internal.h"

const step *node_step(const node *n, const char *name) {
  for (size_t i = 0; i < n->count; i++) {
    if (text_is(n->steps[i].keyword->name, name))
      return &n->steps[i];
  }
  return NULL;
}

static schema_answer apply_steps(visit *v) {
  const node *n = v->node;
  /* In draft 7 a reference stands for the whole of its schema. */
  const step *only = n->resource->dialect == SCHEMA_DRAFT_7 ? node_step(n, "$ref") : NULL;
  if (only)
    return apply_reference(v, only);
  schema_answer answer = SCHEMA_VALID;
  for (size_t i = 0; i < n->count && answer != SCHEMA_INVALID; i++) {
    const step *s = &n->steps[i];
    if (s->keyword->types & v->value->type)
      answer = answer_and(answer, s->keyword->apply(v, s));
  }
  return answer;
}

/* `evaluated` gets what the node evaluated, if it holds. */
static schema_answer apply_node(visit *v, bool *evaluated) {
  validation *run = v->run;
  const node *n = v->node;
  if (n->source->type == cJSON_False)
    return visit_fail(v, "absent");
  if (n->doubt || run->depth == SCHEMA_MAX_DEPTH)
    return visit_doubt(v, n->doubt ? n->doubt : "subschemas are nested too deeply", "");
  for (const cJSON *child = n->count ? v->value->child : NULL; child; child = child->next)
    v->size++;
  v->doubts_before = run->doubts;
  if (!budget_spend(&run->budget, 1 + n->count + v->size))
    return SCHEMA_INVALID;
  v->evaluated = v->size && (evaluated || n->tracks_evaluated) ? mem_alloc(v->size) : NULL;
  run->depth++;
  schema_answer answer = apply_steps(v);
  run->depth--;
  for (size_t i = 0; evaluated && answer == SCHEMA_VALID && i < v->size; i++)
    evaluated[i] = evaluated[i] || v->evaluated[i];
  free(v->evaluated);
  return answer;
}

schema_answer visit_in_place(visit *v, const node *n) {
  visit inner = {.run = v->run, .outer = v, .node = n, .value = v->value, .path = v->path};
  return apply_node(&inner, v->evaluated);
}

schema_answer visit_try(visit *v, const node *n) {
  v->run->quiet++;
  schema_answer answer = visit_in_place(v, n);
  v->run->quiet--;
  return answer;
}

schema_answer visit_other(const visit *v, const node *n, const cJSON *value, const path *at) {
  visit inner = {.run = v->run, .outer = v, .node = n, .value = value, .path = at};
  return apply_node(&inner, NULL);
}

schema_answer visit_child(visit *v, const node *n, const cJSON *child, size_t position) {
  if (v->evaluated)
    v->evaluated[position] = true;
  return visit_other(v, n, child, &(path){v->path, child->string, position});
}

schema_answer schema_validate(const schema *s, const cJSON *value, schema_problem *problem) {
  if (s->soundness != SCHEMA_VALID) {
    problem_set(problem, NULL, NULL, "%s",
                s->soundness == SCHEMA_INVALID ? "the schema is not valid"
                                               : buf_text(&s->problem.words));
    return SCHEMA_UNKNOWN;
  }
  validation run = {.budget = {.left = SCHEMA_MAX_STEPS}, .failure = problem};
  schema_answer answer =
      apply_node(&(visit){.run = &run, .node = s->nodes[0], .value = value}, NULL);
  if (run.budget.is_overspent) {
    answer = SCHEMA_UNKNOWN;
    problem_set(&run.doubt, NULL, NULL, "it takes too much work");
  }
  if (answer == SCHEMA_UNKNOWN) {
    schema_problem_free(problem);
    *problem = run.doubt;
  } else {
    schema_problem_free(&run.doubt);
  }
  return answer;
}
