/* The keywords of both dialects, in the order in which they are applied. */
#include "harness/base/text.h"
#include "harness/json/schema/internal.h"

enum { NEW = SCHEMA_2020_12, OLD = SCHEMA_DRAFT_7, BOTH = NEW | OLD, ALL = 0xFF };

static const keyword KEYWORDS[] = {
    {"type", BOTH, FORM_TYPES, false, ALL, apply_type},
    {"const", BOTH, FORM_ANY, false, ALL, apply_const},
    {"enum", BOTH, FORM_LIST, false, ALL, apply_enum},
    {"$ref", BOTH, FORM_REFERENCE, false, ALL, apply_reference},
    {"$dynamicRef", NEW, FORM_REFERENCE, false, ALL, apply_reference},

    {"multipleOf", BOTH, FORM_POSITIVE, false, cJSON_Raw, apply_multiple_of},
    {"minimum", BOTH, FORM_NUMBER, false, cJSON_Raw, apply_bound},
    {"maximum", BOTH, FORM_NUMBER, false, cJSON_Raw, apply_bound},
    {"exclusiveMinimum", BOTH, FORM_NUMBER, false, cJSON_Raw, apply_bound},
    {"exclusiveMaximum", BOTH, FORM_NUMBER, false, cJSON_Raw, apply_bound},

    {"minLength", BOTH, FORM_COUNT, false, cJSON_String, apply_size},
    {"maxLength", BOTH, FORM_COUNT, false, cJSON_String, apply_size},
    {"pattern", BOTH, FORM_PATTERN, false, cJSON_String, apply_pattern},

    {"minItems", BOTH, FORM_COUNT, false, cJSON_Array, apply_size},
    {"maxItems", BOTH, FORM_COUNT, false, cJSON_Array, apply_size},
    {"uniqueItems", BOTH, FORM_FLAG, false, cJSON_Array, apply_unique_items},
    {"prefixItems", NEW, FORM_SCHEMAS, false, cJSON_Array, apply_prefix_items},
    {"items", NEW, FORM_SCHEMA, false, cJSON_Array, apply_items},
    {"items", OLD, FORM_SCHEMA_OR_SCHEMAS, false, cJSON_Array, apply_items},
    {"additionalItems", OLD, FORM_SCHEMA, false, cJSON_Array, apply_additional_items},
    {"contains", BOTH, FORM_SCHEMA, false, cJSON_Array, apply_contains},

    {"minProperties", BOTH, FORM_COUNT, false, cJSON_Object, apply_size},
    {"maxProperties", BOTH, FORM_COUNT, false, cJSON_Object, apply_size},
    {"required", BOTH, FORM_NAMES, false, cJSON_Object, apply_required},
    {"dependentRequired", NEW, FORM_NAMES, true, cJSON_Object, apply_dependents},
    {"dependentSchemas", NEW, FORM_SCHEMA, true, cJSON_Object, apply_dependents},
    {"dependencies", OLD, FORM_SCHEMA_OR_NAMES, true, cJSON_Object, apply_dependents},
    {"propertyNames", BOTH, FORM_SCHEMA, false, cJSON_Object, apply_property_names},
    {"properties", BOTH, FORM_SCHEMA, true, cJSON_Object, apply_properties},
    {"patternProperties", BOTH, FORM_SCHEMA, true, cJSON_Object, apply_pattern_properties},
    {"additionalProperties", BOTH, FORM_SCHEMA, false, cJSON_Object, apply_additional_properties},

    {"allOf", BOTH, FORM_SCHEMAS, false, ALL, apply_all_of},
    {"anyOf", BOTH, FORM_SCHEMAS, false, ALL, apply_any_of},
    {"oneOf", BOTH, FORM_SCHEMAS, false, ALL, apply_one_of},
    {"not", BOTH, FORM_SCHEMA, false, ALL, apply_not},
    {"if", BOTH, FORM_SCHEMA, false, ALL, apply_if},

    /* These depend on what all the others have evaluated. */
    {"unevaluatedItems", NEW, FORM_SCHEMA, false, cJSON_Array, apply_unevaluated},
    {"unevaluatedProperties", NEW, FORM_SCHEMA, false, cJSON_Object, apply_unevaluated},

    /* The rest assert nothing by themselves, but have a form. */
    {"then", BOTH, FORM_SCHEMA, false, 0, NULL},
    {"else", BOTH, FORM_SCHEMA, false, 0, NULL},
    {"minContains", NEW, FORM_COUNT, false, 0, NULL},
    {"maxContains", NEW, FORM_COUNT, false, 0, NULL},
    {"$schema", BOTH, FORM_TEXT, false, 0, NULL},
    {"$id", NEW, FORM_ID, false, 0, NULL},
    {"$id", OLD, FORM_TEXT, false, 0, NULL},
    {"$anchor", NEW, FORM_ANCHOR, false, 0, NULL},
    {"$dynamicAnchor", NEW, FORM_ANCHOR, false, 0, NULL},
    {"$vocabulary", NEW, FORM_FLAG, true, 0, NULL},
    {"$comment", BOTH, FORM_TEXT, false, 0, NULL},
    {"$defs", NEW, FORM_SCHEMA, true, 0, NULL},
    {"definitions", BOTH, FORM_SCHEMA, true, 0, NULL},
    {"dependencies", NEW, FORM_SCHEMA_OR_NAMES, true, 0, NULL},
    {"title", BOTH, FORM_TEXT, false, 0, NULL},
    {"description", BOTH, FORM_TEXT, false, 0, NULL},
    {"examples", BOTH, FORM_LIST, false, 0, NULL},
    {"deprecated", NEW, FORM_FLAG, false, 0, NULL},
    {"readOnly", BOTH, FORM_FLAG, false, 0, NULL},
    {"writeOnly", BOTH, FORM_FLAG, false, 0, NULL},
    {"format", BOTH, FORM_TEXT, false, 0, NULL},
    {"contentEncoding", BOTH, FORM_TEXT, false, 0, NULL},
    {"contentMediaType", BOTH, FORM_TEXT, false, 0, NULL},
    {"contentSchema", NEW, FORM_SCHEMA, false, 0, NULL},
};

const keyword *keyword_find(const char *name, schema_dialect dialect) {
  for (size_t i = 0; i < sizeof KEYWORDS / sizeof *KEYWORDS; i++) {
    if ((KEYWORDS[i].dialects & (int)dialect) && text_is(KEYWORDS[i].name, name))
      return &KEYWORDS[i];
  }
  return NULL;
}
