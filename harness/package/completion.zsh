#compdef mcpspar
# Completion for zsh. Commands, options and names come from the program itself.

local program=$words[1] previous=$words[CURRENT-1] end=$words[(i)--]
local -a choices

if ((end < CURRENT)); then
  shift $end words
  ((CURRENT -= end))
  _normal
  return
elif ((CURRENT == 2)); then
  choices=($($program --help | sed -n 's/^  mcpspar \([a-z][a-z]*\).*/\1/p'))
elif [[ $PREFIX == -* ]]; then
  choices=($($program $words[2] --help | sed '/^Example/,$d' | grep -o -E -e '--[a-z][a-z-]+'))
else
  case $previous in
    --scenario | serve) choices=($($program list scenarios | cut -d ' ' -f 1)) ;;
    --requirement | --require | explain) choices=($($program list requirements | cut -d ' ' -f 1)) ;;
    --profile | --revision | --set) choices=($($program list ${previous#--}s | cut -d ' ' -f 1)) ;;
    --transport) choices=(http stdio) ;;
    --role) choices=(client server) ;;
    list) choices=(scenarios requirements profiles revisions settings) ;;
  esac
fi
compadd -- ${(u)choices} || _files
