/* Reads a recording of any kind and judges it, as the check command does. */
#include <lua.h>
#include <unistd.h>

#include "harness/run/job.h"
#include "harness/script/script.h"
#include "tests/fuzz/mutate_json.h"

static script *state;
static cJSON *request;
static int recording;

/* The readers and the rules are Lua, in which libFuzzer sees no progress by itself. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t steps[1 << 16];

/* Asking for a line's file is slow, and three lines in a row tell the place well enough. */
__attribute__((no_sanitize("address", "undefined"))) static void note_step(lua_State *L,
                                                                           lua_Debug *frame) {
  static uint16_t path;
  (void)L;
  path = (uint16_t)(path << 6 ^ frame->currentline * 40503);
  steps[path] = 1;
}

/* The linker puts this in lua_newstate's place. */
// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,*-identifier-naming)
lua_State *__real_lua_newstate(lua_Alloc allocate, void *context);
lua_State *__wrap_lua_newstate(lua_Alloc allocate, void *context);

lua_State *__wrap_lua_newstate(lua_Alloc allocate, void *context) {
  lua_State *L = __real_lua_newstate(allocate, context);
  lua_sethook(L, note_step, LUA_MASKLINE, 0);
  return L;
}
// NOLINTEND(*-reserved-identifier,cert-dcl*,*-identifier-naming)

static bool has_text(const uint8_t *data, size_t size, const char *text) {
  for (size_t at = 0; at + strlen(text) <= size; at++) {
    if (memcmp(data + at, text, strlen(text)) == 0)
      return true;
  }
  return false;
}

/* Lua's own words show a value that the code did not foresee, unless they are quoted from the
 * input. */
static void demand_foreseen(const char *message, const uint8_t *data, size_t size) {
  static const char *const symptoms[] = {"attempt to ", "bad argument #", ".lua:"};
  for (size_t i = 0; i < sizeof symptoms / sizeof *symptoms; i++)
    fuzz_demand(!strstr(message, symptoms[i]) || has_text(data, size, symptoms[i]), message);
}

static void prepare(void) {
  json_setup();
  state = script_new(NULL);
  recording = fileno(tmpfile());
  arena a = {0};
  job check = job_new(&a, &(run_options){.program = ""}, "check");
  list_add(&a, check.recordings, arena_format(&a, "/dev/fd/%d", recording));
  request = job_write(&check);
  arena_free(&a);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!state)
    prepare();
  fuzz_demand(ftruncate(recording, 0) == 0 && pwrite(recording, data, size, 0) == (ssize_t)size,
              "the recording can be written");
  cJSON *reply = script_run(state, SCRIPT_MAIN, request);
  fuzz_demand(!json_get(reply, "error"), json_text(reply, "error"));
  const char *mistake = json_text(reply, "mistake");
  fuzz_demand(!json_get(reply, "mistake") || strncmp(mistake, "/dev/fd/", 8) == 0, mistake);
  demand_foreseen(mistake, data, size);
  json_each (run, json_get(reply, "runs"))
    demand_foreseen(json_text(run, "error"), data, size);
  cJSON_Delete(reply);
  return 0;
}
