- id: shell
  config:
    timeout: 66
