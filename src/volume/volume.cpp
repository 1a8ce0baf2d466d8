#include "volume/volume.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/vector_relational.hpp>
#include <map>
#include <mutex>
#include <stdexcept>

#include "base/bad_data.h"
#include "base/chunks.h"
#include "base/errors.h"
#include "base/os/large_memory.h"
#include "base/setting_error.h"
#include "volume/frame_cache.h"
#include "volume/labels/label_guess.h"
#include "volume/labels/label_index.h"
#include "volume/large/pyramid.h"
#include "volume/levels/first_level.h"
#include "volume/sources/owned_array.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

/// A pass through all frames reads small ones on several threads, but no more than this at once.
constexpr size_t most_streamed_bytes = size_t{8} << 20;

/// The labels of a series' first step keep their places and their colours, and those that are new follow.
std::vector<SuggestedSurface> with_later_labels(const std::vector<SuggestedSurface>& first,
                                                const Volume& volume, int frame, const Progress& progress) {
  std::vector<double> labels;
  std::ranges::transform(first, std::back_inserter(labels), &SuggestedSurface::level);
  const Suggestion own = volume.own_suggestion(frame, progress);
  // Frames of unknown kind may be a label map and then a picture.
  const Statistics values = volume.statistics(frame, progress);
  const auto is_in_range = [&](double label) { return label > values.min && label <= values.max; };
  if (!volume.is_time_series && !values.is_constant() && std::ranges::none_of(labels, is_in_range))
    return own.surfaces;
  if (!volume.is_time_series && !own.holds_labels) return surface_for_each(labels);
  try {
    const std::shared_ptr<const LabelIndex> index = volume.label_index(frame, progress);
    // With no surface for each label, the scene shows so many labels as a label map.
    if (index->regions().size() > most_label_surfaces) return {{.level = 0.5}};
    for (const LabelRegion& region : index->regions()) {
      const auto label = static_cast<double>(region.id);
      if (std::ranges::count(labels, label) == 0) labels.push_back(label);
    }
  } catch (const InputError&) {
    // This step holds no labels after all.
    return own.surfaces;
  }
  return surface_for_each(labels);
}

/// Runs `read`, and words a failure of the source as one of the volume's input.
template <class Read>
auto naming_input(const VolumeInfo& info, Read read) {
  try {
    return read();
  } catch (const BadData& error) {
    throw InputError(info.input_name(), error.what());
  }
}

}  // namespace

/// Holds what has been worked out from one revision of the voxels.
struct Findings {
  uint64_t revision = 0;
  std::map<int, Statistics> frame_statistics;
  /// These combine `frame_statistics` in the order in which they came, so the mean's last bits may vary.
  Statistics known;
  std::optional<Statistics> overall;
  std::map<int, Suggestion> suggestions;
  std::map<int, std::shared_ptr<const LabelIndex>> label_indices;
  std::map<int, uint64_t> hashes;
};

/// No lock is held while something is worked out, so two threads may both do it, with the same result.
struct Volume::Caches {
  FrameCache frames;
  std::mutex mutex;
  Findings findings;
  std::vector<std::weak_ptr<const Volume>> derived;

  /// Calls `use` with the findings of `revision`. Those of an outdated one start empty and are thrown away.
  template <class Use>
  auto at(uint64_t revision, Use use) {
    const std::scoped_lock lock(mutex);
    if (revision > findings.revision) findings = {.revision = revision};
    Findings outdated;
    return use(revision == findings.revision ? findings : outdated);
  }

  template <class Value>
  std::optional<Value> find(uint64_t revision, std::map<int, Value> Findings::* table, int key) {
    return at(revision, [&](const Findings& current) {
      const auto found = (current.*table).find(key);
      return found == (current.*table).end() ? std::nullopt : std::optional(found->second);
    });
  }
};

std::string size_text(const glm::ivec3& dims) { return fmt::format("{} x {} x {}", dims.x, dims.y, dims.z); }

Volume::Volume() : Volume(VolumeInfo()) {}

Volume::Volume(VolumeInfo info, std::shared_ptr<VoxelSource> voxel_source) : VolumeInfo(std::move(info)) {
  set_source(std::move(voxel_source));
}

Volume::Volume(Volume&& other) noexcept = default;
Volume& Volume::operator=(Volume&& other) noexcept = default;
Volume::~Volume() = default;

void Volume::set_source(std::shared_ptr<VoxelSource> voxel_source) {
  voxel_source_ = std::move(voxel_source);
  caches_ = std::make_unique<Caches>();
}

void Volume::set_voxels(std::shared_ptr<std::byte[]> bytes) {
  set_source(std::make_shared<OwnedArray>(*this, std::move(bytes)));
}

std::byte* Volume::allocate_voxels() {
  set_voxels(os::allocate_large(bytes_per_frame() * static_cast<size_t>(frames)));
  return owned_bytes().get();
}

std::shared_ptr<std::byte[]> Volume::owned_bytes() const {
  const auto* const owned = dynamic_cast<const OwnedArray*>(voxel_source_.get());
  return owned != nullptr ? owned->bytes() : nullptr;
}

void Volume::take_findings_of(const Volume& other) {
  const std::scoped_lock lock(caches_->mutex, other.caches_->mutex);
  caches_->findings = other.caches_->findings;
  // These two depend on where the voxels lie.
  caches_->findings.hashes.clear();
  caches_->findings.label_indices.clear();
  stand_in_ = other.stand_in_;
}

void Volume::set_pyramid(std::shared_ptr<const Pyramid> pyramid) {
  pyramid_ = std::move(pyramid);
  stand_in_ = pyramid_->sample;
}

const Volume& Volume::for_measures() const {
  return is_large() && !follows_view ? *pyramid_->levels.front().volume : *this;
}

void Volume::reject_whole(std::string_view work) const {
  throw SettingError(
      {std::string(work) + " needs all of " + name + " at once, but it is too large for that; choose one ",
       SettingName{"resolution"}});
}

void Volume::require_frame(int frame) const {
  if (!voxel_source_ || frame < 0 || frame >= frames) throw std::out_of_range("the volume has no such frame");
}

std::optional<FrameVoxels> Volume::loaded_frame(int frame) const {
  require_frame(frame);
  SharedBytes bytes = voxel_source_->is_resident()
                          ? voxel_source_->read_frame(frame_id(frame), {})
                          : caches_->frames.find({revision(), static_cast<uint64_t>(frame)});
  return bytes ? std::optional(FrameVoxels(*this, std::move(bytes))) : std::nullopt;
}

FrameVoxels Volume::stream_frame(int frame, const Progress& progress) const {
  if (std::optional<FrameVoxels> loaded = loaded_frame(frame)) return std::move(*loaded);
  progress.check();
  if (follows_view) reject_whole("one of these settings");
  return {*this, naming_input(*this, [&] { return voxel_source_->read_frame(frame_id(frame), progress); })};
}

FrameVoxels Volume::load_frame(int frame, const Progress& progress) const {
  if (std::optional<FrameVoxels> loaded = loaded_frame(frame)) return std::move(*loaded);
  return {*this, caches_->frames.get({revision(), static_cast<uint64_t>(frame)}, bytes_per_frame(), progress,
                                     [&] { return stream_frame(frame, progress).bytes(); })};
}

void Volume::require_box(const FrameId& frame, const IndexBox& box) const {
  require_frame(frame.number);
  const glm::ivec3 room = resolution(frame.resolution).dims - box.first;
  if (glm::any(glm::lessThan(glm::min(box.first, box.dims), glm::ivec3(0))) ||
      glm::any(glm::greaterThan(box.dims, room)))
    throw std::out_of_range("the box reaches outside the volume");
}

void Volume::read_box(const FrameId& frame, const IndexBox& box, std::byte* destination,
                      const Progress& progress) const {
  require_box(frame, box);
  if (box.count() > 0) naming_input(*this, [&] { voxel_source_->read(frame, box, destination, progress); });
}

void Volume::visit_chunks(const FrameId& frame, const IndexBox& box, const ChunkVisitor& visit,
                          const Progress& progress) const {
  require_box(frame, box);
  if (box.count() > 0) naming_input(*this, [&] { voxel_source_->visit_chunks(frame, box, visit, progress); });
}

double Volume::value_at(int frame, const glm::ivec3& voxel) const {
  double value = 0;
  if (const std::optional<FrameVoxels> loaded = is_large() ? loaded_frame(frame) : load_frame(frame)) {
    read_values(loaded->voxels(), IndexBox{.dims = dims}.offset_of(voxel), {&value, 1});
  } else {
    alignas(double) std::array<std::byte, sizeof(double)> stored{};
    read_box(frame_id(frame), {voxel, glm::ivec3(1)}, stored.data());
    read_values({stored.data(), type, {1, 1, 1}, slope, intercept}, 0, {&value, 1});
  }
  return value;
}

VolumeInfo Volume::describe_frame(const IndexBox& box) const {
  return {.source = source,
          .name = name,
          .dims = box.dims,
          .type = type,
          .slope = slope,
          .intercept = intercept,
          .index_to_world = glm::translate(index_to_world, glm::dvec3(box.first)),
          .units = units,
          .has_mask = has_mask};
}

Statistics Volume::statistics(int frame, const Progress& progress) const {
  if (!voxel_source_) return {};
  if (is_large()) return stand_in_->statistics(frame, progress);
  const uint64_t start = revision();
  if (const auto cached = caches_->find(start, &Findings::frame_statistics, frame)) return *cached;

  const FrameVoxels voxels = stream_frame(frame, progress);
  const Statistics result = compute_statistics(voxels.voxels(), progress);
  if (!std::isfinite(result.min) || !std::isfinite(result.max))
    throw InputError(input_name(), "its slope and intercept take its values past the range of f64");
  caches_->at(start, [&](Findings& findings) {
    if (findings.frame_statistics.emplace(frame, result).second)
      findings.known = combined({findings.known, result});
  });
  return result;
}

Statistics Volume::overall_statistics(const Progress& progress) const {
  if (!voxel_source_) return {};
  if (is_large()) return stand_in_->overall_statistics(progress);
  const uint64_t start = revision();
  if (const auto cached = caches_->at(start, [](const Findings& findings) { return findings.overall; }))
    return *cached;

  std::vector<Statistics> parts(frames);
  const size_t at_once = voxel_source_->is_resident()
                             ? parts.size()
                             : std::max<size_t>(most_streamed_bytes / bytes_per_frame(), 1);
  for (size_t first = 0; first < parts.size(); first += at_once) {
    for_each_chunk(std::min(at_once, parts.size() - first), 1, [&](size_t offset, size_t /*end*/) {
      parts[first + offset] = statistics(static_cast<int>(first + offset), progress);
    });
  }
  const Statistics result = combined(parts);
  caches_->at(start, [&](Findings& findings) { findings.overall = result; });
  return result;
}

Statistics Volume::known_statistics() const {
  if (is_large()) return stand_in_->known_statistics();
  return caches_->at(revision(),
                     [](const Findings& findings) { return findings.overall.value_or(findings.known); });
}

Suggestion Volume::own_suggestion(int frame, const Progress& progress) const {
  if (stand_in_) return stand_in_->own_suggestion(frame, progress);
  const uint64_t start = revision();
  if (auto cached = caches_->find(start, &Findings::suggestions, frame)) return std::move(*cached);
  const FrameVoxels voxels = load_frame(frame, progress);
  Suggestion suggestion = suggest_surfaces(*this, voxels.voxels(), statistics(frame, progress));
  if (quantity == Quantity::labels) {
    const std::shared_ptr<const LabelIndex> index = label_index(frame, progress);
    std::vector<double> labels;
    for (const LabelRegion& region : index->regions()) labels.push_back(static_cast<double>(region.id));
    if (labels.size() > 1 && labels.size() <= most_label_surfaces)
      suggestion.surfaces = surface_for_each(labels);
    suggestion.holds_labels = true;
  }
  caches_->at(start, [&](Findings& findings) { findings.suggestions[frame] = suggestion; });
  return suggestion;
}

bool Volume::holds_labels(int frame) const {
  if (quantity == Quantity::labels || !preset_surfaces.empty() || !voxel_source_)
    return quantity == Quantity::labels;
  const int first = frame_at(0, frame_id(frame).channel);
  return own_suggestion(frame).holds_labels || (is_time_series && own_suggestion(first).holds_labels);
}

std::shared_ptr<const LabelIndex> Volume::known_label_index(int frame) const {
  return caches_->find(revision(), &Findings::label_indices, frame).value_or(nullptr);
}

std::shared_ptr<const LabelIndex> Volume::label_index(int frame, const Progress& progress) const {
  // An index holds its frame, so a series keeps only a few.
  constexpr size_t most_kept = 2;
  const uint64_t start = revision();
  if (auto known = known_label_index(frame)) return known;
  auto index = std::make_shared<const LabelIndex>(*this, load_frame(frame, progress), progress);
  return caches_->at(start, [&](Findings& findings) {
    if (!has_label_layers && findings.label_indices.size() >= most_kept) findings.label_indices.clear();
    return findings.label_indices.try_emplace(frame, index).first->second;
  });
}

std::shared_ptr<const Volume> Volume::derived(
    const std::function<bool(const Volume&)>& is_wanted,
    const std::function<std::shared_ptr<const Volume>()>& make) const {
  const std::scoped_lock lock(caches_->mutex);
  std::erase_if(caches_->derived, [](const auto& held) { return held.expired(); });
  for (const auto& held : caches_->derived) {
    if (auto known = held.lock(); known && is_wanted(*known)) return known;
  }
  std::shared_ptr<const Volume> made = make();
  caches_->derived.push_back(made);
  return made;
}

std::vector<SuggestedSurface> Volume::suggested_surfaces(const Progress& progress) const {
  if (!preset_surfaces.empty()) return preset_surfaces;
  if (!voxel_source_) return {SuggestedSurface()};
  if (stand_in_) return stand_in_->suggested_surfaces(progress);
  // A simulation often starts from a constant field, which says nothing about levels.
  int frame = 0;
  // A store may claim any number of frames that it has no chunks for.
  constexpr int most_frames_of_store = 32;
  const int searched = is_store() ? std::min(frames, most_frames_of_store) : frames;
  while (frame < searched && statistics(frame, progress).is_constant()) ++frame;
  return own_suggestion(frame % searched, progress).surfaces;
}

std::vector<SuggestedSurface> Volume::suggested_surfaces_in(int frame, const Progress& progress) const {
  if (frame == 0 || !preset_surfaces.empty() || !voxel_source_) return suggested_surfaces(progress);
  if (stand_in_) return stand_in_->suggested_surfaces_in(frame, progress);
  const int channel = frame_id(frame).channel;
  int time = 0;
  while (time + 1 < time_steps() && statistics(frame_at(time, channel), progress).is_constant()) ++time;
  std::vector<SuggestedSurface> first = own_suggestion(frame_at(time, channel), progress).surfaces;
  if (first.front().inside == Inside::label) return with_later_labels(first, *this, frame, progress);
  if (is_time_series) return first;
  const Statistics values = statistics(frame, progress);
  const auto gives_surface = [&](const SuggestedSurface& surface) {
    return surface.level > values.min && surface.level <= values.max;
  };
  return values.is_constant() || std::ranges::any_of(first, gives_surface)
             ? first
             : own_suggestion(frame, progress).surfaces;
}

uint64_t Volume::cached_hash(int key, const std::function<uint64_t()>& compute) const {
  const uint64_t start = revision();
  if (const auto cached = caches_->find(start, &Findings::hashes, key)) return *cached;
  const uint64_t hash = compute();
  caches_->at(start, [&](Findings& findings) { findings.hashes[key] = hash; });
  return hash;
}

}  // namespace isolens
