#include "io/formats/numpy/npz.h"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <memory>

#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/numpy/npy.h"
#include "io/streams/random_access.h"

namespace isolens {
namespace {

using Archive = std::unique_ptr<zip_t, void (*)(zip_t*)>;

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
      if (count < 0) refuse("it is corrupt: {}", zip_file_strerror(file_.get()));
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
  return std::string(name.substr(0, name.rfind('.')));
}

/// Returns nothing if the array is no volume, and then `objection` says why.
std::optional<std::string> describe_array(Source& member, std::string& objection) {
  // Damage that shows this early must not pass for an array of another kind.
  member.peek(1);
  try {
    StoredArray array = read_npy_header(member);
    checked_size(array);
    if (!array.reverse_frame_axes) std::ranges::reverse(array.sizes);
    return fmt::format("{} {}", shape_text(array.sizes), element_name(array.element));
  } catch (const BadData& error) {
    objection = error.what();
    return std::nullopt;
  }
}

}  // namespace

bool is_zip(std::string_view head) {
  return head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06");
}

Volume read_npz(Source& source, ReadRequest& request) {
  const std::string inflated = source.is_plain_file() ? "" : inflate_rest(source);
  const uint64_t archive_size = source.is_plain_file() ? source.max_remaining() : inflated.size();
  const Archive archive = open_archive(source, inflated);
  const std::vector<zip_stat_t> arrays = list_arrays(archive.get());

  const auto with_array = [&](const zip_stat_t& array, auto use) {
    return within("array " + in_quotes(array_name(array)), [&] {
      Source member(std::make_unique<MemberStream>(archive.get(), array, archive_size), source.path(),
                    source.progress());
      return use(member);
    });
  };

  std::vector<zip_stat_t> volumes;
  Alternatives alternatives;
  std::string first_objection;
  for (const zip_stat_t& array : arrays) {
    std::string objection;
    if (const auto text =
            with_array(array, [&](Source& member) { return describe_array(member, objection); })) {
      volumes.push_back(array);
      alternatives.push_back({array_name(array), *text});
    } else if (first_objection.empty()) {
      first_objection = fmt::format("array {}: {}", in_quotes(array_name(array)), objection);
    }
  }
  if (arrays.size() == 1 && volumes.empty()) throw BadData(first_objection);
  if (volumes.empty()) refuse("none of its {} arrays is a volume; {}", arrays.size(), first_objection);
  std::vector<std::string> warnings;
  const size_t chosen = request.choose_or_warn("array", alternatives, 0, "volumes", warnings);
  Volume volume = with_array(volumes[chosen], [&](Source& member) { return read_npy(member, request); });
  std::ranges::move(warnings, std::back_inserter(volume.warnings));
  return volume;
}

}  // namespace isolens
