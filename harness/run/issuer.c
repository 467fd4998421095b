#include "harness/run/issuer.h"

#include <string.h>

void issuer_start(issuer *i, hub *h, const run_options *options) {
  /* Servers know RSA best, but making such a key takes longer than a trial. */
  const char *algorithm = options->trial && *options->trial->requirement ? "ES256" : "RS256";
  i->process =
      hub_spawn(h, (const char *[]){options->program, "internal", "issuer", options->issuer,
                                    algorithm, options->issuer_key, NULL});
  i->exited = i->process < 0;
  if (i->exited)
    buf_puts(&i->errors, hub_strerror(i->process));
}

void issuer_handle(issuer *i, const hub_event *event) {
  if (event->handle != i->process)
    return;
  i->exited |= event->type == HUB_EXIT;
  if (event->type == HUB_DATA || event->type == HUB_STDERR)
    buf_puts(event->type == HUB_DATA ? &i->output : &i->errors, buf_text(&event->data));
}

bool issuer_is_settled(const issuer *i) {
  return i->exited || strchr(buf_text(&i->output), '\n');
}

cJSON *issuer_announcement(const issuer *i, buf *problem) {
  cJSON *said = json_parse(buf_text(&i->output), i->output.len, NULL);
  const char *cause = buf_text(&i->errors);
  if (!said)
    buf_printf(problem, "cannot start the issuer: %.*s", (int)strcspn(cause, "\n"), cause);
  return said;
}

void issuer_stop(issuer *i, hub *h) {
  hub_close(h, i->process);
  buf_free(&i->output);
  buf_free(&i->errors);
}
