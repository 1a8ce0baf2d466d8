// This is the one list of the formats that are read. A new one is a reader in io/formats and a row in
// formats.cpp.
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
  /// They are in lower case, with their dots, and separated by spaces. ".gz" or ".bz2" may follow any of
  /// them.
  std::string_view extensions;
  /// Tells whether a file that starts with `head`, once it is decompressed, is of this format. It is null
  /// where only the extension tells, and where the format is built on another that hands it on.
  bool (*recognises)(std::string_view head) = nullptr;
  Volume (*read)(Source& source, ReadRequest& request) = nullptr;
  /// Files of it may lack what `recognises` looks for, so the reader also gets those that are only named so.
  bool trusts_name = false;
};

/// `recognises` gets this much of a file.
inline constexpr size_t head_size = 4096;

std::span<const Format> volume_formats();
const Format& raw_format();
// These return null if there is none.
const Format* recognise_format(std::string_view head);
const Format* format_by_name(const std::filesystem::path& path);

/// Tells whether the name suggests a file that can be opened. Only the content decides.
bool has_volume_extension(const std::filesystem::path& path);

/// Returns the format that reads `source`. Throws BadData, which says what the file is if that is known.
const Format& choose_format(Source& source);

}  // namespace isolens
