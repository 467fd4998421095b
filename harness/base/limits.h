/* What both the C and the Lua go by. Lua has them from native.bounds. */
#ifndef MCPSPAR_LIMITS_H
#define MCPSPAR_LIMITS_H

enum {
  DEFAULT_TIMEOUT_MS = 5000,
  INSTALL_MS = 300000, /* more time to start, for a subject that writes INSTALL_MARK */
  OUTPUT_KEPT = 4096,  /* bytes from the end of a subject's output, for the reports */
};

#define INSTALL_MARK "mcpspar: installing"

#endif
