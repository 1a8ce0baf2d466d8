# Writes the C++ source OUTPUT, in which the function NAME of embedded.h returns the bytes of INPUT. They are a string
# literal, which compiles many times faster than a list of numbers.
file(READ "${INPUT}" digits HEX)
string(REPEAT "." 64 line)
string(REGEX REPLACE "(${line})" "\\1\"\n\"" digits "${digits}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "\\\\x\\1" bytes "${digits}")
file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"

std::string_view isolens::embedded::${NAME}() {
  static constexpr char bytes[] =
\"${bytes}\";
  return {bytes, sizeof(bytes) - 1};
}
")
