# Known failures.
expected:
# any version
- id: lifecycle:version:unsupported-32022
  reason: It reads no version.
  expires: 2999-01-01
