#include "io/open/arrays/large_volume_resolution.h"

#include <fmt/format.h>

#include <glm/matrix.hpp>
#include <memory>
#include <string>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

/// Reads a coarser resolution as if it were the finest.
class CoarserSource final : public VoxelSource {
 public:
  CoarserSource(const VolumeInfo& info, std::shared_ptr<const VoxelSource> base)
      : VoxelSource(info), base_(std::move(base)), skipped_(info.chosen_resolution) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    base_->read(in_base(frame), box, destination, progress);
  }
  glm::ivec3 chunk_dims(int resolution) const override { return base_->chunk_dims(resolution + skipped_); }
  bool shows_chunks() const override { return base_->shows_chunks(); }
  void visit_chunks(const FrameId& frame, const IndexBox& box, const ChunkVisitor& visit,
                    const Progress& progress) const override {
    base_->visit_chunks(in_base(frame), box, visit, progress);
  }
  bool is_blank(const FrameId& frame, const IndexBox& box) const override {
    return base_->is_blank(in_base(frame), box);
  }
  bool is_on_demand() const override { return true; }

 private:
  FrameId in_base(FrameId frame) const {
    frame.resolution += skipped_;
    return frame;
  }

  std::shared_ptr<const VoxelSource> base_;
  int skipped_;
};

}  // namespace

std::vector<glm::ivec3> sizes_of_levels(const VolumeInfo& volume) {
  std::vector<glm::ivec3> sizes{volume.dims};
  for (const Resolution& coarser : volume.coarser_resolutions) sizes.push_back(coarser.dims);
  return sizes;
}

void choose_resolution(Volume& volume, ReadRequest& request) {
  if (volume.stored_resolutions.empty()) volume.stored_resolutions = sizes_of_levels(volume);
  const std::string text = request.take("resolution").value_or("auto");
  const int64_t level = text == "auto" ? 0 : to_number<int64_t>(text).value_or(-1);
  if (level < 0 || level > std::ssize(volume.coarser_resolutions)) {
    request.reject(
        "resolution",
        volume.coarser_resolutions.empty()
            ? fmt::format("{} has no pyramid, so it must be 0 or auto; 'isolens convert' writes one",
                          volume.name)
            : fmt::format("it must be auto, or from 0 to {}", volume.coarser_resolutions.size()));
  }
  if (level == 0) return;
  const Resolution chosen = volume.resolution(static_cast<int>(level));
  volume.chosen_resolution = static_cast<int>(level);
  volume.dims = chosen.dims;
  volume.index_to_world *= chosen.to_finest;
  volume.coarser_resolutions.erase(volume.coarser_resolutions.begin(),
                                   volume.coarser_resolutions.begin() + level);
  for (Resolution& coarser : volume.coarser_resolutions)
    coarser.to_finest = glm::inverse(chosen.to_finest) * coarser.to_finest;
  volume.set_source(std::make_shared<CoarserSource>(volume, volume.voxel_source()));
}

void offer_resolutions(const Volume& volume, ReadRequest& request) {
  const auto bytes_of = [&](const glm::ivec3& dims) {
    return IndexBox{.dims = dims}.count() * kernels::size_of(volume.type);
  };
  ReadChoice choice{"resolution"};
  if (volume.is_large() ||
      (volume.stored_resolutions.size() > 1 &&
       bytes_of(volume.stored_resolutions.front()) > request.loading().least_large_bytes))
    choice.alternatives.push_back({"auto", "as the view needs"});
  for (int level = 0; level < std::ssize(volume.stored_resolutions); ++level) {
    const bool is_chosen = level == volume.chosen_resolution && !volume.follows_view;
    if (is_chosen) choice.chosen = choice.alternatives.size();
    // One that does not fit is read again for each picture, which is of no use in the window.
    if (is_chosen || bytes_of(volume.stored_resolutions[level]) <= os::installed_memory())
      choice.alternatives.push_back({std::to_string(level), size_text(volume.stored_resolutions[level])});
  }
  if (choice.alternatives.size() > 1) request.offer(std::move(choice));
}

}  // namespace isolens
