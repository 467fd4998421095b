#include "harness/results/verdict.h"

const char *const level_names[LEVEL_END + 1] = {"", "MUST", "SHOULD", "POLICY"};

const char *const verdict_names[VERDICT_END + 1] = {
    "", "not-applicable", "not-exercised", "pass", "error", "warn", "fail",
};
