#include "harness/run/mask.h"

texts mask_texts(arena *a, const run_options *options, texts plain) {
  if (options->keep_secrets || !plain.count)
    return plain;
  job j = {.kind = "mask", .options = *options, .texts = plain};
  j.options.settings = (named_texts){0};
  texts masked = job_read_answer(a, job_call(NULL, &j))->texts;
  while (masked.count < plain.count)
    list_add(a, masked, MASK);
  return masked;
}

void mask_results(const run_options *options, results *r) {
  LIST(const char *) places = {0};
  list_add(r->arena, places, &r->subject.name);
  list_each (run, r->scenarios)
    list_add(r->arena, places, &run->output);
  const remarks lists[] = {r->problems, r->notices};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
    list_each (one, lists[i]) {
      list_add(r->arena, places, &one->message);
      list_add(r->arena, places, &one->output);
    }
  }
  texts plain = {0};
  list_each (place, places) {
    if (*place)
      list_add(r->arena, plain, *place);
  }
  const char **masked = mask_texts(r->arena, options, plain).items;
  list_each (place, places)
    *place = *place ? *masked++ : NULL;
}
