status:
  startTime: "2020-01-01T00:00:00Z"
  conditions:
  - {type: FailureTarget, status: "True", lastTransitionTime: "2020-01-01T00:01:00Z"}
  - {type: Failed, status: "True", lastTransitionTime: "2020-01-01T00:01:00Z"}
