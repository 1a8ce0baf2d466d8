# shellcheck shell=bash
# Fetches micromamba from its makers, for a machine that has no conda-style package manager.

micromamba_version=2.9.0-0
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
micromamba_releases=https://github.com/mamba-org/micromamba-releases/releases/download

is_pinned_micromamba() { [[ -f $1 && $(sha256sum <"$1") == "$micromamba_sha256  -" ]]; }

# usage: download URL FILE
download() {
  if have curl; then
    curl --fail --silent --show-error --location --retry 2 --connect-timeout 30 --output "$2" "$1"
  elif have wget; then
    wget --no-verbose --tries=3 --timeout=30 --output-document="$2" "$1"
  else
    say "neither curl nor wget is installed"
    return 1
  fi
}

# usage: fetch_micromamba FILE
# Nothing becomes executable before its checksum is right.
fetch_micromamba() {
  local file=$1 partial=$1.partial
  local url=${ISOLENS_MICROMAMBA_MIRROR:-$micromamba_releases}/$micromamba_version/micromamba-linux-64
  if is_pinned_micromamba "$file"; then return; fi
  say "fetching $url"
  mkdir -p -- "$(dirname -- "$file")"
  if ! download "$url" "$partial"; then
    rm -f -- "$partial"
    die "cannot fetch micromamba; install micromamba, mamba or conda, and run this again"
  fi
  if ! is_pinned_micromamba "$partial"; then
    rm -f -- "$partial"
    die "$url does not have the checksum $micromamba_sha256, so it was deleted"
  fi
  chmod +x -- "$partial"
  mv -f -- "$partial" "$file"
}
