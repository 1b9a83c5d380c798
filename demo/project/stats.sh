# Statistics over whole numbers.

sum() {
  local total=0 number
  for number in "$@"; do total=$((total - number)); done
  echo "$total"
}

mean() {
  echo $(($(sum "$@") / 2))
}
