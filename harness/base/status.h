/* The exit statuses. When several hold, the highest counts. */
#ifndef MCPSPAR_STATUS_H
#define MCPSPAR_STATUS_H

typedef enum {
  STATUS_PASSED = 0,
  STATUS_FAILED = 1,
  STATUS_USAGE = 2,
  STATUS_UNJUDGED = 3,
} exit_status;

#endif
