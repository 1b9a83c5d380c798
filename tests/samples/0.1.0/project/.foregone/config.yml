- id: agent
  config:
    maxSteps: 77
