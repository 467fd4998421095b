cmake_minimum_required(VERSION 3.16)
project(mcpspar VERSION 0.1.0 LANGUAGES C)

option(MCPSPAR_TESTS "Build the tests, which need Check" OFF)
option(MCPSPAR_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MCPSPAR_FUZZ "Build the fuzz targets, which need Clang" OFF)
option(MCPSPAR_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET
  libcjson libcurl libuv>=1.41 libcrypto libxml-2.0 yaml-0.1 libpcre2-8 zlib)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua)
if(NOT LUA_VERSION MATCHES "^5\\.4")
  message(FATAL_ERROR "mcpspar needs Lua 5.4, and pkg-config found Lua ${LUA_VERSION}")
endif()

add_compile_definitions(_DEFAULT_SOURCE _DARWIN_C_SOURCE MCPSPAR_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
  -Wmissing-prototypes -Wvla)
# harness/json/record.c fills in a list of any type as a list of pointers.
add_compile_options(-fno-strict-aliasing)
if(MCPSPAR_WERROR)
  add_compile_options(-Werror)
endif()
if(MCPSPAR_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(MCPSPAR_SANITIZE)
endif()

add_executable(embed harness/embed/embed.c)
target_link_libraries(embed PRIVATE PkgConfig::LUA)

# embed(TABLE text|compiled FILE...): generates TABLE.c, which holds the files.
function(embed table form)
  add_custom_command(OUTPUT ${table}.c
    COMMAND embed "${PROJECT_BINARY_DIR}/${table}.c" ${table} ${form} ${ARGN}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" DEPENDS embed ${ARGN} VERBATIM)
endfunction()

# A file takes part by being in its folder.
file(GLOB_RECURSE lua_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  harness/lua/*.lua requirements/*.lua peers/*.lua scenarios/*.lua)
list(FILTER lua_files EXCLUDE REGEX "^peers/drivers/")
embed(compiled_files compiled ${lua_files})

file(GLOB page_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  reports/page/*.css reports/page/*.js)
embed(page_files text ${page_files})

file(GLOB_RECURSE engine_files CONFIGURE_DEPENDS harness/*.c reports/*.c)
list(FILTER engine_files EXCLUDE REGEX "/harness/(cli|embed)/[^/]*$")
add_library(engine STATIC ${engine_files} compiled_files.c page_files.c)
target_include_directories(engine PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(engine PUBLIC PkgConfig::LIBS PkgConfig::LUA m)
if(MCPSPAR_FUZZ)
  target_compile_options(engine PRIVATE -fsanitize=fuzzer-no-link)
endif()

add_executable(describe harness/embed/describe.c)
target_link_libraries(describe PRIVATE engine)
set(description "${PROJECT_BINARY_DIR}/description.json")
add_custom_command(OUTPUT "${description}" COMMAND describe "${description}" DEPENDS describe VERBATIM)
embed(description_file text "${description}")

file(GLOB cli_files CONFIGURE_DEPENDS harness/cli/*.c)
add_executable(mcpspar ${cli_files} description_file.c)
target_link_libraries(mcpspar PRIVATE engine)
include(harness/package/install.cmake)

if(MCPSPAR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MCPSPAR_TESTS OR MCPSPAR_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
