# shellcheck shell=bash
# What every script needs. Source it first.

root=$(CDPATH='' cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
build_root=$root/build

say() { printf 'isolens: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

have() { type -P -- "$1" >/dev/null; }

# usage: with_lock NAME COMMAND...
# One holder at a time. The system drops the lock when its holder dies, so none is ever stale.
with_lock() (
  mkdir -p -- "$build_root/locks"
  exec 9>"$build_root/locks/$1"
  if ! flock --nonblock 9; then
    say "waiting for another run to finish with '$1'"
    flock 9
  fi
  "${@:2}"
)

# A stamp is written last, so whatever was interrupted has none and is done again.
# usage: stamp_is FILE TEXT
stamp_is() { [[ -f $1 && $(<"$1") == "$2" ]]; }

# Shows the comment at the top of the running script.
usage() {
  sed -n '1d; /^#/!q; s/^# \?//p' "$0" >&2
  exit 2
}

# usage: cached_setting BUILD_DIR NAME
cached_setting() { sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"; }
