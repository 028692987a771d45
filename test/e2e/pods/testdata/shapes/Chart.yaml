apiVersion: v2
name: shapes
version: 1.0.0
