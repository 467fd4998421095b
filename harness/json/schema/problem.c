/* Putting into words why an answer is not "valid". */
#include "harness/json/schema/internal.h"

static void add_pointer(buf *out, const path *at) {
  if (!at)
    return;
  add_pointer(out, at->up);
  if (!at->name) {
    buf_printf(out, "/%zu", at->index);
    return;
  }
  buf_putc(out, '/');
  for (const char *c = at->name; *c; c++) {
    if (*c == '~' || *c == '/')
      buf_puts(out, *c == '~' ? "~0" : "~1");
    else
      buf_putc(out, *c);
  }
}

__attribute__((format(printf, 4, 0))) static void set(schema_problem *problem, const path *at,
                                                      const cJSON *observed, const char *format,
                                                      va_list args) {
  schema_problem_free(problem);
  add_pointer(&problem->pointer, at);
  buf_vprintf(&problem->words, format, args);
  problem->observed = observed;
}

void problem_set(schema_problem *problem, const path *at, const cJSON *observed, const char *format,
                 ...) {
  va_list args;
  va_start(args, format);
  set(problem, at, observed, format, args);
  va_end(args);
}

schema_answer visit_fail(const visit *v, const char *format, ...) {
  if (!v->run->quiet) {
    va_list args;
    va_start(args, format);
    set(v->run->failure, v->path, v->value, format, args);
    va_end(args);
  }
  return SCHEMA_INVALID;
}

schema_answer visit_doubt(const visit *v, const char *why, const char *subject) {
  if (!v->run->doubts++)
    problem_set(&v->run->doubt, v->path, NULL, "%s%s", why, subject);
  return SCHEMA_UNKNOWN;
}

void schema_problem_free(schema_problem *problem) {
  buf_free(&problem->pointer);
  buf_free(&problem->words);
  problem->observed = NULL;
}
