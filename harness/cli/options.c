/* Parsing the options, and repeating them. Which of them go together is each command's concern. */
#include <ctype.h>
#include <getopt.h>
#include <string.h>

#include "harness/base/limits.h"
#include "harness/base/nearest.h"
#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/run/mask.h"

/* getopt_long tells a long option by its place in the table, counted from above every letter. */
enum { FIRST_LONG = 256 };

const cli_option *option_find(const char *name) {
  const cli_option *opt = option_table;
  while (opt->name && !text_is(opt->name, name))
    opt++;
  return opt->name ? opt : NULL;
}

bool option_store(options *o, const cli_option *opt, const char *value) {
  void *member = (char *)o + opt->offset;
  list_add(o->arena, o->given, ARENA_COPY(o->arena, &(given_option){opt, value}));
  if (opt->read)
    return opt->read(o->arena, member, value);
  *(bool *)member = true;
  return true;
}

bool option_was_typed(const options *o, const char *name) {
  for (size_t i = 0; i < o->typed; i++) {
    if (text_is(o->given.items[i]->option->name, name))
      return true;
  }
  return false;
}

/* The table in the two forms that getopt_long takes. The leading "-" returns operands in place, so
 * that only what follows "--" is left over. */
static struct option *for_getopt(arena *a, const char **letters) {
  int count = 0;
  while (option_table[count].name)
    count++;
  struct option *list = arena_alloc(a, (count + 1) * sizeof *list);
  *letters = "-:";
  for (int i = 0; i < count; i++) {
    const cli_option *opt = &option_table[i];
    list[i] = (struct option){opt->name, opt->read ? required_argument : no_argument, NULL,
                              FIRST_LONG + i};
    if (opt->letter)
      *letters = arena_format(a, "%s%c%s", *letters, opt->letter, opt->read ? ":" : "");
  }
  return list;
}

static const cli_option *option_for(int code) {
  const cli_option *opt = option_table;
  while (opt->name && opt->letter != code && opt - option_table != code - FIRST_LONG)
    opt++;
  return opt;
}

/* What follows an "=" may be a secret, so it is not repeated. */
static void refuse_option(const options *o, const char *word, bool exists) {
  const char *typed = arena_format(o->arena, "%.*s", (int)strcspn(word, "="), word);
  const char *advice = "";
  if (!exists && strlen(word) > strlen("--xy"))
    advice = arena_format(o->arena, "; the nearest is %s",
                          nearest_name(cli_option_names(o->arena, o->command), typed));
  cli_usage_error("%s has no option %s%s; see \"mcpspar %s --help\"", o->command->name, typed,
                  advice, o->command->name);
}

static bool read_option(options *o, int code, const char *word) {
  const cli_option *opt = option_for(code);
  if (code == ':')
    cli_usage_error("%s needs a value", word);
  else if (!(opt->commands & o->command->id))
    refuse_option(o, word, opt->name != NULL);
  else if (option_store(o, opt, optarg))
    return true;
  else if (opt->form & OPTION_HEADER)
    cli_usage_error("--%s takes %s", opt->name, opt->takes);
  else
    cli_usage_error("--%s takes %s, not \"%s\"", opt->name, opt->takes, optarg);
  return false;
}

static bool check_format(const options *o) {
  texts formats = cli_format_names(o->arena, o->command);
  if (texts_has(formats, o->run.format))
    return true;
  buf names = {0};
  texts_join(&names, formats, ", ", " or ");
  cli_usage_error("--format takes %s, not \"%s\"", arena_take(o->arena, &names), o->run.format);
  return false;
}

bool options_parse(options *o, int argc, char **argv) {
  o->run.timeout_ms = DEFAULT_TIMEOUT_MS;
  o->run.format = "text";
  for (int i = 1; i < argc; i++) {
    if (!text_is_utf8(argv[i], strlen(argv[i]))) {
      cli_usage_error("an argument is not UTF-8: %s", argv[i]);
      return false;
    }
  }
  const char *letters = NULL;
  const struct option *known = for_getopt(o->arena, &letters);
  bool ok = true;
  for (int at = 1, code; (code = getopt_long(argc, argv, letters, known, NULL)) != -1;
       at = optind) {
    if (code == 1) {
      list_add(o->arena, o->operands, optarg);
      if (o->command->passes_on)
        break;
    } else if (ok)
      ok = read_option(o, code, argv[at]);
    else if (option_for(code)->commands & o->command->id) /* for --out and --against */
      option_store(o, option_for(code), optarg);
  }
  o->typed = o->given.count;
  texts *rest = o->command->has_subject ? &o->run.command : &o->operands;
  for (int i = optind; i < argc; i++)
    list_add(o->arena, *rest, argv[i]);
  return ok && (o->help || check_format(o));
}

/* In place of a credential, a variable with the name that it had there. The shell refuses to go on,
 * and names the variable, until the user has set it. */
static void add_variable(buf *out, const char *prefix, const char *before, const char *end) {
  while (end > before && !isalnum((unsigned char)end[-1]))
    end--;
  const char *name = end;
  while (name > before && (isalnum((unsigned char)name[-1]) || name[-1] == '-' || name[-1] == '_'))
    name--;
  name += strspn(name, "-0123456789");
  buf_printf(out, "\"${%s%s", prefix, name < end ? "" : "SECRET");
  for (; name < end; name++)
    buf_putc(out, (char)(*name == '-' ? '_' : toupper((unsigned char)*name)));
  buf_puts(out, ":?}\"");
}

static void add_masked_word(arena *a, buf *out, const char *word, const char *previous) {
  const char *rest = word;
  buf_putc(out, ' ');
  for (const char *mask; (mask = strstr(rest, MASK)); rest = mask + strlen(MASK)) {
    if (mask > rest)
      text_add_shell_word(out, arena_format(a, "%.*s", (int)(mask - rest), rest));
    const char *prefix = text_is(previous, "--header") ? "HEADER_" : "";
    add_variable(out, prefix, mask > word ? rest : previous,
                 mask > word ? mask : strchr(previous, '\0'));
  }
  if (*rest || rest == word)
    text_add_shell_word(out, rest);
}

const char *options_repeat(const options *o, command_set by) {
  arena *a = o->arena;
  texts words = {0};
  list_each (given, o->given) {
    const cli_option *opt = given->option;
    if (!(opt->form & OPTION_RERUN) || !(opt->commands & by))
      continue;
    list_add(a, words, arena_format(a, "--%s", opt->name));
    if (opt->form & OPTION_HEADER && !o->run.keep_secrets)
      list_add(a, words,
               arena_format(a, "%.*s: " MASK, (int)strcspn(given->value, ":"), given->value));
    else if (opt->read)
      list_add(a, words, given->value);
  }
  texts subject_words = by == COMMAND_CHECK || o->run.mcp_config ? (texts){0} : o->run.command;
  if (subject_words.count)
    list_add(a, words, "--");
  list_each (word, subject_words)
    list_add(a, words, word);
  texts masked = mask_texts(a, &o->run, words);
  buf out = {0};
  for (size_t i = 0; i < words.count; i++) {
    const char *previous = i ? words.items[i - 1] : "";
    /* That one takes a file, whatever its name suggests. */
    add_masked_word(a, &out, (text_is(previous, "--issuer-key") ? words : masked).items[i],
                    previous);
  }
  return arena_take(a, &out);
}
