# Completion of foregone for bash. Where foregone offers no word, file names are completed.
_foregone() {
  local IFS=$' \t\n' word _
  COMPREPLY=()
  while read -r word _; do
    COMPREPLY+=("$word")
  done < <("$1" completion next "${COMP_WORDS[*]:0:COMP_CWORD} $2" 2>/dev/null)
}
complete -o default -F _foregone foregone
