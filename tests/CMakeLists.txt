pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# A test takes part by being in its folder.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}" unit/main.c)
  target_link_libraries(${name} PRIVATE engine PkgConfig::CHECK)
  add_test(NAME unit.${name} COMMAND ${name})
  set_tests_properties(unit.${name} PROPERTIES LABELS quick)
endforeach()

add_executable(lua_runner lua/runner.c)
target_link_libraries(lua_runner PRIVATE engine)
file(GLOB lua_tests CONFIGURE_DEPENDS lua/test_*.lua)
foreach(source IN LISTS lua_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_test(NAME lua.${name} COMMAND lua_runner tests.lua.${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(lua.${name} PROPERTIES LABELS quick)
endforeach()

# What is long in Lua or in an SDK, and short in C, gains little from the sanitizers.
set(MCPSPAR_PLAIN "" CACHE FILEPATH "A build without sanitizers, for the longest tests")
set(plain "$<TARGET_FILE:mcpspar>")
if(MCPSPAR_PLAIN)
  set(plain "${MCPSPAR_PLAIN}")
endif()

file(GLOB python_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" e2e/test_*.py interop/test_*.py)
foreach(source IN LISTS python_tests)
  string(REGEX REPLACE "\\.py$" "" name "${source}")
  string(REPLACE "/" "." name "${name}")
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v tests.${name}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  if(NOT MCPSPAR_PLAIN OR name MATCHES "^e2e.test_(bad_subjects|check|cli|gate|project|proxy|reports|stored)$")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "MCPSPAR=$<TARGET_FILE:mcpspar>")
  else()
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "MCPSPAR=${plain};ASAN_OPTIONS=")
  endif()
  # The quick tier leaves out what needs Node.js or an SDK, and what waits for timeouts or fills limits.
  if(NOT name MATCHES "^interop|ci_examples|floods|html|limits|package|runaways|steadiness|supervision")
    set_tests_properties(${name} PROPERTIES LABELS quick)
  endif()
  if(name MATCHES "^interop|ci_examples|gate|html|package|proxy|reports|supervision")
    set_tests_properties(${name} PROPERTIES COST 50)
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 800)
endforeach()
set_tests_properties(e2e.test_html PROPERTIES SKIP_REGULAR_EXPRESSION "The browser test is skipped")

foreach(role client server gateway)
  add_test(NAME selftest.${role} COMMAND "${plain}" selftest --brief --role ${role})
  # The costliest tests start first.
  set_tests_properties(selftest.${role} PROPERTIES COST 100 TIMEOUT 1400)
endforeach()
add_test(NAME selftest.sanitized COMMAND mcpspar selftest client/subscriptions server/messages)

# For the quick tier. In the whole, those by role have this.
if(NOT MCPSPAR_PLAIN)
  add_test(NAME selftest.reference COMMAND "${plain}" selftest reference)
  set_tests_properties(selftest.reference PROPERTIES COST 40 LABELS quick)
endif()
