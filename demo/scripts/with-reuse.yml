# A scripted model that writes down, with each edit, the calls that it has already decided on.
- calls:
    - { tool: read, args: { path: stats.sh } }
- text: sum subtracts where it should add.
  calls:
    - tool: edit
      args:
        path: stats.sh
        old_string: total - number
        new_string: total + number
        then:
          - { run: bash test.sh, expect: { stdout_contains: tests passed } }
          - { tool: write, args: { path: NEWS, content: "Fix sum.\n" } }
          - { say: Fixed sum in stats.sh; the tests pass. }
- when: "FAIL: mean"
  text: There is a second fault. mean divides by 2, not by the count.
  calls:
    - tool: edit
      args:
        path: stats.sh
        old_string: / 2
        new_string: "/ $#"
        then:
          - { run: bash test.sh, expect: { stdout_contains: tests passed } }
          - { tool: write, args: { path: NEWS, content: "Fix sum and mean.\n" } }
          - { say: Fixed sum and mean in stats.sh; the tests pass. }
