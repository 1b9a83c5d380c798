#compdef foregone
# Completion of foregone for zsh. Where foregone offers no word, file names are completed.
_foregone() {
  local -a offered
  offered=(${(f)"$($words[1] completion next "${(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  offered=(${offered/$'\t'/:})
  if (($#offered)); then _describe foregone offered; else _files; fi
}
if [[ $funcstack[1] == _foregone ]]; then _foregone "$@"; else compdef _foregone foregone; fi
