#include "reports/offer_changes.h"

#include "reports/wording.h"

enum { CLASS_WIDTH = 11 };

void text_list_offer_changes(buf *out, arena *a, offer_changes found) {
  buf_puts(out, "\nWhat the server offers\n");
  if (found.error)
    wording_format(out, "not compared: %s\n", found.error);
  else if (!found.changes.count)
    buf_puts(out, "is as it was\n");
  list_each (c, found.changes) {
    wording_padded(out, c->class, CLASS_WIDTH);
    wording_format(out, "%s\n", offer_change_words(a, c));
    wording_field(out, "           ", "example", offer_change_example(a, c));
  }
}
