#include <stdio.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/results/scope.h"
#include "tests/unit/unit.h"

START_TEST(printable_text_is_inert) {
  buf out = {0};
  text_add_printable(&out, BYTES("a\n\033[2J\0\xFF\xC2\x9B\xE2\x80\xA8\xEF\xBF\xBF\xC3\xA9"));
  ck_assert_str_eq(out.data, "a\\n\\u001b[2J\\u0000\\xff\\u009b\\u2028\\uffff\xC3\xA9");
  buf_free(&out);
}

static const char *const words[] = {
    "plain", "",      "two words",        "it's", "$HOME `id` \"x\"",
    "*",     "a\\nb", "line\nbreak's \\", "~",    "A=b",
};

START_TEST(a_shell_reads_back_the_word) {
  buf word = {0};
  buf command = {0};
  buf_puts(&word, "printf %s ");
  text_add_shell_word(&word, words[_i]);
  ck_assert_ptr_null(strchr(word.data, '\n'));
  buf_puts(&command, "bash -c ");
  text_add_shell_word(&command, word.data);
  FILE *shell = popen(command.data, "r"); // NOLINT(cert-env33-c): the shell is what is asked
  char echoed[64] = {0};
  ck_assert_uint_eq(fread(echoed, 1, sizeof echoed - 1, shell), strlen(words[_i]));
  ck_assert_str_eq(echoed, words[_i]);
  ck_assert_int_eq(pclose(shell), 0);
  buf_free(&word);
  buf_free(&command);
}

START_TEST(base64_spans_blocks) {
  char zeros[3073] = {0};
  buf out = {0};
  text_add_base64(&out, zeros, sizeof zeros);
  ck_assert_uint_eq(strspn(out.data, "A"), 4098);
  ck_assert_str_eq(out.data + 4098, "==");
  buf_free(&out);
}

START_TEST(patterns_match_whole_parts) {
  ck_assert(scope_pattern_matches("client/mrtr", "client/mrtr/retry"));
  ck_assert(scope_pattern_matches("client/mrtr/", "client/mrtr/retry"));
  ck_assert(scope_pattern_matches("*/bare-404", "client/lifecycle/fallback/bare-404"));
  ck_assert(scope_pattern_matches("mrtr:retry", "mrtr:retry:fresh-id"));
  ck_assert(scope_pattern_matches("odd[1].lua", "odd[1].lua"));
  ck_assert(!scope_pattern_matches("client/lifecycle/fallback", "client/lifecycle/fallback-any"));
  ck_assert(!scope_pattern_matches("", "client"));
}

void unit_add_tests(TCase *tests) {
  tcase_add_test(tests, printable_text_is_inert);
  tcase_add_loop_test(tests, a_shell_reads_back_the_word, 0, COUNT(words));
  tcase_add_test(tests, base64_spans_blocks);
  tcase_add_test(tests, patterns_match_whole_parts);
}
