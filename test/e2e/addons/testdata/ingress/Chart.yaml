apiVersion: v2
name: ingress
description: An ingress controller with the usual parts of an add-on.
version: 1.0.0
