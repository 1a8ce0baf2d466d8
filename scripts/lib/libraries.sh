# shellcheck shell=bash
# Copies the shared libraries that a package needs, with their licences. The caller sets `documents` to the folder
# for those.
# shellcheck disable=SC2154

is_glibc() { [[ $1 =~ ^(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util))\.so ]]; }

# usage: add_licence PREFIX FILE_WITHIN_IT
add_licence() {
  local record
  record=$(grep -lF "\"$2\"" "$1"/conda-meta/*.json | tail -1) || die "no package owns $1/$2"
  field() { sed -n "s/^ *\"$1\": \"\(.*\)\",\?$/\1/p" "$record" | head -1; }
  printf '%s\t%s %s\t%s\n' "${2##*/}" "$(field name)" "$(field version)" "$(field license)" >>"$documents/LIBRARIES.txt"
  # The text is in the package manager's cache, unless that has been emptied.
  if [[ -d $(field extracted_package_dir)/info/licenses ]]; then
    cp -rT -- "$(field extracted_package_dir)/info/licenses" "$documents/licences/$(field name)"
  else
    say "the package $(field name) has no licence text at hand; LIBRARIES.txt names its licence"
  fi
}

# usage: copy_library FILE COPY
copy_library() {
  local prefix padding
  prefix=$(dirname -- "$(realpath -- "${1%/*}")")
  if [[ -d $prefix/conda-meta ]]; then
    # Some libraries look for data, such as X11's locales, under their environment. Send them to /usr instead,
    # with a path of the same length.
    printf -v padding '%*s' $((${#prefix} - 4)) ''
    LC_ALL=C sed "s|${prefix//./\\.}|/usr${padding// //}|g" "$1" >"$2"
    add_licence "$prefix" "lib/${1##*/}"
  else
    cp -L -- "$1" "$2"
  fi
  chmod u+w -- "$2"
}

# usage: list_libraries FILE
# Prints the path of each library that the file loads, directly or not.
list_libraries() {
  local needs
  needs=$(ldd -- "$1")
  [[ $needs != *"not found"* ]] || die "$1 needs a library that is missing:"$'\n'"$needs"
  sed -n 's/.* => \(\/.*\) (0x[0-9a-f]*)$/\1/p' <<<"$needs"
}
