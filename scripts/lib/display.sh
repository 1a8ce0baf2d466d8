# shellcheck shell=bash
# A private virtual display, so that tests never touch the user's desktop.

# usage: with_virtual_display COMMAND...
# With no Xvfb the command runs with no display at all, and `why_no_display` says why.
# shellcheck disable=SC2034 # the caller reads it
with_virtual_display() {
  local number announced
  why_no_display=''
  unset DISPLAY WAYLAND_DISPLAY
  if ! have Xvfb; then
    why_no_display="Xvfb is not installed"
  else
    # Xvfb picks a free display, and prints its number once it is ready.
    exec {announced}< <(exec Xvfb -displayfd 1 -screen 0 1920x1200x24 -nolisten tcp -noreset 2>/dev/null </dev/null)
    xvfb_pid=$!
    trap 'kill "$xvfb_pid" 2>/dev/null || true' EXIT
    if read -r -t 30 -u "$announced" number; then
      export DISPLAY=:$number XDG_SESSION_TYPE=x11
    else
      why_no_display="Xvfb did not start"
    fi
  fi
  "$@"
}
