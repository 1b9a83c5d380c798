# The same actions as in with-reuse.yml, one request for each.
- calls:
    - { tool: read, args: { path: stats.sh } }
- text: sum subtracts where it should add.
  calls:
    - { tool: edit, args: { path: stats.sh, old_string: total - number, new_string: total + number } }
- calls:
    - { tool: bash, args: { command: bash test.sh } }
- when: "FAIL: mean"
  text: There is a second fault. mean divides by 2, not by the count.
  calls:
    - { tool: edit, args: { path: stats.sh, old_string: / 2, new_string: "/ $#" } }
- calls:
    - { tool: bash, args: { command: bash test.sh } }
- when: tests passed
  calls:
    - { tool: write, args: { path: NEWS, content: "Fix sum and mean.\n" } }
- text: Fixed sum and mean in stats.sh; the tests pass.
