# The fleet of the manual's guides. On a hub, `celfed join` creates these, and celfed fills in their status.
apiVersion: celfed.io/v1alpha1
kind: MemberCluster
metadata: {name: eu-1, labels: {env: prod, region: eu}}
status: {allocatable: {cpu: "16"}}
---
apiVersion: celfed.io/v1alpha1
kind: MemberCluster
metadata: {name: eu-2, labels: {env: prod, region: eu}}
status: {allocatable: {cpu: "8"}}
---
apiVersion: celfed.io/v1alpha1
kind: MemberCluster
metadata: {name: us-1, labels: {env: prod, region: us}}
status: {allocatable: {cpu: "24"}}
---
apiVersion: celfed.io/v1alpha1
kind: MemberCluster
metadata: {name: lab, labels: {env: test, region: eu}}
status: {allocatable: {cpu: "4"}}
