# Writes mcpspar.1, with the --help of each command of PROGRAM in it.

# Help is laid out for a fixed width, and a manual page for any. Each line is told by its indent.
function(as_roff variable text)
  string(REPLACE "\\" "\\e" text "\n${text}")
  string(REPLACE "'" "\\(aq" text "${text}")
  # An option or a form of a command, with its meaning beside it or under it.
  string(REGEX REPLACE "\n  ((-|mcpspar )[^\n]*[^ \n])  +" "\n.TP\n\\\\fB\\1\\\\fR\n" text "${text}")
  string(REPLACE ",\n  -" ", -" text "${text}")
  string(REGEX REPLACE "\n  (-[^\n]*)" "\n.TP\n\\\\fB\\1\\\\fR" text "${text}")
  # A usage or an example.
  string(REGEX REPLACE "\n(Usage:)? +(mcpspar [^\n]*)" "\n.br\n\\\\fB\\2\\\\fR" text "${text}")
  string(REGEX REPLACE "\n +" "\n" text "${text}")
  string(REPLACE "\n\n" "\n.PP\n" text "${text}")
  string(REPLACE ".PP\n.TP" ".TP" text "${text}")
  string(REGEX REPLACE "^\n\\.br\n" "" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(STRIP "${text}" text)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

execute_process(COMMAND "${PROGRAM}" --help OUTPUT_VARIABLE overview)
string(REGEX REPLACE ".*Usage:\n(.*)\n\nExamples:.*" "\\1" usage "${overview}")
as_roff(SYNOPSIS "${usage}")

string(REGEX MATCHALL "  mcpspar [a-z]+" names "${usage}")
list(TRANSFORM names REPLACE "  mcpspar " "")
list(REMOVE_DUPLICATES names)
set(COMMANDS "")
foreach(name IN LISTS names)
  execute_process(COMMAND "${PROGRAM}" ${name} --help OUTPUT_VARIABLE help)
  string(REGEX REPLACE "\nExit status: 0 passed.*" "" help "${help}")
  as_roff(help "${help}")
  string(APPEND COMMANDS ".SS ${name}\n${help}\n")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
string(TIMESTAMP DATE "%Y-%m-%d" UTC)
configure_file("${CMAKE_CURRENT_LIST_DIR}/mcpspar.1.in" mcpspar.1 @ONLY)
