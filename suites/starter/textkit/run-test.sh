# Runs test/NAME.test.js and records the result in tests.log.
if node --test "test/$1.test.js"; then
  echo "$1 passed" >> tests.log
else
  echo "$1 failed" >> tests.log
  exit 1
fi
