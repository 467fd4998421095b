/* Writing the results: the chosen format to a stream, and every format under --out. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/results/report.h"
#include "harness/run/out_folder.h"

bool cli_is_terminal(int fd) {
  return isatty(fd) && !text_is(getenv("TERM"), "dumb");
}

/* The options have been checked. */
static const report_format *chosen_format(const options *o) {
  const report_format *format = report_formats;
  while (!text_is(format->name, o->run.format))
    format++;
  return format;
}

static bool complain(const char *what, const char *path) {
  fprintf(stderr, "mcpspar: cannot write %s%s: %s\n", what, path, strerror(errno));
  return false;
}

/* Writes the reports of `r`, or if that is NULL the comparison of `subjects`. */
static bool write_files(arena *a, const char *folder, const results *r, results_list subjects) {
  if (!file_make_folders(folder))
    return complain("to ", folder);
  bool ok = true;
  for (const report_format *format = report_formats; format->name; format++) {
    const char *name = r ? format->file : format->comparison_file;
    if (!name)
      continue;
    buf text = {0};
    if (r)
      format->write(&text, r, (report_style){0});
    else
      format->compare(&text, subjects, (report_style){0});
    const char *path = arena_format(a, "%s/%s", folder, name);
    errno = EEXIST;
    bool is_written =
        out_folder_may_replace(path, format->mark) && file_replace(path, text.data, text.len);
    ok = (is_written || complain("", path)) && ok;
    buf_free(&text);
  }
  return ok;
}

bool cli_write_reports(const results *r, const char *folder) {
  return write_files(r->arena, folder, r, (results_list){0});
}

static report_style style_for(const options *o, int fd) {
  return (report_style){cli_is_terminal(fd) && !text_has_any(getenv("NO_COLOR")), o->run.verbose};
}

static void print_problems(const results *r) {
  buf text = {0};
  report_problems(&text, r);
  fputs(buf_text(&text), stderr);
  buf_free(&text);
}

exit_status cli_publish(const options *o, const results *r, int fd) {
  exit_status status = !o->run.out || cli_write_reports(r, o->run.out) ? (exit_status)r->exit_status
                                                                       : STATUS_UNJUDGED;
  buf text = {0};
  chosen_format(o)->write(&text, r, style_for(o, fd));
  if (fd == STDOUT_FILENO)
    status = cli_print(&text, status);
  /* There is nowhere left to say that this failed. A reader that has gone is no failure. */
  else if (!file_write_all(fd, text.data, text.len) && errno != EPIPE)
    status = STATUS_UNJUDGED;
  buf_free(&text);
  print_problems(r);
  return status;
}

void cli_publish_unfinished(const options *o, const char *folder) {
  results *r = results_new(o->arena, &o->run.scope);
  r->complete = false;
  r->exit_status = STATUS_UNJUDGED;
  cli_write_reports(r, folder);
}

const char *cli_subject_folder(const options *o, const results *r, int position) {
  buf folder = {0};
  buf_printf(&folder, "%s/", o->run.out);
  report_folder(&folder, r, position);
  return arena_take(o->arena, &folder);
}

exit_status cli_publish_comparison(const options *o, results_list subjects) {
  comparison_writer *compare = chosen_format(o)->compare;
  if (!compare)
    return cli_usage_error(
        "--format %s holds one subject, and these results have %zu; --out writes it for each",
        o->run.format, subjects.count);
  exit_status status = !o->run.out || write_files(o->arena, o->run.out, NULL, subjects)
                           ? STATUS_PASSED
                           : STATUS_UNJUDGED;
  int position = 0;
  list_each (r, subjects) {
    status = r->exit_status > status ? (exit_status)r->exit_status : status;
    if (o->run.out && !cli_write_reports(r, cli_subject_folder(o, r, ++position)))
      status = STATUS_UNJUDGED;
  }
  buf text = {0};
  compare(&text, subjects, style_for(o, STDOUT_FILENO));
  status = cli_print(&text, status);
  list_each (r, subjects)
    print_problems(r);
  return status;
}
