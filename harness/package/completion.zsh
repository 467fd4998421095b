#compdef mcpspar
# Completion for zsh. The choices come from the program, and where it has none they are files.

local end=$words[(i)--]
local -a choices

if ((end < CURRENT)); then
  shift $end words
  ((CURRENT -= end))
  _normal
  return
fi
choices=($(${~words[1]} internal complete "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null))
compadd -S '' -- ${(M)choices:#*[/:=]}
compadd -- ${choices:#*[/:=]}
(($#choices)) || _files
