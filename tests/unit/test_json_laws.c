/* What has to hold of all JSON and all schemas, tried on seeded random ones. */
#include <stdio.h>
#include <string.h>

#include "harness/json/schema/number.h"
#include "harness/json/schema/schema.h"
#include "tests/chance.h"
#include "tests/unit/unit.h"

enum { ROUNDS = 1000 };

static cJSON *parse(const char *text) {
  cJSON *value = json_parse(text, strlen(text), NULL);
  ck_assert_msg(value, "not JSON: %s", text);
  return value;
}

/* Values are few, so that they are often equal, and are spelt as json_print spells them. */
static void add_value(chance *c, buf *out, int depth) {
  size_t kind = depth ? chance_below(c, 4) : 2;
  if (kind >= 2) {
    buf_puts(out, CHANCE_OF(c, "null", "true", "0", "-0", "1", "1.0", "2.5", "9007199254740993",
                            "1e400", "\"\"", "\"a\"", "\"a\\u0000\\n\\\"\"", "\"\\ud800\"",
                            "\"\xF0\x9F\x90\xA6\""));
    return;
  }
  buf_putc(out, "[{"[kind]);
  for (size_t i = 0, count = chance_below(c, 4); i < count; i++) {
    buf_puts(out, i ? "," : "");
    if (kind)
      buf_printf(out, "\"%c\":", (int)('a' + i));
    add_value(c, out, depth - 1);
  }
  buf_putc(out, "]}"[kind]);
}

START_TEST(printing_and_parsing_lose_nothing) {
  chance c = {1};
  for (int round = 0; round < ROUNDS; round++) {
    buf text = {0};
    buf pretty = {0};
    buf again = {0};
    add_value(&c, &text, 4);
    cJSON *value = parse(text.data);
    json_print_pretty(&pretty, value);
    cJSON *reread = parse(pretty.data);
    json_print(&again, reread);
    ck_assert_str_eq(again.data, text.data);
    /* Only a number can be cut short and still be JSON. */
    if (!cJSON_IsRaw(value))
      ck_assert_ptr_null(json_parse(text.data, chance_below(&c, text.len), NULL));
    cJSON_Delete(value);
    cJSON_Delete(reread);
    buf_free(&text);
    buf_free(&pretty);
    buf_free(&again);
  }
}

/* Some spelling of `units` times ten to the power of `scale`. */
static void spell(chance *c, char text[64], long long units, int scale) {
  char digits[32];
  int len = snprintf(digits, sizeof digits, "%lld", units < 0 ? -units : units);
  int whole = 1 + (int)chance_below(c, len);
  const char *zeros = CHANCE_OF(c, "", "0", "000");
  snprintf(text, 64, "%s%.*s%s%s%s%s%d", units < 0 ? "-" : "", whole, digits,
           whole < len || *zeros ? "." : "", digits + whole, zeros, CHANCE_OF(c, "e", "E"),
           scale + len - whole);
}

static int sign(long long number) {
  return (number > 0) - (number < 0);
}

START_TEST(numbers_are_exact_however_they_are_spelt) {
  chance c = {2};
  for (int round = 0; round < ROUNDS; round++) {
    /* Beyond 2^53, doubles would take neighbours for equal. */
    long long base = ((long long)chance_below(&c, 3) - 1) * 900719925474099300;
    long long a = base + (long long)chance_below(&c, 5) - 2;
    long long b = base + (long long)chance_below(&c, 5) - 2;
    long long divisor = 1 + (long long)chance_below(&c, 12);
    int scale = (int)chance_below(&c, 800) - 400;
    char texts[4][64];
    spell(&c, texts[0], a, scale);
    spell(&c, texts[1], b, scale);
    spell(&c, texts[2], divisor, scale);
    spell(&c, texts[3], a, -1);
    budget work = {.left = SCHEMA_MAX_STEPS};
    ck_assert_msg(sign(number_compare(texts[0], texts[1], &work)) == sign(a - b), "%s and %s",
                  texts[0], texts[1]);
    ck_assert(a != b || number_hash(texts[0], &work) == number_hash(texts[1], &work));
    ck_assert_msg(number_is_multiple(texts[0], texts[2], &work) == (a % divisor == 0), "%s by %s",
                  texts[0], texts[2]);
    ck_assert_msg(number_is_integer(texts[3], &work) == (a % 10 == 0), "%s", texts[3]);
    ck_assert(!work.is_overspent);
  }
}

/* In a form, ' stands for ", S for any schema and V for any value. */
static const char *const assertions[] = {
    "true",
    "false",
    "{'type':'integer'}",
    "{'type':['string','array']}",
    "{'const':V}",
    "{'enum':[V,1]}",
    "{'minimum':1}",
    "{'maxLength':1}",
    "{'pattern':'^a'}",
    "{'required':['b']}",
    "{'uniqueItems':true}",
    "{'$ref':'https://schemas.invalid/unknown'}",
};
static const char *const applicators[] = {
    "{'not':S}",         "{'allOf':[S,S]}",
    "{'anyOf':[S,S]}",   "{'oneOf':[S,S]}",
    "{'if':S,'then':S}", "{'prefixItems':[S],'items':S}",
    "{'contains':S}",    "{'properties':{'a':S},'additionalProperties':S}",
};

static void add_schema(chance *c, buf *out, int depth) {
  const char *form = depth && chance_below(c, 3) ? applicators[chance_below(c, COUNT(applicators))]
                                                 : assertions[chance_below(c, COUNT(assertions))];
  for (; *form; form++) {
    if (*form == 'S')
      add_schema(c, out, depth - 1);
    else if (*form == 'V')
      add_value(c, out, 1);
    else
      buf_putc(out, (char)(*form == '\'' ? '"' : *form));
  }
}

typedef struct {
  buf a, b, value;
} trial;

/* In the form, X and Y stand for the trial's schemas and V for its value. */
static schema_answer answer_of(const trial *t, const char *form) {
  buf text = {0};
  for (; *form; form++) {
    const buf *part = *form == 'X' ? &t->a : *form == 'Y' ? &t->b : *form == 'V' ? &t->value : NULL;
    buf_add(&text, part ? part->data : *form == '\'' ? "\"" : form, part ? part->len : 1);
  }
  cJSON *source = parse(text.data);
  cJSON *value = parse(t->value.data);
  schema *s = schema_compile(source, SCHEMA_2020_12);
  schema_problem problem = {0};
  schema_answer answer = schema_validate(s, value, &problem);
  schema_problem_free(&problem);
  schema_free(s);
  cJSON_Delete(source);
  cJSON_Delete(value);
  buf_free(&text);
  return answer;
}

static void expect(const trial *t, const char *form, int expected) {
  ck_assert_msg((int)answer_of(t, form) == expected, "%s where X is %s, Y is %s and V is %s", form,
                t->a.data, t->b.data, t->value.data);
}

START_TEST(the_validator_keeps_the_laws_of_logic) {
  chance c = {3};
  int seen[SCHEMA_VALID + 1] = {0};
  for (int round = 0; round < ROUNDS; round++) {
    trial t = {0};
    add_schema(&c, &t.a, 2);
    add_schema(&c, &t.b, 2);
    add_value(&c, &t.value, 2);
    int a = answer_of(&t, "X");
    int b = answer_of(&t, "Y");
    seen[a]++;
    expect(&t, "{'not':X}", SCHEMA_VALID - a);
    expect(&t, "{'allOf':[X,Y]}", a < b ? a : b);
    expect(&t, "{'anyOf':[X,Y]}", a > b ? a : b);
    expect(&t, "{'not':{'allOf':[{'not':X},{'not':Y}]}}", a > b ? a : b);
    expect(&t, "{'$ref':'#/$defs/a','$defs':{'a':X}}", a);
    expect(&t, "{'const':V}", SCHEMA_VALID);
    if (a != SCHEMA_UNKNOWN && b != SCHEMA_UNKNOWN) {
      expect(&t, "{'oneOf':[X,Y]}", a != b ? SCHEMA_VALID : SCHEMA_INVALID);
      expect(&t, "{'if':X,'then':Y,'else':false}", a < b ? a : b);
    }
    buf_free(&t.a);
    buf_free(&t.b);
    buf_free(&t.value);
  }
  for (int answer = 0; answer < COUNT(seen); answer++)
    ck_assert_int_gt(seen[answer], ROUNDS / 50);
}

void unit_add_tests(TCase *tests) {
  tcase_add_test(tests, printing_and_parsing_lose_nothing);
  tcase_add_test(tests, numbers_are_exact_however_they_are_spelt);
  tcase_add_test(tests, the_validator_keeps_the_laws_of_logic);
}
