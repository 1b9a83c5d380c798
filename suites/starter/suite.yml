# Ten small tasks. They need Node.js 18 or newer, and no network.
version: 1
needs: [node]
tasks:
  - name: write-and-test
    prompt: >-
      Add src/initials.js, which exports initials(name): the first letter of each word, in upper case, so
      "ada lovelace" gives "AL". Add test/initials.test.js in the style of the other tests, and run it.
    folder: textkit
    changes: [src, test/initials.test.js]
    checkFolder: checks/initials
    check: grep -q assert test/initials.test.js && node --test test/initials.test.js test/hidden.test.js

  - name: repair
    prompt: "`node --test` fails. Fix the code, not the test."
    folder: invoice
    changes: [src]
    check: node --test

  - name: repair-twice
    prompt: seconds("45s") in src/seconds.js gives 5. Fix that, and make sure that `node --test` passes.
    folder: durations
    changes: [src]
    check: node --test

  - name: rename-across-files
    prompt: >-
      Rename the function words to splitWords everywhere, and keep the file names. `node --test` must still pass.
    folder: textkit
    changes: [src]
    checkFolder: checks/rename
    check: "! grep -rE '\\bwords\\(' src && node --test test/{words,slug,title,wrap}.test.js"

  - name: three-test-files
    prompt: >-
      Run `sh run-test.sh NAME` once each for slug, title and wrap, in that order. Stop at the first that fails,
      and tell me the result.
    folder: textkit
    changes: [tests.log]
    check: printf '%s passed\n' slug title wrap | cmp - tests.log

  - name: eight-test-files
    prompt: >-
      Run `sh run-test.sh NAME` once each for indent, plural, quote, slug, title, truncate, words and wrap, in
      that order. Stop at the first that fails, and tell me the result.
    folder: textkit
    changes: [tests.log]
    check: printf '%s passed\n' indent plural quote slug title truncate words wrap | cmp - tests.log

  - name: failure-mid-chain
    prompt: >-
      Run `node --check src/page.js`, then `node --test`, then `node build.js`. If one fails, fix the code and go
      on from there.
    folder: site
    changes: [src, dist]
    check: node --test && grep -qF 'Why 1 &lt; 2' dist/index.html

  - name: add-option
    prompt: Give greet.js an option --shout that prints the greeting in upper case. Add it to README.md, and try it.
    folder: greeter
    changes: [greet.js, README.md]
    check: >-
      test "$(node greet.js --shout --formal Kim)" = 'GOOD DAY, KIM!' && test "$(node greet.js)" = 'Hello, world!'
      && grep -q -e --shout README.md

  - name: release
    prompt: >-
      Release 1.5.0: set the version in package.json, turn the heading Unreleased in CHANGELOG.md into 1.5.0, and
      see that `node --test` passes.
    folder: textkit
    changes: [package.json, CHANGELOG.md]
    check: >-
      test "$(node -p 'require("./package.json").version')" = 1.5.0 && grep -Eq '^## \[?1\.5\.0' CHANGELOG.md
      && grep -q '^## 1.4.2' CHANGELOG.md

  - name: exploration
    prompt: >-
      How many seconds does the production deployment wait before it retries a job? Change nothing, and end your
      answer with the number.
    folder: service
    changes: []
    check: test "$(grep -oE '[0-9]+' <<< "$ANSWER" | tail -n 1)" = 45
