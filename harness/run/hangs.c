#include "harness/run/hangs.h"

#include <string.h>

#include "harness/base/text.h"

/* A use counts as hanging once an ordinary exchange has timed out in two runs. A timeout that the
 * scenario may have provoked takes six, and only of a method that has never been answered. */
enum { HANGING = 6, ORDINARY = HANGING / 2, MAYBE_PROVOKED = 1 };
/* After so many runs in a row, the whole subject counts as hanging. */
enum { HANGS_IN_A_ROW = 20 };

static hang_count *count_of(arena *a, hangs *h, const char *use) {
  list_each (count, h->counts) {
    if (text_is(count->use, use))
      return count;
  }
  return list_add(a, h->counts, ARENA_COPY(a, &(hang_count){.use = use}));
}

bool hangs_note(arena *a, hangs *h, const waits *seen, texts *hung) {
  list_each (use, seen->answered)
    *count_of(a, h, use) = (hang_count){.use = use, .was_answered = true};
  list_each (method, seen->timed_out) {
    hang_count *count = count_of(a, h, method);
    count->weight += count->was_answered ? 0 : MAYBE_PROVOKED;
  }
  if (seen->hung) {
    const char *method = arena_format(a, "%.*s", (int)strcspn(seen->hung, " "), seen->hung);
    count_of(a, h, seen->hung)->weight += ORDINARY;
    count_of(a, h, method)->weight += text_is(method, seen->hung) ? 0 : ORDINARY;
  }
  *hung = (texts){0};
  list_each (count, h->counts) {
    if (count->weight >= HANGING)
      list_add(a, *hung, count->use);
  }
  h->in_a_row = seen->hung ? h->in_a_row + 1 : 0;
  return h->in_a_row < HANGS_IN_A_ROW;
}
