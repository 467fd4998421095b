/* Runs one file of Lua tests on the engine, from the project's root: runner tests.lua.test_url */
#include <stdio.h>
#include <stdlib.h>

#include "harness/script/script.h"

int main(int argc, char **argv) {
  if (argc != 2)
    return EXIT_FAILURE;
  json_setup();
  event_loop *loop = loop_new();
  cJSON *module = cJSON_CreateString(argv[1]);
  cJSON *outcome = script_call(loop, "tests.lua.run_file", module);
  bool passed = json_flag(outcome, "passed");
  fprintf(stderr, "%s\n", json_text(outcome, "error"));
  cJSON_Delete(outcome);
  cJSON_Delete(module);
  loop_free(loop);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
