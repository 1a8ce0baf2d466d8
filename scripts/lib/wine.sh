# shellcheck shell=bash
# Runs programs for Windows under Wine, in a prefix of the build's own.

# shellcheck source=scripts/lib/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# usage: use_wine NAME_OF_PREFIX
use_wine() {
  have wine || die "Wine is not installed"
  export WINEPREFIX=$build_root/$1 WINEDEBUG=-all LC_ALL=C.UTF-8
  # Wine would otherwise offer to fetch Mono and Gecko, and add entries to the desktop's menus.
  export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=d'
  if [[ ! -f $WINEPREFIX/isolens-stamp ]]; then
    env -u DISPLAY -u WAYLAND_DISPLAY wine winecfg -v win10 >&2
    wineserver --wait
    touch "$WINEPREFIX/isolens-stamp"
  fi
  # Starting Wine takes far longer than most commands do, so it stays for half a minute after the last one. Its services
  # start here, since they would keep the output of the first command open. The server fails if one is there already.
  wineserver --persistent=30 </dev/null &>/dev/null || true
  env -u DISPLAY -u WAYLAND_DISPLAY wine cmd /c exit </dev/null &>/dev/null
}
