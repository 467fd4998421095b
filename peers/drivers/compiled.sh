# shellcheck shell=sh
# For the drivers in compiled languages, which source this file.

# For programs that start often and do little. The JVM's own warnings would go to standard output.
JAVA_OPTIONS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable'

# needs DESCRIPTION PROGRAM...: fails, and says what to install, unless all are on the PATH.
needs() {
  description=$1
  shift
  for tool in "$@"; do
    command -v "$tool" >/dev/null && continue
    echo "This needs $description on the PATH, and $tool is not there." >&2
    return 1
  done
}

# Each build_LANGUAGE FOLDER OUTPUT leaves its programs in OUTPUT/bin, and what else it made in OUTPUT/work.

build_go() {
  needs 'Go 1.26 or later' go &&
    CGO_ENABLED=0 GOWORK=off go -C "$1" build -buildvcs=false -o "$2/bin/" ./cmd/...
}

# Cargo.pins is Cargo.lock without the lines that name a registry. Cargo is asked for those.
build_rust() {
  needs 'Rust 1.88 or later, and a C compiler,' cargo cc || return
  cd "$2/work" && rm -rf Cargo.* src && cp "$1/Cargo.toml" . && ln -s "$1/src" src &&
    cargo generate-lockfile --quiet && source=$(grep -m 1 '^source = ' Cargo.lock) &&
    awk -v source="$source" '/^checksum = / { print source } { print }' "$1/Cargo.pins" >Cargo.lock &&
    cargo build --quiet --locked --target-dir target && ln -f target/debug/client target/debug/server "$2/bin"
}

build_java() {
  needs 'a JDK 17 or later, and Maven,' javac jar mvn && rm -rf "${2:?}"/bin/* "$2/work/classes" &&
    MAVEN_OPTS="$JAVA_OPTIONS ${MAVEN_OPTS-}" mvn --quiet --batch-mode --file "$1/pom.xml" -Doutput="$2" \
      dependency:copy-dependencies &&
    javac --release 17 -encoding UTF-8 -proc:none -cp "$2/bin/*" -d "$2/work/classes" "$1"/src/mcpspar/*.java \
      "$1"/src/mcpspar/*/*.java && jar -c -f "$2/bin/mcpspar.jar" -C "$2/work/classes" . || return
  # A short conversation in each era leaves an archive of the classes that it loaded, for later starts to map.
  # shellcheck disable=SC2086
  MCPSPAR_FIXTURE_DATA="$1/../shared/fixtures.json" java $JAVA_OPTIONS -XX:ArchiveClassesAtExit="$2/bin/classes.jsa" \
    -cp "$2/bin/*" -Dorg.slf4j.simpleLogger.defaultLogLevel=error mcpspar.server.Main --stdio \
    <"$1/warm-up.jsonl" >/dev/null
}

# built LANGUAGE FOLDER: prints where the programs are, and builds them first if the sources are new.
built() {
  sources=$(cd "$2" && find . ../compiled.sh ../shared -name '.?*' -prune -o \
    -path '../shared/*' ! -path "../shared/$1*" -prune -o -type f -exec cat {} + | cksum | tr ' ' -)
  output=$2/.build
  if [ -e "$2/../packaged.txt" ] || { [ ! -w "$2" ] && [ ! -e "$output/from-$sources" ]; }; then
    output=${XDG_CACHE_HOME:-$HOME/.cache}/mcpspar/${2##*/}-$sources
  fi
  if [ ! -e "$output/from-$sources" ]; then
    needs util-linux flock && mkdir -p "$output" || return
    # mcpspar waits longer for a subject that says this.
    echo "mcpspar: installing the SDK of $2, and building in $output" >&2
    # Standard output belongs to the protocol. Of several that start at once, the first builds.
    (
      flock 9 || exit
      [ ! -e "$output/from-$sources" ] || exit 0
      rm -f "$output"/from-* && mkdir -p "$output/bin" "$output/work" && "build_$1" "$2" "$output" || exit
      # Only a checkout is built a second time.
      [ "$output" = "$2/.build" ] || rm -rf "$output/work"
      : >"$output/from-$sources"
    ) 9>"$output/lock" </dev/null >&2 || return
  fi
  echo "$output/bin"
}

# run_built LANGUAGE FOLDER PROGRAM ARGUMENT...: becomes a driver's client or server.
run_built() {
  programs=$(built "$1" "$2") || exit
  export MCPSPAR_FIXTURE_DATA="$2/../shared/fixtures.json"
  language=$1
  program=$3
  shift 3
  [ "$language" = java ] || exec "$programs/$program" "$@"
  needs 'Java 17 or later' java || exit
  # shellcheck disable=SC2086
  exec java $JAVA_OPTIONS -XX:SharedArchiveFile="$programs/classes.jsa" -cp "$programs/*" "mcpspar.$program.Main" "$@"
}
