# shellcheck shell=sh
# For the drivers of npm packages, which source this file.

# has_current_node PROGRAM: whether it is Node.js 20 or later, as the SDKs require.
has_current_node() {
  node_version=$("$1" --version 2>/dev/null) && node_version=${node_version#v} &&
    [ "${node_version%%.*}" -ge 20 ]
}

# run_node FOLDER SCRIPT ARGUMENT...: becomes Node.js running a driver's script, with its SDK installed.
run_node() {
  folder=$1
  script=$2
  shift 2
  # scripts/packages.sh puts one here if the system's is too old.
  for node in node "$folder/../.node/bin/node"; do
    if has_current_node "$node"; then
      install_packages "$folder" || exit
      # A stdio server is started very often. It needs no certificates, which take Node.js 0.1 s to read.
      [ "$*" != --stdio ] || unset NODE_EXTRA_CA_CERTS
      export NODE_COMPILE_CACHE="${NODE_COMPILE_CACHE:-$folder/node_modules/.cache}"
      exec "$node" "$folder/$script" "$@"
    fi
  done
  echo "This needs Node.js 20 or later, and npm. scripts/demo installs both." >&2
  exit 1
}

# install_packages FOLDER: installs what the folder's lock file pins, unless that is already there.
# Standard output belongs to the protocol, and several drivers may do this at once.
install_packages() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
  # mcpspar waits longer for a subject that says this.
  echo "mcpspar: installing the npm packages of $1" >&2
  staging=$(mktemp -d "$1/.install.XXXXXX") || return
  cp "$1/package.json" "$1/package-lock.json" "$staging"
  if (cd "$staging" && npm ci --ignore-scripts --no-audit --no-fund </dev/null >&2); then
    cp "$1/package-lock.json" "$staging/node_modules/.installed"
    if ! cmp -s "$1/package-lock.json" "$1/node_modules/.installed"; then
      rm -rf "$1/node_modules"
      mv "$staging/node_modules" "$1/"
    fi
  fi
  rm -rf "$staging"
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed"
}
