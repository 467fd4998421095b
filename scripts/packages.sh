# shellcheck shell=bash
# Finds what the other scripts need, and on Debian and Ubuntu installs what is missing.

# shellcheck source=peers/drivers/npm.sh
. peers/drivers/npm.sh
# shellcheck source=peers/drivers/python.sh
. peers/drivers/python.sh

# Each line names a Debian package, and how to tell that it is there.
BUILD_NEEDS='
build-essential       command cc
make                  command make
cmake                 command cmake
pkg-config            command pkg-config
libcjson-dev          library libcjson
libcurl4-openssl-dev  library libcurl
liblua5.4-dev         library lua5.4 lua-5.4 lua54
libuv1-dev            library libuv
libssl-dev            library libcrypto
libxml2-dev           library libxml-2.0
libyaml-dev           library yaml-0.1
libpcre2-dev          library libpcre2-8
zlib1g-dev            library zlib
'

NODE_NEEDS='
nodejs                command node
npm                   command npm
'

PYTHON_NEEDS='
python3               command python3
'

TEST_NEEDS='
check                 library check
python3               command python3
python3-venv          module ensurepip
libxml2-utils         command xmllint
perl                  command prove
util-linux            command flock
openssl               command openssl
cmark-gfm             command cmark-gfm
'

BROWSER_NEEDS='
chromium              command chromium
'

LINT_NEEDS='
git                   command git
clang-format          command clang-format
clang-tidy            command clang-tidy
lua-check             command luacheck
shellcheck            command shellcheck
flake8                command flake8
'

FUZZ_NEEDS='
clang                 command clang
libclang-rt-dev       runtime fuzzer
'

PACKAGE_NEEDS='
dpkg-dev              command dpkg-shlibdeps
file                  command file
zsh                   command zsh
mandoc                command mandoc
git                   command git
util-linux            command unshare
'

JAVA_NEEDS='
default-jdk-headless  command javac
maven                 command mvn
'

BENCHMARK_NEEDS='
python3               command python3
time                  program /usr/bin/time
iproute2              command ip
util-linux            command unshare
'

is_present() {
  local kind=$1 name
  shift
  for name in "$@"; do
    case $kind in
      command) command -v "$name" >/dev/null && return ;;
      program) [[ -x $name ]] && return ;;
      module) python3 -c "import $name" 2>/dev/null && return ;;
      library) pkg-config --exists "$name" 2>/dev/null && return ;;
      runtime) compgen -G "$(clang -print-runtime-dir 2>/dev/null)/libclang_rt.$name*.a" >/dev/null && return ;;
    esac
  done
  return 1
}

install_missing() {
  local group needs='' missing=() fields=() elevate=()
  for group in "$@"; do
    case $group in
      build) needs+=$BUILD_NEEDS ;;
      node) needs+=$NODE_NEEDS ;;
      python) needs+=$PYTHON_NEEDS ;;
      browser) needs+=$BROWSER_NEEDS ;;
      test) needs+=$TEST_NEEDS ;;
      lint) needs+=$LINT_NEEDS ;;
      fuzz) needs+=$FUZZ_NEEDS ;;
      package) needs+=$PACKAGE_NEEDS ;;
      java) needs+=$JAVA_NEEDS ;;
      benchmark) needs+=$BENCHMARK_NEEDS ;;
    esac
  done
  while read -r -a fields; do
    if ((${#fields[@]})) && ! is_present "${fields[@]:1}"; then
      missing+=("${fields[0]}")
    fi
  done <<<"$needs"
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || elevate=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${elevate[0]:-env}" >/dev/null; then
    echo "Install these packages (the names are Debian's) and run this again: ${missing[*]}" >&2
    return 1
  fi
  echo "Installing ${missing[*]}" >&2
  "${elevate[@]}" apt-get update -qq
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian 12 and Ubuntu up to 24.04 have a Node.js older than the SDKs run on. The drivers then get
# conda-forge's.
ensure_current_node() {
  local own=$PWD/peers/drivers/.node
  has_current_node node || has_current_node "$own/bin/node" && return
  if ! command -v micromamba >/dev/null; then
    echo "The TypeScript SDK needs Node.js 20 or later, and this is $(node --version). Install a newer one," \
      "or micromamba, and run this again. mcpspar itself needs neither: see scripts/install." >&2
    return 1
  fi
  echo "Installing Node.js 22 from conda-forge in $own" >&2
  micromamba create -y -q -p "$own" --override-channels -c conda-forge nodejs=22
}

# ensure_packages build|test|browser|lint|fuzz|package|java|benchmark...: those, and Node.js.
ensure_packages() {
  install_missing node "$@"
  ensure_current_node
}

# Installs the SDKs of the drivers that need only Node.js or Python.
install_sdks() {
  local pins
  install_packages "$PWD/peers/drivers/typescript-v1"
  install_packages "$PWD/peers/drivers/typescript-v2"
  for pins in "$PWD"/peers/drivers/*/requirements.txt; do
    find_python "${pins%/*}" >/dev/null
  done
}

# Installs what the tests take from npm and PyPI.
install_test_tools() {
  install_packages "$PWD/tests"
  install_packages "$PWD/tests/packages"
  find_python "$PWD/tests/packages" >/dev/null
}

processors() {
  getconf _NPROCESSORS_ONLN
}

# build_sanitized CMAKE_OPTION...: the one build that the tests and the fuzz targets share.
build_sanitized() {
  cmake -S . -B build-sanitized -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS='-O1 -gline-tables-only' -DMCPSPAR_SANITIZE=ON -DMCPSPAR_FUZZ=ON "$@"
  cmake --build build-sanitized --parallel "$(processors)"
}
