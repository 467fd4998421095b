/* From ECMA-262's syntax to PCRE2's. What only PCRE2 has is refused, since a validator in another
 * language would read it otherwise, or not at all. */
#include <ctype.h>
#include <stdlib.h>

#include "harness/json/schema/pattern.h"

#define SPACES                                                                                     \
  "\\t-\\r "                                                                                       \
  "\\xA0\\x{1680}\\x{2000}-\\x{200A}\\x{2028}\\x{2029}\\x{202F}\\x{205F}\\x{3000}\\x{FEFF}"
#define NON_SPACES                                                                                 \
  "\\x00-\\x08\\x0E-\\x1F!-\\x9F\\xA1-\\x{167F}\\x{1681}-\\x{1FFF}\\x{200B}-\\x{2027}"             \
  "\\x{202A}-\\x{202E}\\x{2030}-\\x{205E}\\x{2060}-\\x{2FFF}\\x{3001}-\\x{FEFE}"                   \
  "\\x{FF00}-\\x{10FFFF}"
#define HEX "0123456789abcdefABCDEF"

/* The general categories, which PCRE2 knows only by their short names. Which scripts and binary
 * properties it has, and what they hold, depends on its version. */
static const char *const CATEGORIES[][2] = {
    {"L", "Letter"},
    {"LC", "Cased_Letter"},
    {"Lu", "Uppercase_Letter"},
    {"Ll", "Lowercase_Letter"},
    {"Lt", "Titlecase_Letter"},
    {"Lm", "Modifier_Letter"},
    {"Lo", "Other_Letter"},
    {"M", "Mark"},
    {"M", "Combining_Mark"},
    {"Mn", "Nonspacing_Mark"},
    {"Mc", "Spacing_Mark"},
    {"Me", "Enclosing_Mark"},
    {"N", "Number"},
    {"Nd", "Decimal_Number"},
    {"Nd", "digit"},
    {"Nl", "Letter_Number"},
    {"No", "Other_Number"},
    {"P", "Punctuation"},
    {"P", "punct"},
    {"Pc", "Connector_Punctuation"},
    {"Pd", "Dash_Punctuation"},
    {"Ps", "Open_Punctuation"},
    {"Pe", "Close_Punctuation"},
    {"Pi", "Initial_Punctuation"},
    {"Pf", "Final_Punctuation"},
    {"Po", "Other_Punctuation"},
    {"S", "Symbol"},
    {"Sm", "Math_Symbol"},
    {"Sc", "Currency_Symbol"},
    {"Sk", "Modifier_Symbol"},
    {"So", "Other_Symbol"},
    {"Z", "Separator"},
    {"Zs", "Space_Separator"},
    {"Zl", "Line_Separator"},
    {"Zp", "Paragraph_Separator"},
    {"C", "Other"},
    {"Cc", "Control"},
    {"Cc", "cntrl"},
    {"Cf", "Format"},
    {"Cs", "Surrogate"},
    {"Co", "Private_Use"},
    {"Cn", "Unassigned"},
};

typedef struct {
  buf *out;
  const char *at;
  bool in_class;
  bool has_category;
} translator;

static bool take(translator *t, const char *word) {
  size_t len = strlen(word);
  bool is_next = strncmp(t->at, word, len) == 0;
  t->at += is_next ? len : 0;
  return is_next;
}

/* -1 unless `count` hex digits come next. */
static long take_hex(translator *t, size_t count) {
  char digits[8] = {0};
  if (count == 0 || count >= sizeof digits || strspn(t->at, HEX) < count)
    return -1;
  memcpy(digits, t->at, count);
  t->at += count;
  return strtol(digits, NULL, 16);
}

static long take_unicode(translator *t) {
  if (take(t, "{")) {
    long point = take_hex(t, strspn(t->at, HEX));
    return take(t, "}") ? point : -1;
  }
  long high = take_hex(t, 4);
  if (high < 0xD800 || high > 0xDBFF || !take(t, "\\u"))
    return high;
  long low = take_hex(t, 4);
  return low >= 0xDC00 && low <= 0xDFFF ? 0x10000 + ((high - 0xD800) << 10) + low - 0xDC00 : -1;
}

static bool add_point(translator *t, long point) {
  buf_printf(t->out, "\\x{%lX}", (unsigned long)point);
  return point >= 0;
}

static bool add_set(translator *t, const char *members) {
  buf_printf(t->out, t->in_class ? "%s" : "[%s]", members);
  /* A set cannot begin a range. */
  if (t->in_class && take(t, "-"))
    buf_puts(t->out, "\\-");
  return true;
}

static bool take_property_name(translator *t, const char *name) {
  return strcspn(t->at, "}") == strlen(name) && take(t, name) && take(t, "}");
}

static bool add_property(translator *t, char letter) {
  if (!take(t, "{"))
    return false;
  if (take_property_name(t, "ASCII"))
    return add_set(t, letter == 'p' ? "\\x00-\\x7F" : "\\x80-\\x{10FFFF}");
  if (!take(t, "General_Category="))
    take(t, "gc=");
  for (size_t i = 0; i < sizeof CATEGORIES / sizeof *CATEGORIES; i++) {
    const char *name = CATEGORIES[i][0];
    if (take_property_name(t, name) || take_property_name(t, CATEGORIES[i][1])) {
      buf_printf(t->out, "\\%c{%s}", letter, strcmp(name, "LC") == 0 ? "L&" : name);
      t->has_category = true;
      return true;
    }
  }
  return false;
}

static bool add_escape(translator *t) {
  char letter = *t->at;
  if (!letter || !isascii(letter))
    return false;
  t->at++;
  switch (letter) {
  case 's':
    return add_set(t, SPACES);
  case 'S':
    return add_set(t, NON_SPACES);
  case 'd':
  case 'D':
  case 'w':
  case 'W':
    return add_set(t, (char[]){'\\', letter, '\0'});
  case 'v':
    return add_point(t, '\v');
  case '0':
    return !isdigit((unsigned char)*t->at) && add_point(t, 0);
  case 'x':
    return add_point(t, take_hex(t, 2));
  case 'u':
    return add_point(t, take_unicode(t));
  case 'c':
    return isalpha((unsigned char)*t->at) && add_point(t, *t->at++ % 32);
  case 'p':
  case 'P':
    return add_property(t, letter);
  default:
    buf_printf(t->out, "\\%c", letter);
    return !isalpha(letter) || strchr("bBfnrt", letter) || (letter == 'k' && *t->at == '<');
  }
}

/* Whether what follows `previous` outside a class makes something that ECMA-262 lacks: a verb, an
 * option or another kind of group, a possessive repeat, or a repeat with no lower bound or with
 * spaces, which only some versions of PCRE2 take for a repeat. */
static bool is_foreign(char previous, const char *next) {
  if (previous == '(')
    return *next == '*' || (*next == '?' && (!next[1] || !strchr(":=!<", next[1])));
  if (previous == '{')
    return *next == ',' || strspn(next, "0123456789, \t") > strspn(next, "0123456789,");
  return strchr("*+?", previous) && *next == '+';
}

static bool add_next(translator *t) {
  if (take(t, "\xC0\x80"))
    return add_point(t, 0);
  char next = *t->at++;
  if (next == '\\')
    return add_escape(t);
  if (t->in_class) {
    t->in_class = next != ']';
    /* PCRE2 would take these for a part of a POSIX class, such as [:alpha:]. */
    buf_printf(t->out, strchr("[:.=", next) ? "\\%c" : "%c", next);
    return true;
  }
  if (next == '.') {
    buf_puts(t->out, "[^\\n\\r\\x{2028}\\x{2029}]");
    return true;
  }
  t->in_class = next == '[';
  buf_putc(t->out, next);
  return !is_foreign(next, t->at);
}

bool pattern_translate(buf *out, const char *source, bool *has_category) {
  translator t = {.out = out, .at = source};
  while (*t.at) {
    if (!add_next(&t))
      return false;
  }
  *has_category = t.has_category;
  return true;
}
