# Joins neighbouring sources that have one command into larger files, since clang-tidy spends most of its time on the
# headers that they share. The first input lists the sources that may be joined, and the second is the output of
# tidy_commands.awk. It prints those commands with the groups' own, and writes each group to `folder` as N.cpp, with
# the list of its members as N.cpp.members.

BEGIN { most_members = 12 }

NR == FNR { wanted[$0]; next }

/^  "directory"/ { directory = $0 }
/^  "command"/ { command = $0; sub(/ -c \\".*/, "", command) }

/^  "file"/ {
  file = $0
  gsub(/^  "file": "|"$/, "", file)
  if (file in wanted) {
    delete wanted[file]
    key = file
    sub(/[^\/]*$/, command, key)
    if (!(key in group_of) || members[group_of[key]] == most_members) {
      group_of[key] = folder "/" ++count ".cpp"
      entries = entries sprintf(",\n{\n%s\n%s -c \\\"%s\\\"\",\n  \"file\": \"%s\"\n}", directory, command, group_of[key], group_of[key])
    }
    group = group_of[key]
    members[group]++
    while ((getline line <file) > 0) print line >>group
    # After this directive, the check for duplicate includes starts afresh.
    print "#undef ISOLENS_END_OF_FILE" >>group
    print file >>(group ".members")
    close(file)
    close(group)
    close(group ".members")
  }
}

/^\]$/ { print entries }
{ print }
