# shellcheck shell=sh
# For the drivers of the Python SDK, which source this file.

PYTHON_V1_PACKAGES='mcp=1.28.1'
USER_CACHE=${XDG_CACHE_HOME:-${HOME:-}/.cache}/mcpspar

# has_sdk FOLDER PYTHON: whether that interpreter has the SDK that the driver in FOLDER is for.
has_sdk() {
  "$2" "$1/../shared/python/has_sdk.py" "${1##*-v}" 2>/dev/null </dev/null
}

# install_python_v1 FOLDER: makes FOLDER/.conda. Standard output belongs to the protocol, and several
# drivers may do this at once. An environment cannot be moved, so a link to it is what appears.
install_python_v1() {
  # mcpspar waits longer for a subject that says this.
  echo "mcpspar: installing $PYTHON_V1_PACKAGES from conda-forge in $1" >&2
  mkdir -p "$1" && staging=$(mktemp -d "$1/.install.XXXXXX") || return
  [ -e "$1/.conda" ] || rm -f "$1/.conda"
  # The package there does not bring cryptography, which it signs JWTs with.
  if ! micromamba create -y -q -p "$staging/env" --override-channels -c conda-forge \
    "$PYTHON_V1_PACKAGES" cryptography </dev/null >&2 || ! ln -sn "$staging/env" "$1/.conda" 2>/dev/null; then
    rm -rf "$staging"
  fi
}

# find_python FOLDER VARIABLE: prints the interpreter that the variable names, or else one that will do.
find_python() {
  major=${1##*-v}
  if named=$(printenv "$2") && [ -n "$named" ]; then
    has_sdk "$1" "$named" && echo "$named" && return
    echo "$2 is $named, which is not a Python that has the package mcp $major.x." >&2
    return 1
  fi
  home=$1
  if [ -e "$1/../packaged.txt" ] || { [ ! -w "$1" ] && [ ! -d "$1/.conda" ]; }; then
    home=$USER_CACHE/${1##*/}
  fi
  for python in "$home/.conda/bin/python" python3 python; do
    has_sdk "$1" "$python" && echo "$python" && return
  done
  if [ "$major" = 1 ] && command -v micromamba >/dev/null; then
    install_python_v1 "$home"
    has_sdk "$1" "$home/.conda/bin/python" && echo "$home/.conda/bin/python" && return
  fi
  echo "This needs a Python that has the package mcp $major.x, on the PATH or named by $2." >&2
  [ "$major" != 1 ] || echo "It installs one itself if it finds micromamba." >&2
  return 1
}

# run_python FOLDER VARIABLE SCRIPT ARGUMENT...: becomes Python running a driver's script.
run_python() {
  python=$(find_python "$1" "$2") || exit
  script=$1/$3
  # Compiled files in a package's folder would outlive the package.
  if [ -w "$1" ] && [ -e "$1/../packaged.txt" ]; then
    export PYTHONPYCACHEPREFIX="${PYTHONPYCACHEPREFIX:-$USER_CACHE/pycache}"
  fi
  export PYTHONPATH="$1/../shared/python${PYTHONPATH:+:$PYTHONPATH}"
  # httpx would send even loopback traffic to a proxy that the environment names.
  export no_proxy="127.0.0.1,localhost${no_proxy:+,$no_proxy}"
  shift 3
  exec "$python" "$script" "$@"
}
