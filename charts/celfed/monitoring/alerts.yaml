# Prometheus rules. docs/reference/metrics.md describes the metrics.
groups:
- name: celfed
  rules:
  - alert: CelfedAdmissionErrors
    expr: sum by (namespace, job) (rate(celfed_admission_duration_seconds_count{result="error"}[5m])) > 0
    for: 10m
    labels: {severity: critical}
    annotations:
      summary: "The webhook cannot judge some requests."
  - alert: CelfedAdmissionSlow
    expr: histogram_quantile(0.99, sum by (namespace, job, le) (rate(celfed_admission_duration_seconds_bucket[5m]))) > 1
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: "One review in a hundred takes more than a second."
  - alert: CelfedWebhookNotInPlace
    expr: rate(controller_runtime_reconcile_errors_total{controller="webhook-configuration"}[5m]) > 0
    for: 10m
    labels: {severity: critical}
    annotations:
      summary: "The webhook's rules cannot be written, or the API server cannot reach it."
  - alert: CelfedPolicyErrors
    expr: sum by (namespace, job, policy) (rate(celfed_admission_violations_total{verdict="error"}[15m])) > 0
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: "An expression of {{ $labels.policy }} ends in an error."
  - alert: CelfedCertificateExpires
    expr: celfed_webhook_certificate_expiry_timestamp_seconds - time() < 30 * 86400
    for: 1h
    labels: {severity: warning}
    annotations:
      summary: "The webhook's certificate is missing, or was not renewed."
  - alert: CelfedMemberNotReady
    expr: celfed_member_ready == 0
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: "Member {{ $labels.member }} is not ready."
  - alert: CelfedBrakeEngaged
    expr: max by (namespace, job) (celfed_brake_engaged_members) > 0
    for: 1m
    labels: {severity: critical}
    annotations:
      summary: "The hub has lost some of its past, and withdraws nothing from {{ $value }} members. Run celfed brake."
  - alert: CelfedReplicasUnplaced
    expr: celfed_unplaced_replicas > 0
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: "{{ $value }} replicas fit nowhere."
  - alert: CelfedObjectsUnscheduled
    expr: celfed_placements_unscheduled > 0
    for: 1h
    labels: {severity: warning}
    annotations:
      summary: "{{ $value }} objects are not placed as their policies ask. Run celfed status."
  - alert: CelfedCopiesHeld
    expr: celfed_placements_held > 0
    for: 1h
    labels: {severity: info}
    annotations:
      summary: "{{ $value }} Placements have a copy that gets no updates."
  - alert: CelfedDeliverySlow
    expr: histogram_quantile(0.99, sum by (namespace, job, le) (rate(celfed_propagation_delivery_lag_seconds_bucket[10m]))) > 60
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: "Changes take more than a minute to reach members."
