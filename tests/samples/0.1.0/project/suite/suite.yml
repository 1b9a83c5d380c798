version: 1
tasks:
  - { name: answer, prompt: Say yes, folder: start, changes: [], check: '[ "$ANSWER" = yes ]' }
