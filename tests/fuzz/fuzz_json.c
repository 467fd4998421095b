#include "harness/json/json.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  json_setup();
  json_error error = {0};
  cJSON *value = json_parse((const char *)data, size, &error);
  if (!value) {
    fuzz_demand(error.reason && error.offset <= size, "a refusal has a reason and a place");
    return 0;
  }
  buf first = {0};
  buf second = {0};
  json_print(&first, value);
  cJSON *again = json_parse(first.data, first.len, NULL);
  fuzz_demand(again != NULL, "what is printed is JSON");
  json_print(&second, again);
  fuzz_demand_same(&first, &second, "printing and parsing lose nothing");
  cJSON_Delete(value);
  cJSON_Delete(again);
  return 0;
}
