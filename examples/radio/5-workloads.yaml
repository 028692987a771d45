# Ordinary manifests, which say nothing of the fleet.
apiVersion: v1
kind: ConfigMap
metadata: {name: stations, namespace: radio}
data: {STATIONS: "jazz,news,talk"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: stream, namespace: radio}
spec:
  replicas: 12
  selector: {matchLabels: {app: stream}}
  template:
    metadata: {labels: {app: stream}}
    spec:
      containers:
      - name: stream
        image: images.example.com/radio/stream:3.1
        envFrom: [{configMapRef: {name: stations}}]
        resources: {requests: {cpu: 250m, memory: 128Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: stream, namespace: radio}
spec:
  selector: {app: stream}
  ports: [{port: 8000}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: profiles, namespace: listeners}
spec:
  replicas: 5
  selector: {matchLabels: {app: profiles}}
  template:
    metadata: {labels: {app: profiles}}
    spec:
      containers: [{name: profiles, image: "images.example.com/radio/profiles:1.7"}]
