version: 1
description: Run the commands
steps:
  - run: echo one
  - run: echo two
