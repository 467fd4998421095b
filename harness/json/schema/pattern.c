#define PCRE2_CODE_UNIT_WIDTH 8
#include "harness/json/schema/pattern.h"

#include <pcre2.h>
#include <stdlib.h>

#include "harness/base/mem.h"

enum { MOST_STEPS_PER_SEARCH = 1000000, MOST_HEAP_KIB = 32 * 1024 };

#define AS_ECMA                                                                                    \
  (PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF)

struct pattern {
  pcre2_code *code;
  bool has_category;
};

pattern *pattern_compile(const char *source, budget *work) {
  buf translated = {0};
  pcre2_code *code = NULL;
  bool has_category = false;
  if (budget_spend(work, strlen(source)) && pattern_translate(&translated, source, &has_category)) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    code = pcre2_compile((PCRE2_SPTR)buf_text(&translated), translated.len,
                         AS_ECMA | PCRE2_AUTO_CALLOUT, &error, &offset, NULL);
  }
  buf_free(&translated);
  if (!code)
    return NULL;
  /* A counted group is compiled once for each count, so short text can make much code. */
  size_t size = 0;
  pcre2_pattern_info(code, PCRE2_INFO_SIZE, &size);
  budget_spend(work, size / 4);
  pattern *p = mem_alloc(sizeof *p);
  p->code = code;
  p->has_category = has_category;
  return p;
}

void pattern_free(pattern *p) {
  if (p)
    pcre2_code_free(p->code);
  free(p);
}

typedef struct {
  budget budget;
  size_t position;
} search;

/* PCRE2's own match limit starts afresh at each position of the text, and does not count the
 * characters that a repeat runs over. This counts both. */
static int charge(pcre2_callout_block *block, void *data) {
  search *s = data;
  size_t now = block->current_position;
  size_t moved = now > s->position ? now - s->position : 0;
  s->position = now;
  return budget_spend(&s->budget, 1 + moved / BUDGET_BYTES_PER_STEP) ? 0 : PCRE2_ERROR_CALLOUT;
}

schema_answer pattern_search(const pattern *p, const char *text, budget *work) {
  if (!p || !budget_read(work, text))
    return SCHEMA_UNKNOWN;
  buf subject = {0};
  json_add_uncarried(&subject, text);
  if (p->has_category && !pattern_has_stable_categories(buf_text(&subject), subject.len)) {
    buf_free(&subject);
    return SCHEMA_UNKNOWN;
  }
  search s = {.budget = {.left = MOST_STEPS_PER_SEARCH}};
  pcre2_match_data *match = pcre2_match_data_create(1, NULL);
  pcre2_match_context *limits = pcre2_match_context_create(NULL);
  if (!match || !limits)
    abort();
  pcre2_set_heap_limit(limits, MOST_HEAP_KIB);
  pcre2_set_callout(limits, charge, &s);
  int status =
      pcre2_match(p->code, (PCRE2_SPTR)buf_text(&subject), subject.len, 0, 0, match, limits);
  budget_spend(work, 8 + MOST_STEPS_PER_SEARCH - s.budget.left);
  pcre2_match_context_free(limits);
  pcre2_match_data_free(match);
  buf_free(&subject);
  if (status == PCRE2_ERROR_NOMATCH)
    return SCHEMA_INVALID;
  return status >= 0 ? SCHEMA_VALID : SCHEMA_UNKNOWN;
}
