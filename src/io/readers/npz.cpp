#include "io/readers/npz.h"

#include <zip.h>

#include <algorithm>
#include <format>
#include <memory>

#include "io/readers/npy.h"
#include "io/text.h"

namespace isolens {
namespace {

using Archive = std::unique_ptr<zip_t, void (*)(zip_t*)>;

constexpr size_t max_gzipped_archive = size_t{1} << 30;

class MemberStream final : public ByteStream {
 public:
  MemberStream(zip_t* archive, const zip_stat_t& member, uint64_t archive_size)
      : file_(zip_fopen_index(archive, member.index, 0), zip_fclose),
        max_size_(std::min<uint64_t>(
            member.size, archive_size * (member.comp_method == ZIP_CM_STORE ? 1 : max_deflate_ratio))) {
    if (!file_) throw BadData(zip_strerror(archive));
  }

  size_t read(std::span<std::byte> bytes) override {
    size_t done = 0;
    while (done < bytes.size()) {
      const zip_int64_t count = zip_fread(file_.get(), bytes.data() + done, bytes.size() - done);
      if (count < 0) throw BadData(std::format("it is corrupt: {}", zip_file_strerror(file_.get())));
      if (count == 0) break;
      done += static_cast<size_t>(count);
    }
    return done;
  }
  uint64_t max_size() const override { return max_size_; }

 private:
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  uint64_t max_size_;
};

/// A zip archive is read from its end, which a gzip layer allows only in memory.
std::string inflate_archive(Source& source) {
  std::string bytes;
  while (!source.peek(1).empty()) {
    if (bytes.size() > max_gzipped_archive)
      throw BadData("it is past the limit of 1 GiB for a gzipped archive");
    const std::string_view block = source.peek(1 << 20);
    bytes += block;
    source.skip_up_to(block.size());
  }
  return bytes;
}

Archive open_archive(const Source& source, const std::string& inflated) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* const bytes =
      source.is_plain_file()
          ? zip_source_file_create(source.path().string().c_str(), 0, ZIP_LENGTH_TO_END, &error)
          : zip_source_buffer_create(inflated.data(), inflated.size(), 0, &error);
  Archive archive(bytes != nullptr ? zip_open_from_source(bytes, ZIP_RDONLY, &error) : nullptr, zip_discard);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive) return archive;
  zip_source_free(bytes);
  throw BadData("its zip archive is truncated or corrupt: " + cause);
}

std::vector<zip_stat_t> list_arrays(zip_t* archive) {
  std::vector<zip_stat_t> arrays;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
    zip_stat_t member;
    if (zip_stat_index(archive, static_cast<zip_uint64_t>(index), 0, &member) != 0) {
      throw BadData(zip_strerror(archive));
    }
    if (lower_case(member.name).ends_with(".npy")) arrays.push_back(member);
  }
  if (arrays.empty()) throw BadData("it is a zip archive with no NumPy array in it; unpack it first");
  return arrays;
}

std::string array_name(const zip_stat_t& member) {
  const std::string_view name = member.name;
  return in_quotes(name.substr(0, name.rfind('.')));
}

/// Why the array is no volume; empty if it is one.
std::string find_objection(Source& member) {
  try {
    checked_size(read_npy_header(member));
    return "";
  } catch (const BadData& error) {
    return error.what();
  }
}

}  // namespace

bool is_zip(std::string_view head) {
  return head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06");
}

Volume read_npz(Source& source) {
  const std::string inflated = source.is_plain_file() ? "" : inflate_archive(source);
  const uint64_t archive_size = source.is_plain_file() ? source.max_remaining() : inflated.size();
  const Archive archive = open_archive(source, inflated);
  const std::vector<zip_stat_t> arrays = list_arrays(archive.get());

  std::string first_objection;
  for (const zip_stat_t& array : arrays) {
    const auto open_array = [&] {
      return Source(std::make_unique<MemberStream>(archive.get(), array, archive_size), source.path(),
                    source.progress());
    };
    try {
      Source trial = open_array();
      // Damage that shows this early must not pass for an array of another kind.
      trial.peek(1);
      if (const std::string objection = find_objection(trial); !objection.empty()) {
        if (first_objection.empty())
          first_objection = std::format("array {}: {}", array_name(array), objection);
        continue;
      }
      Source member = open_array();
      Volume volume = read_npy(member);
      if (arrays.size() > 1) {
        volume.warnings.push_back(std::format("it holds {} arrays; {}, the first 3D one, is used",
                                              arrays.size(), array_name(array)));
      }
      return volume;
    } catch (const BadData& error) {
      throw BadData(std::format("array {}: {}", array_name(array), error.what()));
    }
  }
  if (arrays.size() == 1) throw BadData(first_objection);
  throw BadData(std::format("none of its {} arrays is a volume; {}", arrays.size(), first_objection));
}

}  // namespace isolens
