/* The input is [schema, value]. */
#include "harness/json/schema/schema.h"
#include "tests/fuzz/fuzz.h"

static schema_answer validate(const schema *s, const cJSON *value) {
  schema_problem problem = {0};
  schema_answer answer = schema_validate(s, value, &problem);
  fuzz_demand(answer == SCHEMA_VALID || problem.words.len, "an objection has words");
  schema_problem_free(&problem);
  return answer;
}

static void try_dialect(const cJSON *source, const cJSON *value, schema_dialect dialect) {
  schema *s = schema_compile(source, dialect);
  const schema_problem *problem = NULL;
  schema_answer soundness = schema_soundness(s, &problem);
  fuzz_demand(soundness == SCHEMA_VALID || problem->words.len, "an unsound schema has a reason");
  schema_answer answer = validate(s, value);
  fuzz_demand(soundness == SCHEMA_VALID || answer == SCHEMA_UNKNOWN, "it then decides nothing");
  schema_free(s);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  json_setup();
  cJSON *pair = json_parse((const char *)data, size, NULL);
  const cJSON *source = cJSON_IsArray(pair) ? pair->child : NULL;
  if (source && source->next) {
    try_dialect(source, source->next, SCHEMA_2020_12);
    try_dialect(source, source->next, SCHEMA_DRAFT_7);
  }
  cJSON_Delete(pair);
  return 0;
}
