/* What the shells' completion scripts offer for a word. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/option_table.h"
#include "reports/report.h"

/* There are hundreds of names, so each is offered only up to its next "/" or ":". */
static void offer(cJSON *choices, const char *typed, const char *name) {
  size_t len = strlen(typed);
  if (strncmp(name, typed, len) != 0)
    return;
  len += strcspn(name + len, "/:");
  char *part = text_format("%.*s", (int)len + 1, name);
  if (!json_has_text(choices, part))
    json_push_text(choices, part);
  free(part);
}

/* Offers each word of `words`, with `prefix` before it. */
static void offer_words(cJSON *choices, const char *typed, const char *prefix, const char *words) {
  for (size_t len; (len = strcspn(words, " ")); words += len + (words[len] == ' ')) {
    char *name = text_format("%s%.*s", *words == '-' ? "" : prefix, (int)len, words);
    offer(choices, typed, name);
    free(name);
  }
}

static void offer_formats(cJSON *choices, const char *typed, const char *command) {
  if (text_is(command, "list") || text_is(command, "diff")) {
    offer_words(choices, typed, "", "text json");
    return;
  }
  for (const report_format *format = report_formats; format->name; format++)
    offer(choices, typed, format->name);
}

static void offer_items(cJSON *choices, const char *typed, const char *command, const cJSON *items,
                        const char *key) {
  bool is_role = text_is(command, "server") || text_is(command, "client");
  scope s = {.role = is_role ? command : text_is(command, "serve") ? "client" : NULL};
  json_each (item, items) {
    if (!key || scope_has_role(&s, item))
      offer(choices, typed, key ? json_text(item, key) : item->valuestring);
  }
}

static void offer_names(cJSON *choices, const char *typed, const char *command, const char *of) {
  catalogue *c = cli_load_catalogue(&(run_options){0});
  if (text_is(of, "--scenario") || text_is(of, "serve")) {
    offer_items(choices, typed, command, catalogue_scenarios(c), "name");
  } else if (text_is(of, "--requirement") || text_is(of, "--require") || text_is(of, "explain")) {
    offer_items(choices, typed, command, catalogue_requirements(c), "id");
  } else if (text_is(of, "--revision")) {
    offer_items(choices, typed, command, catalogue_revisions(c), NULL);
  } else if (text_is(of, "--profile")) {
    offer_items(choices, typed, command, catalogue_profiles(c), NULL);
    offer(choices, typed, "all");
  } else if (text_is(of, "--set")) {
    json_each (setting, catalogue_settings(c)) {
      char *name = text_format("%s=", setting->string);
      offer(choices, typed, name);
      free(name);
    }
  }
  catalogue_free(c);
}

cJSON *cli_complete(const char *command, const char *accepted, const char *previous,
                    const char *typed) {
  cJSON *choices = cJSON_CreateArray();
  /* The word is the value of an option, or else an operand of the command. */
  bool is_value = strncmp(previous, "--", 2) == 0 && option_find(previous + 2)->read;
  const char *of = is_value ? previous : command;
  if (!is_value && *typed == '-') {
    offer_words(choices, typed, "--", accepted);
    offer(choices, typed, "--help");
  } else if (text_is(of, "--format")) {
    offer_formats(choices, typed, command);
  } else if (text_is(of, "--transport")) {
    offer_words(choices, typed, "", "http stdio");
  } else if (text_is(of, "--role")) {
    offer_words(choices, typed, "", "client server");
  } else if (text_is(of, "list")) {
    offer_words(choices, typed, "", "scenarios requirements profiles revisions settings");
  } else {
    offer_names(choices, typed, command, of);
  }
  return choices;
}
