/* The "init" command: a project's file and a first baseline, from one run of a server. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/cli/config.h"

#define BASELINE_PATH "mcpspar-baseline.yml"

/* The options as they were typed, each with the way that the project's file spells it. */
static cJSON *settings_of(const options *o) {
  cJSON *settings = json_adopt(o->arena, cJSON_CreateArray());
  list_each (given, o->given) {
    const cli_option *opt = given->option;
    if (!opt->key)
      continue;
    cJSON *setting = json_push(settings, cJSON_CreateObject());
    json_set_text(setting, "key", opt->key);
    if (opt->read)
      json_set_text(setting, "value", given->value);
    json_set_flag(setting, "of_subject", opt->form & OPTION_SUBJECT);
    json_set_flag(setting, "is_list", opt->form & OPTION_MANY);
  }
  return settings;
}

/* A file that appeared during the run is not overwritten either. */
static bool write_new_file(const char *path, const char *text) {
  int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  bool ok = fd >= 0 && file_write_all(fd, text, strlen(text));
  if (!ok)
    fprintf(stderr, "mcpspar: cannot write %s: %s\n", path, strerror(errno));
  return fd >= 0 && close(fd) == 0 && ok;
}

static bool write_project(const options *o, const results *r) {
  job j = job_new(o->arena, &o->run, "server.init");
  j.entries = settings_of(o);
  j.subject = ARENA_COPY(o->arena, &r->subject);
  const level_coverage *must = &r->coverage.of[LEVEL_MUST];
  j.texts =
      TEXTS(r->catalogue.version, BASELINE_PATH,
            arena_format(o->arena, "%d",
                         must->applicable ? (int)(100 * must->judged / must->applicable) : 0));
  const answer *draft = job_read_answer(o->arena, job_call(NULL, &j));
  if (!draft->source)
    fprintf(stderr, "mcpspar: %s\n", draft->report.error);
  if (!draft->source || !write_new_file(CONFIG_PATH, draft->source))
    return false;
  buf out = {0};
  list_each (notice, draft->notices)
    buf_printf(&out, "%s\n", notice);
  return cli_print(&out, STATUS_PASSED) == STATUS_PASSED;
}

exit_status cli_init(options *o) {
  texts paths = TEXTS(CONFIG_PATH, BASELINE_PATH);
  list_each (path, paths) {
    if (lstat(path, &(struct stat){0}) == 0)
      return cli_usage_error("%s is there already, and init overwrites nothing", path);
  }
  if (!config_take_listed_server(o))
    return STATUS_USAGE;
  const char *mistake = cli_subject_mistake(o, o->run.scope.role = o->command->role);
  if (mistake)
    return cli_usage_error("%s", mistake);
  o->run.baseline = BASELINE_PATH;
  o->run.update_baseline = true;
  const results *r = cli_execute(cli_new_loop(o->arena), o, NULL);
  exit_status status = r ? cli_publish(o, r, STDOUT_FILENO) : STATUS_USAGE;
  if (status == STATUS_PASSED && write_project(o, r))
    return STATUS_PASSED;
  /* It would keep the next try from starting. */
  unlink(BASELINE_PATH);
  if (r)
    fputs("mcpspar: init could not finish, and leaves no file\n", stderr);
  return status == STATUS_PASSED ? STATUS_UNJUDGED : status;
}
