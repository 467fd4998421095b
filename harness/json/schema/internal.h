/* What the files of the validator share. A schema is compiled to nodes, one for each subschema,
 * and a node has a step for each of its keywords. The schema owns them all. */
#ifndef MCPSPAR_SCHEMA_INTERNAL_H
#define MCPSPAR_SCHEMA_INTERNAL_H

#include "harness/json/schema/budget.h"
#include "harness/json/schema/pattern.h"
#include "harness/json/schema/schema.h"

#define UNMATCHABLE "the syntax or the cost is beyond the matcher in the pattern "

typedef struct node node;
typedef struct step step;
typedef struct visit visit;

/* What a keyword's value has to be. */
typedef enum {
  FORM_ANY,
  FORM_FLAG,
  FORM_TEXT,
  FORM_LIST,
  FORM_NUMBER,
  FORM_POSITIVE,
  FORM_COUNT,
  FORM_TYPES,
  FORM_NAMES,
  FORM_ID,
  FORM_ANCHOR,
  FORM_REFERENCE,
  FORM_PATTERN,
  FORM_SCHEMA, /* this and the rest hold subschemas */
  FORM_SCHEMAS,
  FORM_SCHEMA_OR_SCHEMAS,
  FORM_SCHEMA_OR_NAMES,
} form;

typedef struct {
  const char *name;
  int dialects;
  form form;
  bool is_map; /* an object, each member of which has the form */
  int types;   /* the cJSON types that it applies to */
  schema_answer (*apply)(visit *v, const step *s); /* NULL if it asserts nothing by itself */
} keyword;

/* A subschema under a keyword. */
typedef struct {
  const cJSON *source;
  node *node;       /* NULL where a map holds something else */
  pattern *pattern; /* its name, under patternProperties; NULL if that cannot be read */
} branch;

struct step {
  const keyword *keyword;
  const cJSON *value;
  branch *branches; /* under `properties`, sorted by name */
  size_t count;
  node *target; /* the one subschema, or where a reference leads; NULL if it leads nowhere known */
  const char *dynamic_anchor; /* of a $dynamicRef that the scope may redirect */
  pattern *pattern;
};

typedef struct anchor {
  const char *name;
  bool is_dynamic;
  node *node;
  struct anchor *next;
} anchor;

/* The root, or a subschema with an $id. */
typedef struct resource {
  char *uri;
  schema_dialect dialect;
  const cJSON *source;
  anchor *anchors;
  struct resource *next;
} resource;

/* The way to a value, innermost first. An item has no name. */
typedef struct path {
  const struct path *up;
  const char *name;
  size_t index;
} path;

struct node {
  const cJSON *source;
  resource *resource;
  step *steps; /* in the order of the keyword table */
  size_t count;
  const char *doubt; /* why it cannot be applied */
  bool tracks_evaluated;
};

struct schema {
  cJSON *source; /* `valueint`, which exact trees leave unused, is a subschema's number from 1 */
  node **nodes;
  size_t count;
  resource *resources;
  schema_answer soundness;
  schema_problem problem;
  schema_problem loose_reference;
  budget budget;
};

/* One validation. */
typedef struct {
  budget budget;
  int depth;
  int quiet;     /* above 0, a failure is only an answer, and is not put into words */
  size_t doubts; /* how often something could not be told */
  schema_problem *failure;
  schema_problem doubt; /* the first */
} validation;

/* One node being applied to one value. */
struct visit {
  validation *run;
  const visit *outer;
  const node *node;
  const cJSON *value;
  const path *path;
  size_t size;     /* of an object or an array */
  bool *evaluated; /* by position; NULL if no unevaluated* keyword will ask */
  size_t doubts_before;
};

/* keywords.c */
const keyword *keyword_find(const char *name, schema_dialect dialect);

/* forms.c: NULL if the value has the form, and otherwise what it should be. Subschemas are not
 * looked into. */
const char *form_lacking(form wanted, const cJSON *value, budget *b);

/* compile.c: the node for a subschema, made if need be. NULL if a bound is reached. */
node *compile_node(schema *s, cJSON *source, resource *around, const path *at);

/* references.c */
resource *references_enter(schema *s, node *n, resource *around, schema_dialect dialect);
void references_resolve(schema *s);
schema_answer apply_reference(visit *v, const step *s);

/* problem.c */
PRINTF_LIKE(4)
void problem_set(schema_problem *problem, const path *at, const cJSON *observed, const char *format,
                 ...);
PRINTF_LIKE(2) schema_answer visit_fail(const visit *v, const char *format, ...);
schema_answer visit_doubt(const visit *v, const char *why, const char *subject);

/* validate.c */
const step *node_step(const node *n, const char *name);
/* Applies a subschema to the visit's own value, and takes over what it evaluated if it holds. */
schema_answer visit_in_place(visit *v, const node *n);
/* The same, where a failure need not be the value's. */
schema_answer visit_try(visit *v, const node *n);
/* Applies a subschema to a member or an item, which then counts as evaluated. */
schema_answer visit_child(visit *v, const node *n, const cJSON *child, size_t position);
schema_answer visit_other(const visit *v, const node *n, const cJSON *value, const path *at);

static inline schema_answer answer_and(schema_answer a, schema_answer b) {
  return a < b ? a : b;
}

/* The keywords: assertions.c, logic.c, arrays.c and objects.c. */
typedef schema_answer keyword_function(visit *v, const step *s);
keyword_function apply_type, apply_const, apply_enum, apply_multiple_of, apply_bound, apply_size,
    apply_pattern;
keyword_function apply_all_of, apply_any_of, apply_one_of, apply_not, apply_if, apply_unevaluated;
keyword_function apply_prefix_items, apply_items, apply_additional_items, apply_contains,
    apply_unique_items;
keyword_function apply_required, apply_dependents, apply_properties, apply_pattern_properties,
    apply_additional_properties, apply_property_names;

#endif
