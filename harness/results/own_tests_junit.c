/* Reading JUnit XML, which has no standard: this takes what the common test runners write. */
#include <errno.h>
#include <libxml/parser.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/results/own_tests.h"

#define NAME_TAG "[requirement="
#define SEPARATORS ", \t\r\n"

typedef struct {
  arena *arena; /* of the tests */
  arena scratch;
  own_tests *tests;
} reader;

static bool is_named(const xmlNode *node, texts names) {
  return node->type == XML_ELEMENT_NODE && texts_has(names, (const char *)node->name);
}

static const char *kept(reader *in, xmlChar *text) {
  if (text)
    arena_adopt(&in->scratch, text, xmlFree);
  return (const char *)text;
}

static const char *attribute(reader *in, const xmlNode *node, const char *name) {
  return kept(in, xmlGetProp(node, BAD_CAST name));
}

static bool has_child(const xmlNode *node, texts names) {
  for (const xmlNode *child = node->children; child; child = child->next) {
    if (is_named(child, names))
      return true;
  }
  return false;
}

/* Surefire has the last four for a test that it ran again. */
static bool has_failure(const xmlNode *node) {
  return has_child(
      node, TEXTS("failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError"));
}

/* Of GoogleTest's or CTest's attribute. A word that is not known is no pass. */
static test_outcome outcome_named(const char *word) {
  if (!text_has_any(word) || !strcasecmp(word, "run") || !strcasecmp(word, "completed") ||
      !strcasecmp(word, "pass") || !strcasecmp(word, "passed") || !strcasecmp(word, "success"))
    return TEST_PASSED;
  bool has_failed = !strncasecmp(word, "fail", strlen("fail")) || !strcasecmp(word, "error");
  return has_failed ? TEST_FAILED : TEST_SKIPPED;
}

static test_outcome outcome_of_case(reader *in, const xmlNode *node) {
  test_outcome status = outcome_named(attribute(in, node, "status"));
  test_outcome result = outcome_named(attribute(in, node, "result"));
  if (has_failure(node) || node->parent->_private || status == TEST_FAILED || result == TEST_FAILED)
    return TEST_FAILED;
  return has_child(node, TEXTS("skipped")) || status != TEST_PASSED ? TEST_SKIPPED : result;
}

static test_outcome outcome_of_suite(reader *in, const xmlNode *node) {
  bool has_failed = node->_private ||
                    strtol(text_or_empty(attribute(in, node, "failures")), NULL, 10) ||
                    strtol(text_or_empty(attribute(in, node, "errors")), NULL, 10);
  return has_failed ? TEST_FAILED : TEST_SUITE;
}

static void add_each(reader *in, own_test test, const char *list) {
  for (list += strspn(list, SEPARATORS); *list; list += strspn(list, SEPARATORS)) {
    int len = (int)strcspn(list, SEPARATORS);
    test.requirement = arena_format(in->arena, "%.*s", len, list);
    list_add(in->arena, in->tests->cases, ARENA_COPY(in->arena, &test));
    list += len;
  }
}

/* Moves what the tags hold to `listed`, and returns the rest of the name. */
static const char *without_tags(reader *in, const char *name, buf *listed) {
  buf rest = {0};
  for (const char *tag, *end; (tag = strstr(name, NAME_TAG)) && (end = strchr(tag, ']'));) {
    buf_add(&rest, name, (size_t)(tag - name) - (tag > name && tag[-1] == ' '));
    tag += strlen(NAME_TAG);
    buf_printf(listed, "%.*s,", (int)(end - tag), tag);
    name = end + 1;
  }
  buf_puts(&rest, name);
  name = arena_take(&in->scratch, &rest);
  return name + strspn(name, " ");
}

static void list_properties(reader *in, const xmlNode *holder, buf *listed) {
  for (const xmlNode *node = holder->children; node; node = node->next) {
    if (!is_named(node, TEXTS("property")) || !text_is(attribute(in, node, "name"), "requirement"))
      continue;
    const char *value = attribute(in, node, "value");
    buf_printf(listed, "%s,", value ? value : text_or_empty(kept(in, xmlNodeGetContent(node))));
  }
}

/* Of a test case, or of a suite. */
static void read_tags(reader *in, const xmlNode *node, test_outcome outcome) {
  buf listed = {0};
  const char *given = text_or_empty(attribute(in, node, "name"));
  const char *name = without_tags(in, given, &listed);
  list_properties(in, node, &listed);
  for (const xmlNode *child = node->children; child; child = child->next) {
    if (is_named(child, TEXTS("properties")))
      list_properties(in, child, &listed);
  }
  if (listed.len) {
    const char *group = attribute(in, node, "classname");
    /* CTest repeats the name there. */
    name = text_has_any(group) && !text_is(group, given)
               ? arena_format(in->arena, "%s: %s", group, name)
               : arena_format(in->arena, "%s", name);
    add_each(in, (own_test){.name = name, .outcome = outcome}, listed.data);
  }
  buf_free(&listed);
}

/* Suites nest to any depth, so this does not recurse. One that failed itself, as in a hook, is
 * marked in `_private`, and takes its cases with it. */
static void read_suites(reader *in, xmlNode *root) {
  for (xmlNode *node = root; node;) {
    bool is_suite = is_named(node, TEXTS("testsuites", "testsuite"));
    if (is_suite) {
      node->_private = has_failure(node) ? node : node->parent->_private;
      read_tags(in, node, outcome_of_suite(in, node));
    } else if (is_named(node, TEXTS("testcase"))) {
      read_tags(in, node, outcome_of_case(in, node));
    }
    if (is_suite && node->children) {
      node = node->children;
      continue;
    }
    while (node != root && !node->next)
      node = node->parent;
    node = node == root ? NULL : node->next;
  }
}

/* node:test leaves the colours of a failure's message as they are, and XML allows no such bytes. */
static void blank_controls(buf *text) {
  bool is_utf16 = memchr(buf_text(text), '\0', text->len < 4 ? text->len : 4);
  for (size_t i = 0; i < text->len && !is_utf16; i++) {
    char byte = text->data[i];
    if ((unsigned char)byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t')
      text->data[i] = ' ';
  }
}

static void read_xml(reader *in, const char *path, const buf *text, buf *error) {
  xmlParserCtxt *parser = xmlNewParserCtxt();
  /* With no entities, the file can neither name another nor grow, so its size needs no limit. */
  parser->sax->entityDecl = NULL;
  xmlDoc *doc =
      xmlCtxtReadMemory(parser, buf_text(text), (int)text->len, NULL, NULL,
                        XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
  xmlNode *root = xmlDocGetRootElement(doc);
  const xmlError *why = xmlCtxtGetLastError(parser);
  const char *cause = why && why->message ? why->message : "it is empty";
  if (!root)
    buf_printf(error, "%s:%d: this is not XML: %.*s", path, why ? why->line : 1,
               (int)strcspn(cause, "\n"), cause);
  else if (!is_named(root, TEXTS("testsuites", "testsuite")))
    buf_printf(error, "%s: this is not JUnit, which begins with <testsuites> or <testsuite>", path);
  else
    read_suites(in, root);
  xmlFreeDoc(doc);
  xmlFreeParserCtxt(parser);
}

void own_tests_read_junit(arena *a, const char *path, own_tests *tests, buf *error) {
  reader in = {.arena = a, .tests = tests};
  buf text = {0};
  if (!file_read(path, &text) || text.len > INT_MAX) {
    buf_printf(error, "cannot read the tests' report %s: %s", path,
               strerror(text.len > INT_MAX ? EFBIG : errno));
  } else {
    blank_controls(&text);
    read_xml(&in, path, &text, error);
  }
  arena_free(&in.scratch);
  buf_free(&text);
}
