/* The table of formats, and the one that is the results themselves. */
#include "reports/comparison.h"
#include "reports/wording.h"
#include "reports/writers.h"

static void report_json(buf *out, const results *r, report_style style) {
  (void)style;
  wording_add_json(out, record_write(&results_type, r));
}

static void compare_json(buf *out, results_list subjects, report_style style) {
  (void)style;
  wording_add_json(out, comparison_write(subjects));
}

const report_format report_formats[] = {
    {"text", NULL, report_text, NULL, compare_text},
    {"json", "results.json", report_json, NULL, compare_json},
    {"junit", "junit.xml", report_junit, NULL, NULL},
    {"tap", "results.tap", report_tap, NULL, NULL},
    {"html", "report.html", report_html, "report.html", compare_html},
    {"markdown", "summary.md", report_markdown, "summary.md", compare_markdown},
    {"github", "annotations.txt", report_github, "annotations.txt", compare_github},
    {"badge", "badge.svg", report_badge, NULL, NULL},
    {0},
};
