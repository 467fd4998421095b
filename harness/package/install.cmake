# What is installed, and the packages that CPack makes of it.
include(GNUInstallDirs)
set(here "${CMAKE_CURRENT_LIST_DIR}")
set(data "${CMAKE_INSTALL_DATADIR}/mcpspar")

add_custom_command(OUTPUT mcpspar.1.gz
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:mcpspar>" -DVERSION=${PROJECT_VERSION}
    -P "${here}/manual.cmake"
  COMMAND gzip -9 -n -f mcpspar.1
  DEPENDS mcpspar "${here}/manual.cmake" "${here}/mcpspar.1.in" VERBATIM)
add_custom_target(manual ALL DEPENDS mcpspar.1.gz)

# A self-contained package has its libraries in lib/mcpspar/; the second path is that inside a wheel. Unlike RUNPATH,
# an RPATH also holds for what those libraries load, and needs no variable that a subject would inherit.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set_target_properties(mcpspar PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON
    INSTALL_RPATH "$ORIGIN/../lib/mcpspar;$ORIGIN/../data/lib/mcpspar")
  target_link_options(mcpspar PRIVATE LINKER:--disable-new-dtags)
endif()

install(TARGETS mcpspar)
install(FILES "${PROJECT_BINARY_DIR}/mcpspar.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${here}/completion.bash" RENAME mcpspar
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${here}/completion.zsh" RENAME _mcpspar
  DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY peers/drivers DESTINATION "${data}" USE_SOURCE_PERMISSIONS
  REGEX "/peers/drivers/(.*/)?(node_modules|__pycache__|\\.[^/n][^/]*|\\.node)$" EXCLUDE)
install(FILES "${here}/packaged.txt" DESTINATION "${data}/drivers")

# The annotations in the Lua source are its type definitions.
install(DIRECTORY harness/lua harness/script/types DESTINATION "${data}/lua/harness")
install(DIRECTORY peers requirements scenarios DESTINATION "${data}/lua"
  PATTERN drivers EXCLUDE PATTERN faults EXCLUDE)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "conformance harness for the Model Context Protocol")
set(CPACK_PACKAGE_DESCRIPTION
  "It plays a server against a client or a client against a server, judges the\n"
  "traffic against requirement IDs, and writes JUnit, TAP, HTML and Markdown.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_PACKAGE_CONTACT "The mcpspar project")
set(CPACK_PACKAGE_FILE_NAME "mcpspar-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nodejs (>= 20), npm, python3")
include(CPack)
