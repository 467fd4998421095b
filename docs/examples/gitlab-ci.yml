# .gitlab-ci.yml, in a repository that has mcpspar as the submodule tools/mcpspar.
stages: [judge, gate]

variables:
  GIT_SUBMODULE_STRATEGY: normal

default:
  # Any image of Debian or Ubuntu in which your server runs.
  image: debian:12
  before_script:
    - tools/mcpspar/scripts/install .mcpspar
    - export PATH="$PWD/.mcpspar/bin:$PATH"

judge:
  stage: judge
  parallel: 3
  # The gate decides, and it refuses a shard that failed or is missing.
  allow_failure: true
  script:
    - mcpspar server --catalogue 2 --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX" -- ./my-server
  artifacts:
    when: always
    paths: [shards]

gate:
  stage: gate
  script:
    - mcpspar gate shards/* --min-coverage must=90 --out reports
  artifacts:
    when: always
    paths: [reports]
    reports:
      junit: reports/junit.xml
