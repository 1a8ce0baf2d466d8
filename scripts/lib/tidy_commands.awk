# Turns CMake's compile_commands.json into one that clang-tidy can use. `flags` is added to each command.

# Prints the entry that has been read, for `source`.
function print_entry(source) {
  printf "%s{\n%s\n%s %s -c \\\"%s\\\"\",\n  \"file\": \"%s\"\n}", separator, directory, command, flags, source, source
  separator = ",\n"
}

BEGIN { print "[" }
END { print "\n]" }

/^  "directory"/ { directory = $0 }

# Clang cannot read GCC's precompiled headers, and as plain headers they would hide a missing include.
/^  "command"/ {
  command = $0
  sub(/ -o .*/, "", command)
  sub(/ -Winvalid-pch .*/, "", command)
}

/^  "file"/ {
  file = $0
  gsub(/^  "file": "|",?$/, "", file)
  if (file ~ /\/Unity\/unity_[^\/]*$/) {
    # Each file of a unity build is checked alone, for the same reason.
    while ((getline line <file) > 0) {
      if (gsub(/^#include "|"$/, "", line) == 2) print_entry(line)
    }
    close(file)
  } else if (file ~ /\.cpp$/ && index(file, build "/") != 1) {
    # A file that is not in the build borrows a neighbour's flags, so nvcc's are left out.
    print_entry(file)
  }
}
