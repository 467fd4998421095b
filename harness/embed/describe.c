/* A tool of the build. It writes the built-in catalogue as JSON to the file that is named, which
 * saves each command from loading every requirement and scenario. */
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/file.h"
#include "harness/run/job.h"

int main(int argc, char **argv) {
  json_setup();
  cJSON *description = job_call(NULL, &(job){.kind = "describe"});
  buf text = {0};
  json_print(&text, description);
  bool written =
      argc == 2 && !json_get(description, "error") && file_replace(argv[1], text.data, text.len);
  if (!written)
    fprintf(stderr, "cannot describe the catalogue: %s\n", json_text(description, "error"));
  buf_free(&text);
  cJSON_Delete(description);
  return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
