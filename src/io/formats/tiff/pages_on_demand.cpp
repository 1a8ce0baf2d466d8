#include "io/formats/tiff/pages_on_demand.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/idle_pool.h"
#include "io/decode/message.h"
#include "io/formats/tiff/decoder.h"
#include "io/sources/plane_array.h"

namespace isolens {
namespace {

/// Opening a file walks all of its pages, so it stays open, with a decoder for each thread that has needed
/// one.
class OpenFile {
 public:
  explicit OpenFile(const std::filesystem::path& path) : file_(path, never_cancelled_) {}

  const TiffFile& file() const { return file_; }

  template <class Use>
  void with_decoder(Use use) {
    decoders_.lend(use, file_);
  }

 private:
  Progress never_cancelled_;
  TiffFile file_;
  IdlePool<TiffDecoder> decoders_;
};

class StackReader {
 public:
  StackReader(const std::vector<std::filesystem::path>& paths, const TiffStack& stack, ReadRequest& request)
      : planes_(stack.planes) {
    for (const std::filesystem::path& path : paths)
      files_.emplace_back(std::filesystem::absolute(path), request.stamp(path));
  }

  /// Level 0 is the page itself.
  TiffPage describe(size_t plane, size_t level) {
    TiffPage found;
    with_page(plane, level, [&](TiffDecoder& decoder, const TiffPage& page) {
      found = level == 0 ? page : decoder.describe_at(page.offset);
    });
    return found;
  }

  void read(size_t plane, size_t level, const SliceShape& shape, const SliceRect& rect, std::byte* values) {
    with_page(plane, level, [&](TiffDecoder& decoder, TiffPage page) {
      if (level == 0 && page.shape != shape)
        refuse("page {} is {}, and the first is {}", page.number + 1, page.shape.text(), shape.text());
      page.shape = shape;
      decoder.read(page, rect, values);
    });
  }

 private:
  template <class Use>
  void with_page(size_t plane, size_t level, Use use) {
    const auto& [path, stamp] = files_[planes_[plane].file];
    stamp->require_unchanged();
    const std::shared_ptr<OpenFile> open = file_at(path);
    TiffPage page = open->file().page_numbered(planes_[plane].page);
    if (level > page.reduced_offsets.size()) refuse("page {} lacks resolution {}", page.number + 1, level);
    if (level > 0) page.offset = page.reduced_offsets[level - 1];
    open->with_decoder([&](TiffDecoder& decoder) { use(decoder, page); });
    stamp->require_unchanged();
  }

  std::shared_ptr<OpenFile> file_at(const std::filesystem::path& path) {
    // A program may have only so many files open.
    constexpr size_t most_open = 32;
    const std::scoped_lock lock(mutex_);
    if (open_.size() >= most_open && !open_.contains(path)) open_.clear();
    std::shared_ptr<OpenFile>& file = open_[path];
    if (!file) file = std::make_shared<OpenFile>(path);
    return file;
  }

  std::vector<TiffStack::Plane> planes_;
  std::vector<std::pair<std::filesystem::path, std::shared_ptr<const StampedFile>>> files_;
  std::mutex mutex_;
  std::map<std::filesystem::path, std::shared_ptr<OpenFile>> open_;
};

}  // namespace

std::vector<ArrayLevel> levels_of_pages(const std::vector<std::filesystem::path>& paths,
                                        const TiffStack& stack, ReadRequest& request) {
  const auto reader = std::make_shared<StackReader>(paths, stack, request);
  const TiffPage first = reader->describe(0, 0);
  std::vector<ArrayLevel> levels;
  for (size_t level = 0; level <= first.reduced_offsets.size(); ++level) {
    const TiffPage page = reader->describe(0, level);
    const SliceShape& shape = page.shape;
    // A SubIFD may be a thumbnail or a mask as well.
    if (level > 0 && (shape.element != first.shape.element || shape.channels != first.shape.channels ||
                      shape.width >= levels.back().sizes[1]))
      break;
    levels.push_back(plane_level(shape, stack.sizes, page.tile,
                                 [=](size_t plane, const SliceRect& rect, std::byte* values) {
                                   reader->read(plane, level, shape, rect, values);
                                 }));
  }
  return levels;
}

}  // namespace isolens
