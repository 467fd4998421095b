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
    {"text", NULL, NULL, report_text, NULL, compare_text},
    {"json", "results.json", "\"mcpspar\"", report_json, NULL, compare_json},
    {"junit", "junit.xml", "<testsuites name=\"mcpspar: ", report_junit, NULL, NULL},
    {"tap", "results.tap", "# mcpspar ", report_tap, NULL, NULL},
    {"html", "report.html", "<pre id=\"plain\">", report_html, "report.html", compare_html},
    {"markdown", "summary.md", "## MCP conformance", report_markdown, "summary.md",
     compare_markdown},
    {"github", "annotations.txt", " title=mcpspar", report_github, "annotations.txt",
     compare_github},
    {"badge", "badge.svg", "<title>MCP conformance: ", report_badge, NULL, NULL},
    {0},
};
