#include "harness/results/cells.h"

#include "harness/base/text.h"
#include "harness/results/results.h"

// clang-format off
static const record_type step_type = RECORD_TYPE(tour_step,
    {FIELD(tour_step, name), .always = true},
    {FIELD_OF(tour_step, verdict, FIELD_ENUM), .names = verdict_names},
    {FIELD(tour_step, reason)}, {FIELD(tour_step, at_fault)},
    {FIELD_OF(tour_step, exchange, FIELD_RECORDS), .type = &event_line_type});

const record_type cell_type = RECORD_TYPE(matrix_cell,
    {FIELD(matrix_cell, client), .always = true}, {FIELD(matrix_cell, server), .always = true},
    {FIELD(matrix_cell, era), .always = true}, {FIELD(matrix_cell, revision)},
    {FIELD(matrix_cell, transport), .always = true}, {FIELD(matrix_cell, scenario)},
    {FIELD_OF(matrix_cell, verdict, FIELD_ENUM), .names = verdict_names},
    {FIELD(matrix_cell, worked), .always = true}, {FIELD(matrix_cell, at_fault), .always = true},
    {FIELD(matrix_cell, waived)}, {FIELD(matrix_cell, reason)},
    {FIELD_OF(matrix_cell, steps, FIELD_RECORDS), .type = &step_type, .always = true});
// clang-format on

bool cell_has_run(const matrix_cell *cell, const scenario_run *run) {
  return text_is(run->name, cell->scenario) && text_is(run->revision, cell->revision) &&
         text_is(run->transport, cell->transport);
}

static bool is_blamed(const matrix_cell *cell, const char *role) {
  list_each (step, cell->steps) {
    if (text_is(step->at_fault, role))
      return true;
  }
  return false;
}

static void conclude(arena *a, matrix_cell *cell, scenario_runs runs, bool strict) {
  bool has_failed_step = false;
  bool blocks = false;
  bool is_any_waived = false;
  cell->verdict = cell->verdict == VERDICT_NOT_APPLICABLE ? cell->verdict : VERDICT_NOT_EXERCISED;
  cell->at_fault = (texts){0};
  list_each (step, cell->steps)
    has_failed_step = has_failed_step || step->verdict == VERDICT_FAIL;
  list_each (run, runs) {
    if (!cell_has_run(cell, run))
      continue;
    cell->verdict = run->verdict > cell->verdict ? run->verdict : cell->verdict;
    blocks = blocks || verdict_blocks(run->verdict, run->waived, strict);
    is_any_waived = is_any_waived || run->waived;
    if (verdict_blocks(run->verdict, false, strict) || is_blamed(cell, run->role))
      list_add(a, cell->at_fault, run->role);
  }
  /* What was left unjudged is no pass. */
  if (cell->reason && cell->verdict >= VERDICT_PASS && !blocks)
    cell->verdict = VERDICT_ERROR;
  cell->worked = cell->steps.count && !has_failed_step && !cell->reason;
  cell->waived = is_any_waived && !blocks && cell->verdict != VERDICT_ERROR;
}

void cells_conclude(arena *a, matrix_cells cells, scenario_runs runs, bool strict) {
  list_each (cell, cells)
    conclude(a, cell, runs, strict);
}
