# shellcheck shell=sh
# For the drivers of npm packages, which source this file.

# has_current_node PROGRAM: whether it is Node.js 20 or later, as the SDKs require.
has_current_node() {
  node_version=$("$1" --version 2>/dev/null) && node_version=${node_version#v} &&
    [ "${node_version%%.*}" -ge 20 ]
}

# has_packages FOLDER: whether what its lock file pins is installed.
has_packages() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed"
}

# writable_copy FOLDER: prints where the driver is in a copy of all the drivers, in the user's cache.
# Node.js looks for packages beside the code, so that has to be where they can be installed.
writable_copy() {
  cache=${XDG_CACHE_HOME:-$HOME/.cache}/mcpspar
  checksum=$(cd "$1/.." && find . -name '.?*' -prune -o -type f -exec cat {} + | cksum | tr ' ' -)
  if [ ! -d "$cache/drivers-$checksum" ]; then
    mkdir -p "$cache" && staging=$(mktemp -d "$cache/.install.XXXXXX") || return
    # Making a link is atomic, and fails if another driver was quicker.
    { cp -R "$1/../." "$staging" && chmod -R u+w "$staging" &&
      ln -sn "$staging" "$cache/drivers-$checksum" 2>/dev/null; } || rm -rf "$staging"
  fi
  cd "$cache/drivers-$checksum/${1##*/}" && pwd
}

# run_node FOLDER SCRIPT ARGUMENT...: becomes Node.js running a driver's script, with its SDK installed.
run_node() {
  folder=$1
  script=$2
  shift 2
  if { [ ! -w "$folder" ] || [ -e "$folder/../packaged.txt" ]; } && ! has_packages "$folder"; then
    folder=$(writable_copy "$folder") || exit
  fi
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
  echo "This needs Node.js 20 or later, and npm, on the PATH." >&2
  exit 1
}

# install_packages FOLDER: installs what the folder's lock file pins, unless that is already there.
# Standard output belongs to the protocol, and several drivers may do this at once.
install_packages() {
  has_packages "$1" && return
  # mcpspar waits longer for a subject that says this.
  echo "mcpspar: installing the npm packages of $1" >&2
  staging=$(mktemp -d "$1/.install.XXXXXX") || return
  cp "$1/package.json" "$1/package-lock.json" "$staging"
  if (cd "$staging" && npm ci --ignore-scripts --no-audit --no-fund </dev/null >&2); then
    cp "$1/package-lock.json" "$staging/node_modules/.installed"
    if ! has_packages "$1"; then
      rm -rf "$1/node_modules"
      mv "$staging/node_modules" "$1/"
    fi
  fi
  rm -rf "$staging"
  has_packages "$1"
}
