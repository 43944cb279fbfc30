# Checks the PyTorch that is installed in the job, in four shards. Set SCATTERCHECK to a git URL or a path for pip.
default:
  image: python:3.11
  before_script:
    - pip install "$SCATTERCHECK"

shard:
  stage: test
  parallel: 4
  script:
    # Install your own build here.
    - pip install torch
    # The merge gives the verdict, and fails if this leaves no result or only part of one.
    - >-
      scattercheck run --target torch --no-install --profile ci --baseline scattercheck-baseline.json
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX" || true
  artifacts:
    paths:
      - shards/*/result.json

conformance:
  stage: test
  needs: [shard]
  script:
    - scattercheck merge shards/*
  artifacts:
    when: always
    paths:
      - scattercheck-report
    reports:
      junit: scattercheck-report/junit.xml
