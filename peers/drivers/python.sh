# shellcheck shell=sh
# For the drivers of Python packages, which source this file. In a driver's folder, requirements.in names the SDK
# in its first line, and requirements.txt pins all that it needs.

USER_CACHE=${XDG_CACHE_HOME:-${HOME:-}/.cache}/mcpspar

# Prints the real path, so that an environment stops being found when its version of Python is replaced.
current_python() {
  for candidate in python3 python3.14 python3.13 python3.12 python3.11; do
    "$candidate" -c 'import os, sys; assert sys.version_info >= (3, 11); import ensurepip
print(os.path.realpath(sys.executable))' 2>/dev/null </dev/null && return
  done
  echo "This needs Python 3.11 or later on the PATH, with its venv module (on Debian, python3-venv)." >&2
  return 1
}

# install_environment FOLDER LINK: makes LINK a virtual environment with what the folder pins. Standard output
# belongs to the protocol, and several drivers may do this at once.
install_environment() (
  python=$(current_python) || exit
  # mcpspar waits longer for a subject that says this.
  echo "mcpspar: installing the Python packages of ${1##*/} in ${2%/*}" >&2
  mkdir -p "${2%/*}" && staging=$(mktemp -d "${2%/*}/.install.XXXXXX") || exit
  trap 'rm -rf "$staging"' EXIT
  trap 'exit 1' HUP INT TERM
  if ! { "$python" -m venv "$staging" && "$staging/bin/python" -m pip install --quiet --disable-pip-version-check \
    --no-deps --only-binary :all: --requirement "$1/requirements.txt"; } </dev/null >&2; then
    echo "The packages in $1/requirements.txt could not be installed." >&2
    exit 1
  fi
  chmod go+rx "$staging"
  [ -x "$2/bin/python" ] || [ ! -L "$2" ] || rm -f "$2"
  # Making a link is atomic, and fails if another driver was quicker.
  if ln -sn "${staging##*/}" "$2" 2>/dev/null; then
    trap - EXIT
  fi
)

# find_python FOLDER: prints the interpreter that the folder's variable names, or else that of its own environment.
find_python() {
  variable=MCPSPAR_$(echo "${1##*/}" | tr a-z- A-Z_)
  if named=$(printenv "$variable") && [ -n "$named" ]; then
    read -r sdk <"$1/requirements.in"
    package=${sdk%%[[=]*} major=${sdk##*=} major=${major%%.*}
    case $("$named" -c "from importlib.metadata import version; print(version('$package'))" 2>/dev/null </dev/null) in
      "$major".*) echo "$named" && return ;;
    esac
    echo "$variable is $named, which is not a Python that has the package $package $major.x." >&2
    return 1
  fi
  name=.venv-$(cksum <"$1/requirements.txt" | tr ' ' -)
  environment=$1/$name
  if [ ! -x "$environment/bin/python" ] && { [ ! -w "$1" ] || [ -e "$1/../packaged.txt" ]; }; then
    environment=$USER_CACHE/${1##*/}/$name
  fi
  [ -x "$environment/bin/python" ] || install_environment "$1" "$environment" || return
  echo "$environment/bin/python"
}

# run_python FOLDER SCRIPT ARGUMENT...: becomes Python running a driver's script, with its SDK installed.
run_python() {
  python=$(find_python "$1") || exit
  script=$1/$2
  # Compiled files in a package's folder would outlive the package.
  [ ! -e "$1/../packaged.txt" ] || export PYTHONDONTWRITEBYTECODE=1
  export PYTHONPATH="$1/../shared/python${PYTHONPATH:+:$PYTHONPATH}"
  # httpx would send even loopback traffic to a proxy that the environment names.
  export no_proxy="127.0.0.1,localhost${no_proxy:+,$no_proxy}"
  shift 2
  exec "$python" "$script" "$@"
}
