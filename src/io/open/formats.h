// The one list of volume formats. A new format is a file in io/formats/ and a line in formats.cpp.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace isolens {

class ReadRequest;
class Source;
class Volume;

struct Format {
  std::string_view name;
  /// In lower case, with their dots, separated by spaces. ".gz" may follow any of them.
  std::string_view extensions;
  /// Whether a file that starts with `head`, after any gzip layer, is of this format.
  /// Null for a format that only its extension gives away.
  bool (*recognises)(std::string_view head) = nullptr;
  /// Null for a format that is known only so that it can be refused by name.
  Volume (*read)(Source& source, ReadRequest& request) = nullptr;
  /// Files of it may lack what `recognises` looks for, so the reader also gets those that are only named so.
  bool trusts_name = false;
};

/// How much of a file `recognises` gets.
inline constexpr size_t head_size = 4096;

std::span<const Format> volume_formats();
const Format& raw_format();
// Null if there is none.
const Format* recognise_format(std::string_view head);
const Format* format_by_name(const std::filesystem::path& path);

/// Of every format that is read, in lower case and with their dots. ".gz" may follow any of them.
std::vector<std::string_view> volume_extensions();

/// Whether the name suggests a file that can be opened. Only the content decides.
bool has_volume_extension(const std::filesystem::path& path);

/// The format that reads `source`. Throws BadData, which says what the file is if that is known.
const Format& choose_format(Source& source);

}  // namespace isolens
