/* What every command prints through. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/cli/cli.h"

exit_status cli_usage_error(const char *format, ...) {
  buf message = {0};
  buf shown = {0};
  va_list args;
  va_start(args, format);
  buf_vprintf(&message, format, args);
  va_end(args);
  text_add_printable(&shown, buf_text(&message), message.len);
  fprintf(stderr, "mcpspar: %s\n", buf_text(&shown));
  buf_free(&message);
  buf_free(&shown);
  return STATUS_USAGE;
}

bool cli_no_error(buf *error) {
  bool is_empty = !error->len;
  if (!is_empty)
    cli_usage_error("%s", buf_text(error));
  buf_free(error);
  return is_empty;
}

exit_status cli_print(buf *text, exit_status status) {
  /* A reader that has seen enough, such as head, is no failure. */
  if (!file_write_all(STDOUT_FILENO, text->data, text->len) && errno != EPIPE) {
    fprintf(stderr, "mcpspar: cannot write to standard output: %s\n", strerror(errno));
    status = STATUS_UNJUDGED;
  }
  buf_free(text);
  return status;
}
