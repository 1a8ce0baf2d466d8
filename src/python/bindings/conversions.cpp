#include "python/bindings/conversions.h"

#include <algorithm>
#include <cstring>

namespace isolens::python {

nb::str to_python(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

nb::object to_python(const FieldValue& value) {
  if (const auto* const text = std::get_if<std::string>(&value)) return to_python(*text);
  const auto* const texts = std::get_if<std::vector<std::string>>(&value);
  if (texts == nullptr) return nb::cast(value);
  nb::list list;
  for (const std::string& text : *texts) list.append(to_python(text));
  return list;
}

nb::list to_python(const app::Notes& notes) {
  constexpr std::string_view prefix = "warning: ";
  nb::list list;
  for (const app::Note& note : notes) {
    const std::string text = in_keywords(note.worded(Spelling::keyword));
    list.append(to_python(text.substr(text.starts_with(prefix) ? prefix.size() : 0)));
  }
  return list;
}

std::string in_keywords(std::string_view message) {
  std::string text(message);
  for (size_t start = text.find("--"); start != std::string::npos; start = text.find("--", start + 1)) {
    const size_t end = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", start), text.size());
    // Dashes within a word are part of some file's name.
    const bool starts_word = start == 0 || text[start - 1] == ' ' || text[start - 1] == '(';
    if (starts_word && end > start + 2 && text[start + 2] != '-')
      text.replace(start, end - start,
                   spell_setting(text.substr(start + 2, end - start - 2), Spelling::keyword));
  }
  return text;
}

Pixels to_pixels(Image image) {
  Colour* const first = image.pixels.data();
  return {first,
          {static_cast<size_t>(image.height), static_cast<size_t>(image.width), 4},
          owner_of(std::move(image.pixels))};
}

Image to_image(const ConstPixels& pixels) {
  Image image{static_cast<int>(pixels.shape(1)), static_cast<int>(pixels.shape(0))};
  image.pixels.resize(pixels.size() / sizeof(Colour));
  std::memcpy(static_cast<void*>(image.pixels.data()), pixels.data(), pixels.size());
  return image;
}

}  // namespace isolens::python
