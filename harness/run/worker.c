#include "harness/run/worker.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/script/script.h"

static void send_line(int fd, cJSON *message) {
  buf line = {0};
  json_print(&line, message);
  buf_putc(&line, '\n');
  file_write_all(fd, line.data, line.len);
  buf_free(&line);
  cJSON_Delete(message);
}

/* The pipes from and to the supervisor. */
typedef struct {
  FILE *jobs;
  int answers;
} pipes;

/* The caller owns the tree, which is NULL once the supervisor has no more to say. */
static cJSON *read_line(FILE *from) {
  char *line = NULL;
  size_t capacity = 0;
  ssize_t len = getline(&line, &capacity, from);
  cJSON *message = len > 0 ? json_parse(line, (size_t)len, NULL) : NULL;
  free(line);
  return message;
}

static void report_group(void *context, int group, bool started) {
  cJSON *message = cJSON_CreateObject();
  json_set_integer(message, "group", group);
  json_set_flag(message, "started", started);
  send_line(*(int *)context, message);
}

static void report_renewal(void *context) {
  cJSON *message = cJSON_CreateObject();
  json_set_flag(message, "renewed", true);
  send_line(((pipes *)context)->answers, message);
}

static void ask_for_restart(void *context, int64_t replica, buf *problem) {
  const pipes *supervisor = context;
  cJSON *message = cJSON_CreateObject();
  json_set_integer(message, "restart", replica);
  send_line(supervisor->answers, message);
  cJSON *reply = read_line(supervisor->jobs);
  buf_puts(problem, reply ? cJSON_GetStringValue(json_get(reply, "problem")) : "the run has ended");
  cJSON_Delete(reply);
}

/* What one job leaves for the next. */
typedef struct {
  script *script;
  cJSON *kept; /* a driver or a stdio server that is still running */
} leftovers;

static cJSON *do_job(event_loop *loop, cJSON *job, leftovers *left, pipes *supervisor) {
  /* Detection is of a new subject. */
  if (json_text_is(job, "job", "detect")) {
    loop_close_others(loop, 0);
    cJSON_Delete(left->kept);
  } else if (left->kept) {
    json_set(job, "kept", left->kept);
  }
  left->script = left->script ? left->script : script_new(loop);
  script_supervise(left->script, (script_supervisor){report_renewal, ask_for_restart, supervisor});
  cJSON *answer = script_run(left->script, SCRIPT_MAIN, job);
  /* Loading the catalogue costs more than most scenarios, and the built-in files keep no state of
   * their own. A user's may leave some behind, and so may a job that broke off. */
  if (json_flag(answer, "needs_new_state") || json_get(answer, "error")) {
    script_free(left->script);
    left->script = NULL;
  }
  left->kept = cJSON_DetachItemFromObjectCaseSensitive(answer, "kept");
  loop_close_others(loop, (int)json_integer(left->kept, "handle"));
  return answer;
}

int worker_main(void) {
  /* A script's print and io.read must not touch the supervisor's pipes. */
  int answers = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  FILE *jobs = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r");
  if (!jobs)
    return EXIT_FAILURE;
  if (!freopen("/dev/null", "r", stdin) || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
    perror("mcpspar worker");

  event_loop *loop = loop_new();
  loop_observe_groups(loop, report_group, &answers);
  leftovers left = {0};
  pipes supervisor = {jobs, answers};
  for (cJSON *job; (job = read_line(jobs));) {
    cJSON *message = cJSON_CreateObject();
    json_set(message, "answer", do_job(loop, job, &left, &supervisor));
    send_line(answers, message);
    cJSON_Delete(job);
  }
  cJSON_Delete(left.kept);
  script_free(left.script);
  loop_free(loop);
  fclose(jobs);
  return EXIT_SUCCESS;
}
