#include "harness/run/issuer.h"

#include <string.h>

void issuer_start(issuer *i, event_loop *loop, const run_options *options, const char *algorithm) {
  i->process =
      loop_spawn(loop, (const char *[]){options->program, "internal", "issuer", options->issuer,
                                        algorithm, options->issuer_key, NULL});
  i->exited = i->process < 0;
  if (i->exited)
    buf_puts(&i->errors, loop_strerror(i->process));
}

void issuer_handle(issuer *i, const loop_event *event) {
  if (event->handle != i->process)
    return;
  i->exited |= event->type == LOOP_EXIT;
  if (event->type == LOOP_DATA || event->type == LOOP_STDERR)
    buf_puts(event->type == LOOP_DATA ? &i->output : &i->errors, buf_text(&event->data));
}

bool issuer_is_settled(const issuer *i) {
  return i->exited || strchr(buf_text(&i->output), '\n');
}

trusted_issuer *issuer_announcement(arena *a, const issuer *i, buf *problem) {
  const cJSON *said = json_adopt(a, json_parse(buf_text(&i->output), i->output.len, NULL));
  const char *cause = buf_text(&i->errors);
  if (!said) {
    buf_printf(problem, "cannot start the issuer: %.*s", (int)strcspn(cause, "\n"), cause);
    return NULL;
  }
  trusted_issuer *trusted = arena_alloc(a, sizeof *trusted);
  record_read(a, &issuer_type, said, trusted);
  return trusted;
}

void issuer_stop(issuer *i, event_loop *loop) {
  loop_close(loop, i->process);
  buf_free(&i->output);
  buf_free(&i->errors);
}
