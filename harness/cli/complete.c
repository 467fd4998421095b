/* The words that options and operands may be, and what the shells' completion scripts offer of
 * them. */
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/results/report.h"

static texts words(arena *a, const char *spaced) {
  texts list = {0};
  texts_split(a, &list, spaced, ' ');
  return list;
}

texts cli_format_names(arena *a, const command *cmd) {
  if (cmd->writes_no_report)
    return words(a, "text json");
  texts names = {0};
  for (const report_format *format = report_formats; format->name; format++)
    list_add(a, names, format->name);
  return names;
}

texts cli_option_names(arena *a, const command *cmd) {
  texts names = {0};
  for (const cli_option *opt = option_table; opt->name; opt++) {
    if (opt->commands & cmd->id)
      list_add(a, names, arena_format(a, "--%s", opt->name));
  }
  return names;
}

static texts choices(choice_kind kind, const command *cmd, const catalogue *c) {
  arena *a = c->arena;
  texts list = {0};
  switch (kind) {
  case CHOOSE_FORMAT:
    return cli_format_names(a, cmd);
  case CHOOSE_TRANSPORT:
    return words(a, "http stdio");
  case CHOOSE_ROLE:
    return words(a, "client server gateway");
  case CHOOSE_LIST:
    return words(a, "scenarios requirements profiles revisions settings");
  case CHOOSE_REVISION:
    return c->revisions;
  case CHOOSE_SCENARIO:
    return catalogue_scenario_names(c, cmd->role);
  case CHOOSE_REQUIREMENT:
    return catalogue_ids(c, cmd->role);
  case CHOOSE_PROFILE:
    texts_merge(a, &list, c->profiles);
    list_add(a, list, "all");
    return list;
  case CHOOSE_SETTING:
    list_each (setting, c->settings)
      list_add(a, list, arena_format(a, "%s=", setting->name));
    return list;
  default:
    return list;
  }
}

/* What follows "--" is the subject's. */
static texts candidates(arena *a, int count, char **typed) {
  const command *cmd = cli_find_command(typed[0]);
  for (int i = 1; i < count - 1; i++)
    cmd = text_is(typed[i], "--") ? NULL : cmd;
  if (count == 1 || !cmd)
    return count == 1 ? cli_command_names(a) : (texts){0};
  const char *previous = typed[count - 2];
  const cli_option *opt = strncmp(previous, "--", 2) == 0 ? option_find(previous + 2) : NULL;
  bool is_value = opt && opt->read;
  if (!is_value && *typed[count - 1] == '-') {
    texts names = cli_option_names(a, cmd);
    texts_merge(a, &names, cmd->has_subject ? TEXTS("--") : (texts){0});
    return names;
  }
  const catalogue *c = cli_load_catalogue(
      a, &(run_options){.description = (const char *)description_file[0].source});
  return choices(is_value ? opt->choices : cmd->operands, cmd, c);
}

/* There are hundreds of names, so each is offered only up to its next "/" or ":". */
exit_status cli_complete(arena *a, int count, char **typed) {
  const char *start = typed[count - 1];
  size_t len = strlen(start);
  texts offered = {0};
  texts all = candidates(a, count, typed);
  list_each (name, all) {
    const char *part =
        strncmp(name, start, len) != 0
            ? NULL
            : arena_format(a, "%.*s\n", (int)(len + strcspn(name + len, "/:") + 1), name);
    if (part && !texts_has(offered, part))
      list_add(a, offered, part);
  }
  buf out = {0};
  texts_join(&out, offered, "", "");
  return cli_print(&out, STATUS_PASSED);
}
