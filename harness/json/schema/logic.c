/* The keywords that combine subschemas. An answer is unknown only if what is unknown could change
 * it. */
#include "harness/json/schema/internal.h"

schema_answer apply_all_of(visit *v, const step *s) {
  schema_answer answer = SCHEMA_VALID;
  for (size_t i = 0; i < s->count && answer != SCHEMA_INVALID; i++)
    answer = answer_and(answer, visit_in_place(v, s->branches[i].node));
  return answer;
}

/* Twice the depth of the failure, and one more if something is there. */
static size_t progress_of(const schema_problem *problem) {
  size_t progress = problem->observed != NULL;
  for (const char *at = buf_text(&problem->pointer); *at; at++)
    progress += *at == '/' ? 2 : 0;
  return progress;
}

/* No alternative holds. If one got further than all the others, it is likely the one meant. */
static schema_answer fail_alternatives(visit *v, const step *s) {
  schema_problem *failure = v->run->failure;
  schema_problem likeliest = {0};
  size_t furthest = 0;
  bool is_tied = true;
  for (size_t i = 0; i < s->count && !v->run->quiet; i++) {
    visit_in_place(v, s->branches[i].node);
    size_t progress = progress_of(failure);
    is_tied = progress == furthest || (is_tied && progress < furthest);
    if (progress > furthest) {
      furthest = progress;
      schema_problem_free(&likeliest);
      likeliest = *failure;
      *failure = (schema_problem){0};
    }
  }
  if (!is_tied) {
    schema_problem_free(failure);
    *failure = likeliest;
    return SCHEMA_INVALID;
  }
  schema_problem_free(&likeliest);
  return visit_fail(v, "in one of the forms that %s allows", s->keyword->name);
}

schema_answer apply_any_of(visit *v, const step *s) {
  schema_answer best = SCHEMA_INVALID;
  /* Every alternative that holds adds to what is evaluated. */
  for (size_t i = 0; i < s->count && (best != SCHEMA_VALID || v->evaluated); i++) {
    schema_answer answer = visit_try(v, s->branches[i].node);
    best = answer > best ? answer : best;
  }
  return best == SCHEMA_INVALID ? fail_alternatives(v, s) : best;
}

schema_answer apply_one_of(visit *v, const step *s) {
  size_t tally[SCHEMA_VALID + 1] = {0};
  for (size_t i = 0; i < s->count && tally[SCHEMA_VALID] < 2; i++)
    tally[visit_try(v, s->branches[i].node)]++;
  if (tally[SCHEMA_INVALID] == s->count)
    return fail_alternatives(v, s);
  if (tally[SCHEMA_VALID] > 1)
    return visit_fail(v, "in just one of the forms that oneOf allows");
  return tally[SCHEMA_UNKNOWN] ? SCHEMA_UNKNOWN : SCHEMA_VALID;
}

schema_answer apply_not(visit *v, const step *s) {
  v->run->quiet++;
  schema_answer answer = visit_other(v, s->target, v->value, v->path);
  v->run->quiet--;
  if (answer == SCHEMA_VALID)
    return visit_fail(v, "other than what `not` describes");
  return answer == SCHEMA_INVALID ? SCHEMA_VALID : SCHEMA_UNKNOWN;
}

schema_answer apply_if(visit *v, const step *s) {
  schema_answer condition = visit_try(v, s->target);
  if (condition == SCHEMA_UNKNOWN)
    return condition;
  const step *chosen = node_step(v->node, condition == SCHEMA_VALID ? "then" : "else");
  return chosen ? visit_in_place(v, chosen->target) : SCHEMA_VALID;
}

schema_answer apply_unevaluated(visit *v, const step *s) {
  /* What could not be told might have evaluated more. */
  bool is_doubtful = v->run->doubts > v->doubts_before;
  schema_answer answer = SCHEMA_VALID;
  size_t position = 0;
  v->run->quiet += is_doubtful;
  for (const cJSON *child = v->value->child; child && answer != SCHEMA_INVALID;
       child = child->next, position++) {
    if (!v->evaluated[position])
      answer = answer_and(answer, visit_child(v, s->target, child, position));
  }
  v->run->quiet -= is_doubtful;
  return is_doubtful && answer == SCHEMA_INVALID ? SCHEMA_UNKNOWN : answer;
}
