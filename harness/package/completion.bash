# shellcheck shell=bash
# Completion for bash. The choices come from the program, and where it has none they are files.

_mcpspar() {
  # COMP_WORDS is broken at colons, which requirement IDs have.
  local words=() line=${COMP_LINE:0:COMP_POINT} choice
  read -r -a words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  local current=${words[${#words[@]} - 1]} kept=''
  [[ $current == *:* && $COMP_WORDBREAKS == *:* ]] && kept=${current%:*}:

  COMPREPLY=()
  while read -r choice; do
    COMPREPLY+=("${choice#"$kept"}")
    [[ $choice == *[/:=] ]] && compopt -o nospace 2>/dev/null
  done < <("${words[0]/#\~/$HOME}" internal complete "${words[@]:1}" 2>/dev/null)
  return 0
}

complete -o default -F _mcpspar mcpspar
