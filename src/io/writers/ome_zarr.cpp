#include "io/writers/ome_zarr.h"

#include <blosc.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/chunks.h"
#include "base/errors.h"
#include "base/os/output_folder.h"
#include "base/work_queue.h"
#include "io/decode/real_values.h"
#include "io/formats/zarr/array_source.h"
#include "io/formats/zarr/zarr.h"
#include "io/writers/ome_metadata.h"
#include "volume/large/halving.h"
#include "volume/large/picked_source.h"
#include "volume/sources/computed_source.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

/// OME-Zarr has no slope, so values that have one are written as they are meant.
std::shared_ptr<Volume> in_type_of(std::shared_ptr<Volume> box, const VolumeInfo& written) {
  if (box->slope == 1 && box->intercept == 0) return box;
  const auto real = std::make_shared<Volume>(with_real_values(*box));
  const FrameVoxels stored = box->load_frame(0);
  fill_reals(real->allocate_voxels(), written.type, box->voxels_per_frame(),
             [&](size_t first, std::span<double> values) { read_values(stored.voxels(), first, values); });
  return real;
}

class PyramidWriter {
 public:
  PyramidWriter(const Volume& volume, const os::OutputFolder& folder, size_t most_bytes, Progress& progress)
      : volume_(volume),
        written_(volume.slope == 1 && volume.intercept == 0 ? VolumeInfo(volume) : with_real_values(volume)),
        pyramid_(make_pyramid(volume, {})),
        holds_labels_(volume.holds_labels()),
        folder_(folder),
        most_bytes_(most_bytes),
        progress_(progress) {
    for (const PyramidLevel& level : pyramid_->levels)
      all_voxels_ += static_cast<double>(level.volume->voxels_per_frame()) * volume.frames;
  }

  WrittenStore write() {
    WrittenStore store{.holds_labels = holds_labels_};
    for (size_t level = 0; level < pyramid_->levels.size(); ++level) {
      store.resolutions.push_back(dims_of(level));
      write_text(fmt::format("{}/.zarray", level),
                 zarr_array_description(written_, dims_of(level), chunk_of(level)));
      write_level(level);
    }
    write_text(".zattrs", ome_attributes(volume_, pyramid_->levels, holds_labels_));
    write_text(".zgroup", "{\"zarr_format\": 2}\n");
    store.bytes = bytes_;
    return store;
  }

 private:
  glm::ivec3 dims_of(size_t level) const { return pyramid_->levels[level].volume->dims; }
  glm::ivec3 chunk_of(size_t level) const { return glm::min(dims_of(level), pyramid_->sizes.block_side); }
  size_t voxel_size() const { return kernels::size_of(written_.type); }

  void write_text(const std::string& key, std::string_view text) {
    bytes_ += folder_.write(key, std::as_bytes(std::span(text)));
  }

  /// `voxels` holds `box`, which holds all that the level has of this chunk. One of zeros is left out.
  void write_chunk(size_t level, const FrameId& frame, const glm::ivec3& index, const std::byte* voxels,
                   const IndexBox& box) {
    const IndexBox chunk{index * chunk_of(level), chunk_of(level)};
    std::vector<std::byte> values(chunk.count() * voxel_size());
    copy_overlap(voxels, box, values.data(), chunk, voxel_size());
    if (values.front() == std::byte{0} && std::equal(values.begin() + 1, values.end(), values.begin()))
      return;
    std::vector<std::byte> packed(values.size() + BLOSC_MAX_OVERHEAD);
    const int size =
        blosc_compress_ctx(written_compression_level, BLOSC_SHUFFLE, voxel_size(), values.size(),
                           values.data(), packed.data(), packed.size(), written_compressor, 0, 1);
    if (size <= 0) throw std::runtime_error("Blosc could not compress a chunk");
    bytes_ += folder_.write(
        fmt::format("{}/{}/{}/{}/{}/{}", level, frame.time, frame.channel, index.z, index.y, index.x),
        std::span(packed).first(size));
  }

  /// Calls `work` for each box of a level, on several threads if their memory allows it.
  void for_each_part(size_t level, const glm::ivec3& sides, size_t bytes_each,
                     const std::function<void(const IndexBox&)>& work) {
    const IndexBox grid{.dims = (dims_of(level) - 1) / sides + 1};
    WorkQueue(grid.count(), [&](size_t number) {
      const IndexBox box = IndexBox{grid.voxel_at(number) * sides, sides}.overlap({.dims = dims_of(level)});
      work(box);
      progress_.report(static_cast<double>(done_voxels_ += box.count()) / all_voxels_);
    }).run(most_bytes_ / bytes_each);
  }

  static bool is_zero(const Volume& volume, int frame, const IndexBox& box) {
    return volume.voxel_source()->is_blank(volume.frame_id(frame), box) &&
           volume.value_at(frame, box.first) == 0;
  }

  /// A box takes in whole chunks of the input, as far as there is room, so that few are decoded twice.
  void copy_finest(const FrameId& frame) {
    const glm::ivec3 chunk = chunk_of(0);
    const size_t bytes_per_voxel =
        kernels::size_of(volume_.type) +
        (written_.type == volume_.type && volume_.slope == 1 && volume_.intercept == 0 ? 0 : voxel_size());
    glm::ivec3 across = (glm::min(volume_.voxel_source()->chunk_dims(0), volume_.dims) - 1) / chunk + 1;
    const auto bytes = [&] { return IndexBox{.dims = across * chunk}.count() * bytes_per_voxel; };
    for (int axis = 2; axis >= 0; --axis) {
      while (across[axis] > 1 && bytes() > most_bytes_) across[axis] = (across[axis] + 1) / 2;
    }
    for_each_part(0, across * chunk, bytes(), [&](const IndexBox& box) {
      if (is_zero(volume_, frame.number, box)) return;
      const SharedBytes voxels =
          in_type_of(loaded_box(volume_, frame.number, box, progress_), written_)->owned_bytes();
      const IndexBox chunks = IndexBox::between(box.first / chunk, (box.end() - 1) / chunk + 1);
      for_each_chunk(chunks.count(), 1, [&](size_t number, size_t /*end*/) {
        write_chunk(0, frame, chunks.voxel_at(number), voxels.get(), box);
      });
    });
  }

  /// Its frames are numbered with the channel fastest, whatever the order of the input's.
  Volume written_level(size_t level) const {
    const std::shared_ptr<const zarr::Store> store = zarr::folder_store(folder_.temporary());
    const std::optional<zarr::Node> array = zarr::read_node(*store, std::to_string(level), progress_);
    if (!array) throw OutputError(folder_.temporary().string(), "it was removed while it was written");
    Volume written(VolumeInfo{.name = volume_.name, .dims = dims_of(level), .frames = volume_.frames});
    zarr::attach_arrays(store, {{zarr::layout_of(*array)}}, {4, 3, 2, 1, 0}, written, progress_);
    return written;
  }

  void halve_into(size_t level, const Volume& finer, const FrameId& frame) {
    const glm::ivec3 shift = pyramid_->levels[level].shift - pyramid_->levels[level - 1].shift;
    const int number = frame.time * volume_.channel_count() + frame.channel;
    const glm::ivec3 chunk = chunk_of(level);
    for_each_part(
        level, chunk, 2 * IndexBox{.dims = chunk << shift}.count() * voxel_size(), [&](const IndexBox& box) {
          const IndexBox covered =
              IndexBox{box.first << shift, box.dims << shift}.overlap({.dims = finer.dims});
          if (finer.voxel_source()->is_blank(finer.frame_id(number), covered)) return;
          std::vector<std::byte> voxels(box.count() * voxel_size());
          halve(*loaded_box(finer, number, covered, progress_), shift, holds_labels_, voxels.data());
          write_chunk(level, frame, box.first / chunk, voxels.data(), box);
        });
  }

  /// Each coarser level is made from the one before it, as that was written.
  void write_level(size_t level) {
    if (level == 0) {
      for (int frame = 0; frame < volume_.frames; ++frame) copy_finest(volume_.frame_id(frame));
      return;
    }
    const Volume finer = written_level(level - 1);
    for (int frame = 0; frame < volume_.frames; ++frame) halve_into(level, finer, volume_.frame_id(frame));
  }

  const Volume& volume_;
  VolumeInfo written_;
  std::shared_ptr<const Pyramid> pyramid_;
  bool holds_labels_;
  const os::OutputFolder& folder_;
  size_t most_bytes_;
  Progress& progress_;
  double all_voxels_ = 0;
  std::atomic<uint64_t> done_voxels_ = 0;
  std::atomic<uint64_t> bytes_ = 0;
};

}  // namespace

WrittenStore write_ome_zarr(const Volume& volume, const std::filesystem::path& path, size_t most_bytes,
                            Progress& progress) {
  if (volume.structure) throw UsageError(volume.name + " is an atomic model, and has no voxels to write");
  if (volume.stretch)
    throw UsageError("the voxels of " + volume.name + " lie at uneven distances, which OME-Zarr cannot hold");
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored) && !find_zarr_store(path) &&
      !(std::filesystem::is_directory(path, ignored) && std::filesystem::is_empty(path, ignored)))
    throw OutputError(path.string(), "it is already there, and only a Zarr store is replaced");
  os::OutputFolder folder(path);
  WrittenStore store = PyramidWriter(volume, folder, most_bytes, progress).write();
  folder.commit();
  if (!is_plainly_placed(volume))
    store.warnings.emplace_back(
        "OME-Zarr cannot turn or mirror a grid, so other programs than isolens will see only its spacing");
  if (std::ranges::any_of(volume.read_choices, [](const ReadChoice& choice) {
        return choice.flag == "array" && choice.alternatives.size() > 1;
      }))
    store.warnings.push_back(fmt::format(
        "{} holds other arrays or labels too, which were left out; --array picks one", volume.name));
  if (volume.has_mask || !volume.atoms.empty() || volume.is_periodic || volume.has_label_layers)
    store.warnings.emplace_back(
        "the store has the voxels alone: no mask, atoms, crystal cell or layers of labels");
  return store;
}

}  // namespace isolens
