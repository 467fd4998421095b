/* The "matrix" command: a project's clients against its servers. */
#include "harness/run/matrix.h"

#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/config.h"
#include "harness/cli/inputs.h"

/* Names narrow the subjects of their own role only. */
static bool is_chosen(const options *o, const project_subject *member) {
  bool is_narrowed = false;
  list_each (other, o->subjects)
    is_narrowed |= text_is(other->role, member->role) && texts_has(o->operands, other->name);
  return (!is_narrowed || texts_has(o->operands, member->name)) &&
         (!member->transport || scope_list_allows(o->run.scope.transports, member->transport));
}

/* Returns false after printing what is wrong. */
static bool add_subjects(const options *o, const char *role, matrix_subjects *subjects) {
  size_t before = subjects->count;
  list_each (member, o->subjects) {
    options own;
    if (!text_is(member->role, role) || !is_chosen(o, member))
      continue;
    if (!config_subject(o, member, true, &own))
      return false;
    if (own.run.host || own.run.official_driver) {
      cli_usage_error(
          "%s has no driver that could make the tour; name the clients that have, as in "
          "mcpspar matrix CLIENT...",
          member->name);
      return false;
    }
    own.run.name = member->name;
    list_add(o->arena, *subjects, ARENA_COPY(o->arena, &own.run));
  }
  if (subjects->count == before)
    cli_usage_error("%s has no %s under \"subjects\"%s, and a matrix needs both roles", o->config,
                    role, before && o->run.scope.transports.count ? " on that transport" : "");
  return subjects->count > before;
}

/* What the file asks of "run" would mean something else here, or could never be met. */
static void drop_rules_of_run(options *o) {
  o->run.rules = (gate_rules){0};
  o->against = (texts){0};
  o->run.scope.catalogue = 0;
  o->run.scope.profiles = option_was_typed(o, "profile") ? o->run.scope.profiles : (texts){0};
  o->run.scope.revisions = option_was_typed(o, "revision") ? o->run.scope.revisions : (texts){0};
}

static const char *repeated_options(const options *o) {
  buf out = {0};
  buf_puts(&out, options_repeat(o, COMMAND_MATRIX));
  list_each (profile, o->run.scope.profiles) {
    buf_puts(&out, " --profile ");
    text_add_shell_word(&out, profile);
  }
  if (option_was_typed(o, "config")) {
    buf_puts(&out, " --config ");
    text_add_shell_word(&out, o->config);
  }
  return arena_take(o->arena, &out);
}

static void publish_unfinished(void *context) {
  const options *o = context;
  cli_publish_unfinished(o, o->run.out);
}

exit_status cli_matrix(options *o) {
  if (!config_read(o, true) || !config_check_operands(o))
    return STATUS_USAGE;
  drop_rules_of_run(o);
  matrix_subjects subjects = {0};
  if (!add_subjects(o, "client", &subjects) || !add_subjects(o, "server", &subjects) ||
      !inputs_prepare_gate(o))
    return STATUS_USAGE;
  run_hooks hooks = {.begun = o->run.out ? publish_unfinished : NULL,
                     .context = o,
                     .catalogue = cli_load_catalogue(o->arena, &o->run)};
  if (!hooks.catalogue || !cli_claim_out(o))
    return STATUS_USAGE;
  o->run.repeated = repeated_options(o);
  buf error = {0};
  const results *r =
      matrix_execute(cli_new_loop(o->arena), o->arena, &o->run, subjects, &hooks, &error);
  return cli_no_error(&error) ? cli_publish(o, r, STDOUT_FILENO) : STATUS_USAGE;
}
