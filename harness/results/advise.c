#include "harness/results/advise.h"

#include <string.h>

#include "harness/base/text.h"

static bool has_sent(const finding_detail *detail, const char *sign) {
  list_each (line, detail->evidence) {
    if (strstr(text_or_empty(line->raw), sign) && !text_is(line->from, "client"))
      return true;
  }
  return false;
}

static bool shows(const sdk_default *known, const scenario_run *run, const finding *f) {
  const finding_detail *detail = &f->detail;
  bool is_seen = !known->observed.count;
  list_each (sign, known->observed)
    is_seen = is_seen || strstr(text_or_empty(detail->observed), sign) ||
              strstr(text_or_empty(detail->expected), sign);
  return is_seen && (!known->sends || has_sent(detail, known->sends)) &&
         (!known->transport || text_is(known->transport, run->transport));
}

bool advise_needs_sdk(const catalogue *c, scenario_runs runs) {
  list_each (run, runs) {
    list_each (f, run->findings) {
      const requirement *req = verdict_is_broken(f->verdict) ? catalogue_find(c, f->id) : NULL;
      for (size_t i = 0; req && i < req->sdk_defaults.count; i++) {
        if (shows(req->sdk_defaults.items[i], run, f))
          return true;
      }
    }
  }
  return false;
}

/* One break of another kind may be the author's own, which must not hide behind the SDK's. */
static bool explains(const sdk_default *known, pointers breaks) {
  for (size_t i = 0; i < breaks.count; i++) {
    const run_finding *one = breaks.items[i];
    if (!shows(known, one->run, one->finding))
      return false;
  }
  return breaks.count > 0;
}

static requirement_advice advice_on(const results *r, const requirement *req, pointers breaks) {
  requirement_advice advice = req->advice;
  list_each (known, req->sdk_defaults) {
    if (texts_has(r->subject.sdk.parts, known->sdk) && explains(known, breaks)) {
      advice.cause = known->cause;
      advice.mend =
          known->setting
              ? known->setting
              : arena_format(r->arena,
                             "%s Or accept it for now, with --baseline FILE --update-baseline.",
                             advice.mend);
      break;
    }
  }
  return advice;
}

void advise_results(const catalogue *c, results *r) {
  arena scratch = {0};
  const lookup *breaks = results_breaks(&scratch, r);
  list_each (row, r->requirements) {
    const requirement *req = verdict_is_broken(row->verdict) ? catalogue_find(c, row->id) : NULL;
    if (req && !row->advice.harm && !row->advice.matters && !row->advice.mend)
      row->advice = advice_on(r, req, lookup_all(breaks, ROW_KEY(row)));
  }
  arena_free(&scratch);
}
