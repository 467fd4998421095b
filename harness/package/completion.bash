# shellcheck shell=bash
# Completion for bash. Commands, options and names come from the program itself.

_mcpspar_names() {
  "$1" list "$2" | cut -d ' ' -f 1
}

_mcpspar() {
  # Bash breaks words at colons, which requirement IDs have.
  local words=() line=${COMP_LINE:0:COMP_POINT}
  read -r -a words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  local program=${words[0]} count=${#words[@]} choices=''
  local current=${words[count - 1]} previous=${words[count - 2]}

  if [[ " ${words[*]:0:count-1} " == *" -- "* ]]; then
    return
  elif ((count == 2)); then
    choices=$("$program" --help | sed -n 's/^  mcpspar \([a-z][a-z]*\).*/\1/p' | sort -u)
  elif [[ $current == -* ]]; then
    choices=$("$program" "${words[1]}" --help | sed '/^Example/,$d' | grep -o -E -e '--[a-z][a-z-]+' | sort -u)
  else
    case $previous in
      --scenario | serve) choices=$(_mcpspar_names "$program" scenarios) ;;
      --requirement | --require | explain) choices=$(_mcpspar_names "$program" requirements) ;;
      --profile | --revision | --set) choices=$(_mcpspar_names "$program" "${previous#--}s") ;;
      --transport) choices='http stdio' ;;
      --role) choices='client server' ;;
      list) choices='scenarios requirements profiles revisions settings' ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
  if [[ $current == *:* && $COMP_WORDBREAKS == *:* ]]; then
    COMPREPLY=("${COMPREPLY[@]#"${current%:*}:"}")
  fi
}

complete -o default -F _mcpspar mcpspar
