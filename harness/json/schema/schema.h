/* A JSON Schema validator for 2020-12 and draft 7, on the trees of json.h.
 *
 * Schemas and values may be hostile, so work and depth are bounded, and nothing is ever fetched.
 * Whatever that leaves open is SCHEMA_UNKNOWN, which is neither valid nor invalid. `format` is an
 * annotation, as both dialects have it by default. */
#ifndef MCPSPAR_SCHEMA_H
#define MCPSPAR_SCHEMA_H

#include "harness/json/json.h"

enum {
  SCHEMA_MAX_SUBSCHEMAS = 50000,
  SCHEMA_MAX_DEPTH = 500,     /* subschemas being applied at once */
  SCHEMA_MAX_STEPS = 10000000 /* for one compilation, or one validation */
};

/* In this order, "and" is the least of two answers and "or" is the greatest. */
typedef enum { SCHEMA_INVALID, SCHEMA_UNKNOWN, SCHEMA_VALID } schema_answer;
typedef enum { SCHEMA_2020_12 = 1, SCHEMA_DRAFT_7 = 2 } schema_dialect;

/* Why an answer is not SCHEMA_VALID. `{0}` is ready; its owner ends it with schema_problem_free. */
typedef struct {
  buf pointer;           /* a JSON pointer, carried */
  buf words;             /* what should be there, as in "a string"; or why it is not known */
  const cJSON *observed; /* what is there, lent; NULL if it is absent */
} schema_problem;

typedef struct schema schema;

/* Copies `source`. `dialect` holds where it has no $schema. Never NULL. */
schema *schema_compile(const cJSON *source, schema_dialect dialect);
void schema_free(schema *s);

/* Whether the schema is itself valid in its dialect. The problem is lent, and points into it. */
schema_answer schema_soundness(const schema *s, const schema_problem **problem);

/* The first reference into the schema itself that leads to no schema, or NULL. Both dialects leave
 * such a schema valid, but it cannot be applied there. */
const schema_problem *schema_loose_reference(const schema *s);

/* SCHEMA_UNKNOWN for every value, unless the schema is sound. */
schema_answer schema_validate(const schema *s, const cJSON *value, schema_problem *problem);
void schema_problem_free(schema_problem *problem);

#endif
