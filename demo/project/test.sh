source ./stats.sh

check() {
  local got
  got=$($1)
  [[ $got == "$2" ]] || { echo "FAIL: $1 gave $got, not $2"; exit 1; }
}

check "sum 1 2 3" 6
check "mean 2 4 9" 5
echo "2 tests passed"
