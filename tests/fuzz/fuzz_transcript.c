/* Reads a recording of any kind and judges it, as the check command does. */
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/run/run.h"
#include "harness/script/script.h"
#include "tests/fuzz/fuzz.h"

static script *state;
static cJSON *job;
static int recording;

static void prepare(void) {
  json_setup();
  state = script_new(NULL);
  recording = fileno(tmpfile());
  job = run_new_job(&(run_options){.program = ""}, cJSON_CreateArray());
  json_set_text(job, "job", "review");
  char *path = text_format("/dev/fd/%d", recording);
  json_push_text(json_list(job, "recordings"), path);
  free(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!state)
    prepare();
  fuzz_demand(ftruncate(recording, 0) == 0 && pwrite(recording, data, size, 0) == (ssize_t)size,
              "the recording can be written");
  cJSON *answer = script_run(state, "harness.runtime.jobs", job);
  fuzz_demand(!json_get(answer, "error"), json_text(answer, "error"));
  const char *mistake = json_text(answer, "mistake");
  fuzz_demand(!json_get(answer, "mistake") || strncmp(mistake, "/dev/fd/", 8) == 0, mistake);
  cJSON_Delete(answer);
  return 0;
}
