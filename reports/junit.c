/* JUnit XML, in the form that GitLab and Jenkins read. */
#include <libxml/xmlwriter.h>
#include <string.h>

#include "harness/base/text.h"
#include "reports/outcome.h"
#include "reports/points.h"
#include "reports/wording.h"
#include "reports/writers.h"

static void begin(xmlTextWriterPtr w, const char *name) {
  xmlTextWriterStartElement(w, BAD_CAST name);
}

static void attribute(xmlTextWriterPtr w, const char *name, const char *value) {
  xmlTextWriterWriteAttribute(w, BAD_CAST name, BAD_CAST value);
}

static void write_time(xmlTextWriterPtr w, int64_t ms) {
  xmlTextWriterWriteFormatAttribute(w, BAD_CAST "time", "%.3f", (double)ms / 1000);
}

static void write_counts(xmlTextWriterPtr w, const point *first, const point *end, bool skips) {
  size_t counts[POINT_WAIVED + 1] = {0};
  int64_t ms = 0;
  for (const point *p = first; p < end; p++) {
    counts[p->outcome]++;
    ms += p->duration_ms;
  }
  xmlTextWriterWriteFormatAttribute(w, BAD_CAST "tests", "%td", end - first);
  xmlTextWriterWriteFormatAttribute(w, BAD_CAST "failures", "%zu", counts[POINT_FAILED]);
  xmlTextWriterWriteFormatAttribute(w, BAD_CAST "errors", "%zu", counts[POINT_ERROR]);
  if (skips)
    xmlTextWriterWriteFormatAttribute(w, BAD_CAST "skipped", "%zu",
                                      counts[POINT_SKIPPED] + counts[POINT_WAIVED]);
  write_time(w, ms);
}

static void write_property(xmlTextWriterPtr w, const char *name, const char *text) {
  buf value = {0};
  wording_text(&value, text);
  begin(w, "property");
  attribute(w, "name", name);
  attribute(w, "value", buf_text(&value));
  xmlTextWriterEndElement(w);
  buf_free(&value);
}

static void write_outcome(xmlTextWriterPtr w, const point *p) {
  if (p->outcome == POINT_FAILED || p->outcome == POINT_ERROR) {
    begin(w, p->outcome == POINT_FAILED ? "failure" : "error");
    attribute(w, "type", p->verdict);
    attribute(w, "message", buf_text(&p->message));
    /* GitLab shows the body and not the attribute. */
    xmlTextWriterWriteFormatString(w, "%s\n%s", buf_text(&p->message), buf_text(&p->detail));
    xmlTextWriterEndElement(w);
    return;
  }
  if (p->outcome != POINT_PASSED) {
    begin(w, "skipped");
    xmlTextWriterWriteFormatAttribute(
        w, BAD_CAST "message", "%s%s: %s", p->verdict,
        p->outcome == POINT_WAIVED ? ", expected by the baseline" : "", buf_text(&p->message));
    xmlTextWriterEndElement(w);
  }
  if (p->detail.len)
    xmlTextWriterWriteFormatElement(w, BAD_CAST "system-out", "%s: %s\n%s", p->verdict,
                                    buf_text(&p->message), buf_text(&p->detail));
}

static void write_suite(xmlTextWriterPtr w, const results *r, const point *first,
                        const point *end) {
  begin(w, "testsuite");
  attribute(w, "name", buf_text(&first->group));
  write_counts(w, first, end, true);
  const char *started = text_or_empty(r->started);
  /* The format's timestamp has no zone. */
  xmlTextWriterWriteFormatAttribute(w, BAD_CAST "timestamp", "%.*s",
                                    (int)strspn(started, "0123456789-:T"), started);
  begin(w, "properties");
  write_property(w, "subject.name", r->subject.name);
  write_property(w, "subject.version", r->subject.version);
  write_property(w, "mcpspar.version", r->tool.version);
  if (r->catalogue.version)
    write_property(w, "catalogue.version", r->catalogue.version);
  xmlTextWriterEndElement(w);
  for (const point *p = first; p < end; p++) {
    begin(w, "testcase");
    attribute(w, "classname", buf_text(&p->group));
    attribute(w, "name", buf_text(&p->name));
    write_time(w, p->duration_ms);
    write_outcome(w, p);
    xmlTextWriterEndElement(w);
  }
  xmlTextWriterEndElement(w);
}

static int collect(void *context, const char *bytes, int len) {
  buf_add(context, bytes, (size_t)len);
  return len;
}

void report_junit(buf *out, const results *r, report_style style) {
  (void)style;
  point_list list = points_of(r);
  const point *end = list.items + list.count;
  buf title = {0};
  buf_puts(&title, "mcpspar: ");
  wording_judged(&title, r);
  outcome_add_caveats(&title, r);

  xmlTextWriterPtr w = xmlNewTextWriter(xmlOutputBufferCreateIO(collect, NULL, out, NULL));
  xmlTextWriterSetIndent(w, 1);
  xmlTextWriterStartDocument(w, NULL, "UTF-8", NULL);
  begin(w, "testsuites");
  attribute(w, "name", buf_text(&title));
  write_counts(w, list.items, end, false);
  for (const point *first = list.items, *next = first; first < end; first = next) {
    while (next < end && text_is(buf_text(&next->group), buf_text(&first->group)))
      next++;
    write_suite(w, r, first, next);
  }
  xmlTextWriterEndDocument(w);
  xmlFreeTextWriter(w);
  buf_free(&title);
  points_free(&list);
}
