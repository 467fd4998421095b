#include <stdlib.h>
#include <string.h>

#include "harness/json/schema/schema.h"
#include "harness/json/schema/uri.h"
#include "tests/unit/unit.h"

#define YES SCHEMA_VALID
#define NO SCHEMA_INVALID
#define OPEN SCHEMA_UNKNOWN
#define DRAFT_7 "'$schema':'http://json-schema.org/draft-07/schema#',"
#define REMOTE "{'$ref':'https://schemas.invalid/a'}"

/* The texts here have ' for ". */
static cJSON *parse(const char *text) {
  buf quoted = {0};
  for (; *text; text++)
    buf_putc(&quoted, (char)(*text == '\'' ? '"' : *text));
  cJSON *value = json_parse(quoted.data, quoted.len, NULL);
  ck_assert_msg(value, "not JSON: %.200s", quoted.data);
  buf_free(&quoted);
  return value;
}

static schema *compile(const char *text) {
  cJSON *source = parse(text);
  schema *s = schema_compile(source, SCHEMA_2020_12);
  cJSON_Delete(source);
  return s;
}

typedef struct {
  const char *schema, *value;
  schema_answer answer;
  const char *pointer;
} example;

static void expect(example e) {
  schema *s = compile(e.schema);
  cJSON *value = parse(e.value);
  schema_problem problem = {0};
  schema_answer answer = schema_validate(s, value, &problem);
  ck_assert_msg(answer == e.answer, "%.200s on %.200s gave %d", e.schema, e.value, answer);
  ck_assert(answer == YES || problem.words.len);
  if (e.pointer)
    ck_assert_str_eq(buf_text(&problem.pointer), e.pointer);
  schema_problem_free(&problem);
  cJSON_Delete(value);
  schema_free(s);
}

static const example examples[] = {
    /* Doubles get each of these wrong. */
    {"{'maximum':9007199254740992}", "9007199254740993", NO, ""},
    {"{'const':9007199254740993}", "9007199254740992", NO, ""},
    {"{'multipleOf':0.01}", "19.99", YES, NULL},
    {"{'multipleOf':3}", "1e400", NO, ""},
    {"{'multipleOf':1024}", "1e400", YES, NULL},
    {"{'type':'integer'}", "1.00000000000000000001", NO, ""},
    {"{'type':'integer','exclusiveMinimum':1e399}", "1.5e400", YES, NULL},
    {"{'exclusiveMinimum':0}", "1e-400", YES, NULL},
    {"{'uniqueItems':true}", "[{'a':1,'b':-0},{'b':0.0,'a':10e-1}]", NO, ""},
    {"{'minimum':0}", "1e99999999999999999999", OPEN, NULL},

    {"{'maxLength':3,'minLength':3}", "'\\u0000\\ud800\\ud83d\\ude00'", YES, NULL},
    {"{'required':['a\\u0000b']}", "{'a':1}", NO, NULL},

    /* PCRE2 by itself gets each of these wrong. */
    {"{'pattern':'^a$'}", "'a\\n'", NO, ""},
    {"{'pattern':'^.$'}", "'\\r'", NO, ""},
    {"{'pattern':'^\\\\s[\\\\s]$'}", "'\\u00a0\\ufeff'", YES, NULL},
    {"{'pattern':'[\\\\S]'}", "'\\u2003'", NO, ""},
    {"{'pattern':'^\\\\v$'}", "'\\n'", NO, ""},
    {"{'pattern':'^\\\\ud83d\\\\ude00\\\\u{e9}[^]$'}", "'\\ud83d\\ude00\\u00e9\\u0000'", YES, NULL},
    {"{'pattern':'^[\\\\w-.]+$'}", "'a-b.c'", YES, NULL},
    {"{'pattern':'^[[:alpha:]]$'}", "'a'", NO, ""},
    {"{'pattern':'^\\\\p{Letter}+$'}", "'\\u00e9'", YES, NULL},
    {"{'pattern':'(?i)a'}", "'b'", OPEN, ""},
    {"{'pattern':'\\\\Aa'}", "'b'", OPEN, ""},
    {"{'pattern':'('}", "'b'", OPEN, ""},
    {"{'pattern':'^(a+)+$'}", "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!'", OPEN, ""},

    /* What the version of PCRE2, or of its Unicode, would decide is left open. */
    {"{'pattern':'^\\\\p{LC}\\\\p{gc=Other_Letter}\\\\P{L}$'}", "'\\u0416\\u9ce5\\u20ac'", YES,
     NULL},
    {"{'pattern':'^[\\\\p{Lu}\\\\p{Dash_Punctuation}]+$'}", "'A-\\u00e9'", NO, ""},
    {"{'pattern':'^\\\\p{ASCII}[\\\\P{ASCII}]$'}", "'a\\ua7cb'", YES, NULL},
    {"{'pattern':'^\\\\p{L}$'}", "'\\ua7cb'", OPEN, ""},
    {"{'pattern':'^\\\\p{Ll}$'}", "'\\u10d0'", OPEN, ""},
    {"{'pattern':'^\\\\P{Cn}$'}", "'\\ud83e\\udee8'", OPEN, ""},
    {"{'pattern':'\\\\p{Script=Greek}'}", "'a'", OPEN, ""},
    {"{'pattern':'\\\\p{Greek}'}", "'a'", OPEN, ""},
    {"{'pattern':'\\\\p{Emoji}'}", "'a'", OPEN, ""},
    {"{'pattern':'\\\\p{lu}'}", "'a'", OPEN, ""},
    {"{'pattern':'\\\\p{L'}", "'a'", OPEN, ""},
    {"{'pattern':'^a{1, 2}$'}", "'a'", OPEN, ""},

    {"{'properties':{'a/b':{'items':{'required':['c~']}}}}", "{'a/b':[{'c~':1},{}]}", NO,
     "/a~1b/1/c~0"},
    {"{'additionalProperties':false}", "{'x':1}", NO, "/x"},
    {"{'anyOf':[{'type':'null'},{'items':false}]}", "[1]", NO, "/0"},
    {"{'oneOf':[{'required':['a']},{'required':['b']}]}", "{}", NO, ""},
    {"{'properties':{'a':{'anyOf':[{'type':'null'},{}]},'b':false}}", "{'a':1,'b':1}", NO, "/b"},

    /* What cannot be told matters only where it could change the answer. */
    {"{'properties':{'a':" REMOTE "}}", "{'a':1}", OPEN, "/a"},
    {"{'properties':{'a':" REMOTE "}}", "{'b':1}", YES, NULL},
    {"{'properties':{'a':" REMOTE ",'b':false}}", "{'a':1,'b':1}", NO, "/b"},
    {"{'not':" REMOTE "}", "1", OPEN, ""},
    {"{'anyOf':[" REMOTE ",true]}", "1", YES, NULL},
    {"{'oneOf':[" REMOTE ",true]}", "1", OPEN, ""},
    {"{'if':" REMOTE ",'else':false}", "1", OPEN, ""},
    {"{'contains':" REMOTE "}", "[1]", OPEN, "/0"},
    {"{'anyOf':[" REMOTE ",true],'unevaluatedProperties':false}", "{'a':1}", OPEN, ""},
    {"{'patternProperties':{'(':true},'additionalProperties':false}", "{'a':1}", OPEN, ""},
    {"{'$ref':'#'}", "1", OPEN, ""},
    {"{'anyOf':[{'$ref':'#'},{'$ref':'#'}]}", "1", OPEN, ""},
    {"{'$schema':'http://json-schema.org/draft-04/schema#','type':'null'}", "1", OPEN, ""},
    {"{'type':'text'}", "1", OPEN, ""},

    {"{" DRAFT_7 "'$ref':'#/$defs/a','$defs':{'a':{'type':'null'}}}", "1", NO, ""},
    {"{'$ref':'#/x/a','x':{'a':{'items':5}}}", "[1]", OPEN, ""},
    {"{" DRAFT_7 "'prefixItems':[false]}", "[1]", YES, NULL},
};

START_TEST(answers_rightly) {
  expect(examples[_i]);
}

static const struct {
  const char *schema;
  schema_answer answer;
  const char *pointer;
} schemas[] = {
    {"{'type':['string','null'],'x-own':5,'enum':[],'pattern':'('}", YES, ""},
    {"{'default':{'type':5},'const':{'required':1}}", YES, ""},
    {"{" DRAFT_7 "'items':[{}],'$id':'#a'}", YES, ""},
    {"{'items':[{}]}", NO, "/items"},
    {"{'$id':'#a'}", NO, "/$id"},
    {"[]", NO, ""},
    {"{'properties':{'a':{'type':'int'}}}", NO, "/properties/a/type"},
    {"{'properties':{'a':{'required':true}}}", NO, "/properties/a/required"},
    {"{'properties':{'a':'string'}}", NO, "/properties/a"},
    {"{'properties':[]}", NO, "/properties"},
    {"{'required':['a','a']}", NO, "/required"},
    {"{'type':[]}", NO, "/type"},
    {"{'anyOf':[]}", NO, "/anyOf"},
    {"{'allOf':[{},{'exclusiveMinimum':true}]}", NO, "/allOf/1/exclusiveMinimum"},
    {"{'$defs':{'a':{'minLength':-1}}}", NO, "/$defs/a/minLength"},
    {"{'maxItems':1.5}", NO, "/maxItems"},
    {"{'multipleOf':0}", NO, "/multipleOf"},
    {"{'description':null}", NO, "/description"},
    {"{'$anchor':'1a'}", NO, "/$anchor"},
    {"{'$schema':7}", NO, "/$schema"},
    {"{'$schema':'https://dialects.invalid/mine','type':5}", OPEN, "/$schema"},
};

START_TEST(judges_the_schema_itself) {
  schema *s = compile(schemas[_i].schema);
  const schema_problem *problem = NULL;
  ck_assert_int_eq(schema_soundness(s, &problem), schemas[_i].answer);
  ck_assert_str_eq(buf_text(&problem->pointer), schemas[_i].pointer);
  schema_free(s);
}

START_TEST(tells_a_loose_reference_from_a_remote_one) {
  schema *remote = compile(REMOTE);
  schema *loose = compile("{'allOf':[{'$ref':'#/$defs/a'},{'$ref':'#/$defs/b'}],'$defs':{'a':{}}}");
  ck_assert_ptr_null(schema_loose_reference(remote));
  ck_assert_str_eq(buf_text(&schema_loose_reference(loose)->pointer), "/allOf/1/$ref");
  schema_free(remote);
  schema_free(loose);
}

static char *repeated(const char *head, const char *format, int count, const char *tail) {
  buf text = {0};
  buf_puts(&text, head);
  for (int i = 0; i < count; i++)
    buf_printf(&text, format, i);
  buf_puts(&text, tail);
  return buf_take(&text);
}

START_TEST(stays_within_bounds_on_large_input) {
  char *wide = repeated("{'allOf':[", "{'title':'%d'},", SCHEMA_MAX_SUBSCHEMAS, "false]}");
  char *numbers = repeated("[", "%d,", 200000, "-1]");
  char *digits = repeated("'", "%d", 200000, "!'");
  expect((example){wide, "1", OPEN, ""});
  expect((example){"{'uniqueItems':true,'items':{'type':'integer'}}", numbers, YES, NULL});
  expect((example){"{'pattern':'^[0-9]*!$'}", digits, YES, NULL});
  expect((example){"{'pattern':'[0-9]+[a-z]'}", digits, OPEN, ""});
  free(wide);
  free(numbers);
  free(digits);
}

static const char *const references[][3] = {
    {"s://h/a/b?q", "c#f", "s://h/a/c"},   {"s://h/a/b?q", "", "s://h/a/b?q"},
    {"s://h/a/b?q", "?r", "s://h/a/b?r"},  {"s://h/a/b", "../../../c/./d/..", "s://h/c/"},
    {"s://h/a/b", "//i/c", "s://i/c"},     {"s://h", "c", "s://h/c"},
    {"s://h/a/b", "urn:x:y#z", "urn:x:y"}, {"", "a/b", "a/b"},
};

START_TEST(resolves_references) {
  char *uri = uri_resolve(references[_i][0], references[_i][1]);
  ck_assert_str_eq(uri, references[_i][2]);
  free(uri);
}

void unit_add_tests(TCase *tests) {
  tcase_add_loop_test(tests, answers_rightly, 0, COUNT(examples));
  tcase_add_loop_test(tests, judges_the_schema_itself, 0, COUNT(schemas));
  tcase_add_test(tests, tells_a_loose_reference_from_a_remote_one);
  tcase_add_test(tests, stays_within_bounds_on_large_input);
  tcase_add_loop_test(tests, resolves_references, 0, COUNT(references));
}
