#include "io/scene/scene_text.h"

#include <libdeflate.h>

#include <memory>
#include <new>

#include "base/bad_data.h"
#include "base/os/files.h"
#include "io/decode/byte_order.h"
#include "io/decode/text.h"
#include "io/scene/scene_record.h"
#include "io/writers/png.h"

namespace isolens {
namespace {

constexpr size_t max_text_size = 1 << 24;
constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

/// The result is shorter than `size` at the end of the file.
std::string read_part(const os::InputFile& file, uint64_t offset, size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(file.read_at(offset, std::as_writable_bytes(std::span(bytes))));
  return bytes;
}

void check_size(uint64_t size) {
  if (size > max_text_size) throw BadData("it is past the limit of 16 MiB for a scene");
}

[[noreturn]] void reject_chunk() { throw BadData("the scene in this PNG is damaged"); }

std::string inflated(std::string_view packed) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::string text(max_text_size, '\0');
  size_t size = 0;
  if (libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), text.data(), text.size(),
                                 &size) != LIBDEFLATE_SUCCESS) {
    reject_chunk();
  }
  return text.substr(0, size);
}

/// `body` follows the keyword and its zero byte. Other programs may have rewritten the chunk as another type.
std::string text_of_chunk(std::string_view type, std::string_view body) {
  if (type == "tEXt") return std::string(body);
  if (body.size() < 2) reject_chunk();
  if (type == "zTXt") return inflated(body.substr(1));
  const bool is_compressed = body.front() != 0;
  const size_t language_end = body.find('\0', 2);
  if (language_end == std::string_view::npos) reject_chunk();
  const size_t translation_end = body.find('\0', language_end + 1);
  if (translation_end == std::string_view::npos) reject_chunk();
  body.remove_prefix(translation_end + 1);
  return is_compressed ? inflated(body) : std::string(body);
}

std::optional<std::string> find_in_png(const os::InputFile& file) {
  const std::string keyword = std::string(png_scene_keyword) + '\0';
  // A chunk is its data's size, its type, its data, and the checksum of the last two.
  for (uint64_t offset = png_signature.size();;) {
    const std::string start = read_part(file, offset, 8 + keyword.size());
    const uint64_t size = start.size() < 8 ? 0 : load_number<uint32_t>(start, std::endian::big);
    if (offset + size + 12 > file.size()) throw BadData("it is not a whole PNG: it ends too soon");
    const std::string type = start.substr(4, 4);
    if (type == "IEND") return std::nullopt;
    if (is_one_of(type, "iTXt tEXt zTXt") && size >= keyword.size() && start.substr(8) == keyword) {
      check_size(size);
      const std::string chunk = read_part(file, offset + 4, size + 8);
      if (chunk.size() != size + 8 || libdeflate_crc32(0, chunk.data(), size + 4) !=
                                          load_number<uint32_t>(chunk.substr(size + 4), std::endian::big)) {
        reject_chunk();
      }
      return text_of_chunk(type, std::string_view(chunk).substr(4, size).substr(keyword.size()));
    }
    offset += size + 12;
  }
}

}  // namespace

std::optional<std::string> find_scene_text(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  const os::InputFile file(path);
  const std::string head = read_part(file, 0, 4096);
  if (head.starts_with(png_signature)) return find_in_png(file);
  const bool says_so =
      without_lead_in(head).starts_with('{') && head.find(scene_format_name) != std::string::npos;
  if (!says_so && lower_case(path.extension().string()) != ".json") return std::nullopt;
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"))
    throw BadData("it is UTF-16; save it as UTF-8");
  check_size(file.size());
  return read_part(file, 0, file.size());
}

}  // namespace isolens
