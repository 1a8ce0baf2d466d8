# Writes the C++ source OUTPUT, in which the function NAME of embedded.h returns the bytes of INPUT.
file(READ "${INPUT}" digits HEX)
string(REPEAT "." 64 line)
string(REGEX REPLACE "(${line})" "\\1\n" digits "${digits}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${digits}")
file(WRITE "${OUTPUT}" "#include \"gui/window/embedded.h\"

std::string_view isolens::gui::embedded::${NAME}() {
  static const unsigned char bytes[] = {
${bytes}};
  return {reinterpret_cast<const char*>(bytes), sizeof(bytes)};
}
")
