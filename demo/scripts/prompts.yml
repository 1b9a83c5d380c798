# A scripted model that writes a detector and its tests, and then plays the four roles of a task.
- when: Write a detector
  text: |
    {"name": "word-reversal",
     "description": "Spells a quoted lower-case word backwards.",
     "trigger": "Spell \"[a-z]+\" backwards",
     "source": "function detect(text) return text:match('\"(%l+)\"'):reverse() end"}
- when: Write tests
  text: |
    {"tests": [
      {"prompt": "Spell \"stressed\" backwards", "value": "desserts"},
      {"prompt": "Spell \"a\" backwards", "value": "a"},
      {"prompt": "Spell \"level\" backwards", "value": "level"},
      {"prompt": "Spell \"parts\" backwards", "value": "strap"},
      {"prompt": "Spell \"guard\" backwards", "value": "draug"},
      {"prompt": "Spell \"foregone\" backwards", "value": "enogerof"},
      {"prompt": "Spell \"\" backwards", "value": null},
      {"prompt": "Spell \"parts\" aloud", "value": null},
      {"prompt": "Spell the last word backwards", "value": null}]}

- when: Prepare a handout
  text: |
    {"subtasks": [
      {"index": 1, "title": "Tabulate the squares", "instruction": "Tabulate the first ten squares.", "artifacts": ["squares.csv"]},
      {"index": 2, "title": "Work out the exercise", "instruction": "What is 25 * 25?", "artifacts": []},
      {"index": 3, "title": "Lay out the handout", "instruction": "Lay out the table and the exercise.",
       "artifacts": ["handout.md"], "depends_on": [1, 2]}]}
- when: Tabulate the first ten
  calls:
    - { tool: bash, args: { command: 'for n in {1..10}; do echo $n,$((n*n)); done | tee squares.csv' } }
- when: 10,100
  text: squares.csv has the ten squares.
- when: Lay out the table
  calls:
    - { tool: bash, args: { command: '{ cat squares.csv; echo "Exercise: 25 squared (625)"; } | tee handout.md' } }
- when: 25 squared
  text: handout.md has the table and the exercise.
- when: handout.md
  text: '{"passed": true, "score": 90, "feedback": "The squares are right."}'
- when: '"verdict"'
  text: handout.md lists the first ten squares and sets one exercise; squares.csv has the table alone.
