# shellcheck shell=bash
# Precompiles libraries' headers for clang-tidy, which would otherwise spend much of its time reading them.
# shellcheck disable=SC2154 # tidy_files sets tidy_folder and tidy_flags, and common.sh sets root

# A file gets the first of these sets of which it includes every header anyway, so no set hides a missing include.
# They are the combinations that most files have.
tidy_basics='cmath memory optional string vector'
tidy_header_sets=(
  "$tidy_basics map glm/mat4x4.hpp algorithm array span filesystem functional future"
  "$tidy_basics map glm/mat4x4.hpp algorithm array span filesystem fmt/format.h"
  "$tidy_basics map glm/mat4x4.hpp catch2/catch_test_macros.hpp filesystem"
  "$tidy_basics map glm/mat4x4.hpp span filesystem"
  "$tidy_basics map glm/mat4x4.hpp span"
  "$tidy_basics"
)
# Precompiling a set costs about as much as it saves on this many files.
tidy_least_users=4

# Prints the number of its set and the path, for each source in the compile commands that has a set. Those of
# kernels/ are compiled with other options, and read few headers.
choose_header_sets() {
  clang-scan-deps -compilation-database "$tidy_folder/compile_commands.json" 2>/dev/null |
    awk -v sets="$(printf '%s;' "${tidy_header_sets[@]}")" -v kernels="$root/kernels/" '
      BEGIN { count = split(sets, set, ";") - 1 }
      { continues = sub(/\\$/, ""); rule = rule " " $0 " " }
      continues { next }
      {
        # A rule of Make names the object, the source and then the headers. A space in a name is escaped.
        gsub(/\\ /, "\001", rule)
        split(rule, word)
        gsub(/\001/, " ", word[2])
        for (i = 1; i <= count && index(word[2], kernels) != 1; i++) {
          missing = split(set[i], header)
          for (h in header) missing -= index(rule, "/" header[h] " ") > 0
          if (missing == 0) { print i - 1, word[2]; break }
        }
        rule = ""
      }'
}

# usage: precompile_tidy_headers BUILD_DIR FILE...
# Writes $tidy_folder/header-sets, whose lines are the path of a source, a tab and the path of its precompiled set.
precompile_tidy_headers() {
  local options set users headers clang
  : >"$tidy_folder/header-sets"
  (($# > tidy_least_users)) || return 0
  # These are the options that the build's own precompiled headers have, which all of src/ and tests/ share.
  read -ra options < <(sed -n 's/^  "command": "[^ ]* \(.*\) -Winvalid-pch .*isolens_headers.dir.*/\1/p' \
    "$1/compile_commands.json") || return 0
  # Only the same version of Clang can read them, and it has that version in its name.
  clang=clang-$(clang-tidy --version | sed -n 's/.*LLVM version \([0-9]*\).*/\1/p')
  # A file that does not compile gets no set, and clang-tidy then says what is wrong with it.
  choose_header_sets >"$tidy_folder/chosen" || true
  for set in "${!tidy_header_sets[@]}"; do
    mapfile -t users < <(sed -n "s/^$set //p" "$tidy_folder/chosen" | grep -Fxf <(realpath -- "${@:2}"))
    ((${#users[@]} >= tidy_least_users)) || continue
    read -ra headers <<<"${tidy_header_sets[set]}"
    printf '#include <%s>\n' "${headers[@]}" >"$tidy_folder/$set.h"
    "$clang" --driver-mode=g++ "${options[@]}" "${tidy_flags[@]}" -fpch-instantiate-templates -x c++-header \
      "$tidy_folder/$set.h" -o "$tidy_folder/$set.pch" || return
    printf "%s\t$tidy_folder/$set.pch\n" "${users[@]}" >>"$tidy_folder/header-sets"
  done
}
