#include "io/scene/open_scene.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <iterator>
#include <span>
#include <utility>

#include "base/errors.h"
#include "base/url.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "io/labels/settle_labels.h"
#include "io/open/file_names.h"
#include "io/open/memory_array.h"
#include "io/open/open_volume.h"
#include "io/open/other_fields.h"
#include "io/open/overrides.h"
#include "io/open/read_flags.h"
#include "io/scene/build_scene.h"
#include "io/scene/model_maps.h"
#include "io/scene/volume_hash.h"
#include "scene/corrections.h"
#include "scene/first_picture.h"
#include "scene/sources.h"

namespace isolens {
namespace {

std::shared_ptr<const Volume> open_plain_volume(const std::string& input, Progress& progress,
                                                const ReadOptions& options, const Loading& loading) {
  try {
    auto volume = open_volume(input, progress, options, loading);
    // The first scene needs these, and here the search for them can still be cancelled.
    volume->suggested_surfaces(progress);
    return volume;
  } catch (const InputError&) {
    std::error_code ignored;
    if (!options.empty() || format_extension(input) != ".png" ||
        !std::filesystem::is_regular_file(input, ignored))
      throw;
    throw InputError(input, "this picture holds no scene. To open slices as a volume, give their folder");
  }
}

OpenedScene open_first(const VolumeInput& named, Progress& progress, const ReadOptions& options) {
  const std::string& input = named.name;
  std::optional<StoredScene> stored = read_stored_scene(input);
  if (!stored) return {make_scene(open_plain_volume(input, progress, options, named.loading))};
  if (!named.allows_network) require_local(input, stored->record.volumes);

  // A stored scene is read alike wherever it is opened.
  Loading stored_loading = named.loading;
  stored_loading.is_for_window = false;
  OpenedScene opened{.is_stored = true};
  for (const auto& [flag, text] : options) stored->record.volumes.front().options[flag] = text;
  std::vector<std::shared_ptr<const Volume>> volumes;
  for (const StoredVolume& volume : stored->record.volumes) {
    try {
      volumes.push_back(open_volume(volume.source, progress, volume.options, stored_loading));
    } catch (const Error& error) {
      if (error.exit_code() == ExitCode::wrong_usage && !options.empty()) throw;
      throw InputError(input, fmt::format("its volume: {}", error.what()));
    }
    if (!volume.hash.empty() && volume.hash != volume_hash_like(*volumes.back(), volume.hash, progress)) {
      opened.notes.push_back(fmt::format("{} has changed since the scene was saved", volume.source));
      if (auto change = reader_change(*volumes.back(), stored->renderer))
        opened.notes.push_back(std::move(*change));
    }
  }
  opened.scene = build_scene(*stored, std::move(volumes));
  std::ranges::move(renderer_changes(opened.scene, stored->renderer), std::back_inserter(opened.notes));
  return opened;
}

/// A stored scene's input is not the volume's own, and an array has none.
std::shared_ptr<const Volume> open_own_field(const Scene& scene, const VolumeInput& input,
                                             const AddedVolume& added, Progress& progress) {
  const Volume& first = *scene.first_volume();
  ReadOptions options = added.options;
  options.merge(options_for_field(first, added.input));
  return (input.opener ? input : VolumeInput{first.source}).open(options, progress);
}

void respace_first_labels(OpenedScene& opened, const std::shared_ptr<const Volume>& added,
                          const Loading& loading, Progress& progress) {
  Scene& scene = opened.scene;
  const std::optional<ReadOptions> options = options_for_first_labels(scene, added);
  if (!options) return;
  reread_source(scene, scene.sources.front().id,
                open_volume(scene.first_volume()->source, progress, *options, loading));
  opened.notes.push_back(
      fmt::format("{} states no spacing, so it took that of {}", scene.first_volume()->name, added->name));
}

void add_to(OpenedScene& opened, const AddedVolume& added, Defaults defaults, const Loading& loading,
            Progress& progress) {
  Scene& scene = opened.scene;
  const VolumeInput input{added.input, added.opener, loading};
  auto volume = input.open(in_units_of(scene, added.options), progress);
  if (added.role == VolumeRole::model && !volume->structure)
    throw InputError(added.input,
                     fmt::format("it is {}, and no atomic model in PDB or mmCIF", volume->format));
  check_added_model(*volume, added.role == VolumeRole::model || added.role == VolumeRole::subject);
  // An array has no header, so one of the first volume's size is taken to lie on its grid.
  const Volume& first = *scene.first_volume();
  if (volume->format == memory_array_format && !volume->has_geometry && volume->dims == first.dims &&
      !first.stretch) {
    ReadOptions options = options_to_place_like(first);
    options.insert(added.options.begin(), added.options.end());
    if (options != added.options) volume = input.open(in_units_of(scene, options), progress);
  }
  if (const auto options =
          defaults == Defaults::window ? options_for_same_grid(scene, *volume) : std::nullopt)
    volume = input.open(*options, progress);
  if (defaults == Defaults::window && !opened.is_stored)
    respace_first_labels(opened, volume, loading, progress);
  if (added.role == VolumeRole::colours) {
    add_volume_for_colours(scene, std::move(volume));
  } else if (added.role == VolumeRole::heat_map) {
    add_volume_as_heat_map(scene, std::move(volume));
  } else {
    // Here the search for levels can still be cancelled.
    volume->suggested_surfaces(progress);
    const size_t earlier = scene.surfaces().size();
    const SourceId source = add_volume_with_surfaces(scene, std::move(volume), defaults);
    // The levels that are given are for the first map, even where a model came before it.
    if (source != scene.first_grid()) opened.added_surfaces += scene.surfaces().size() - earlier;
  }
}

}  // namespace

std::optional<ReadOptions> options_for_same_grid(const Scene& scene, const Volume& labels) {
  const Volume& first = *scene.first_volume();
  const glm::dmat4& grid = first.index_to_world;
  const glm::dvec3 spacing(grid[0].x, grid[1].y, grid[2].z);
  // A spacing says all about a grid only if that lies along the axes, and starts at the origin.
  const bool is_plain =
      grid == glm::scale(glm::dmat4(1), spacing) && glm::all(glm::greaterThan(spacing, glm::dvec3(0)));
  if (labels.has_geometry || labels.read_options.contains("spacing") || !first.has_geometry || !is_plain ||
      labels.dims != first.dims || !labels.holds_labels())
    return std::nullopt;
  ReadOptions options = labels.read_options;
  options["spacing"] = fmt::format("{},{},{}", spacing.x, spacing.y, spacing.z);
  if (const auto unit = find_length_unit(first.units)) options["units"] = unit->symbol;
  return options;
}

std::optional<ReadOptions> options_for_first_labels(const Scene& scene,
                                                    const std::shared_ptr<const Volume>& added) {
  if (scene.sources.size() != 1 || scene.first_volume()->source.empty() || added->structure)
    return std::nullopt;
  return options_for_same_grid({.sources = {{.volume = added}}}, *scene.first_volume());
}

NetworkNotAllowed::NetworkNotAllowed(const std::string& scene_file, std::vector<std::string> urls)
    : SettingError({fmt::format("{} would fetch {}; ", scene_file,
                                printable(fmt::to_string(fmt::join(urls, " and ")), std::string::npos)),
                    SettingName{"allow-network"}, " lets it"}),
      urls_(std::move(urls)) {}

void require_local(const std::string& scene_file, std::span<const StoredVolume> volumes) {
  std::vector<std::string> urls;
  for (const StoredVolume& volume : volumes) {
    if (is_url(volume.source) && std::ranges::count(urls, volume.source) == 0) urls.push_back(volume.source);
  }
  if (!urls.empty()) throw NetworkNotAllowed(scene_file, std::move(urls));
}

ReadOptions in_units_of(const Scene& scene, ReadOptions options) {
  if (const auto unit = find_length_unit(scene.first_volume()->units))
    options.emplace("convert-units", unit->symbol);
  return options;
}

std::shared_ptr<const Volume> VolumeInput::open(const ReadOptions& options, Progress& progress) const {
  return opener ? opener(options, progress) : open_volume(name, progress, options, loading);
}

OpenedScene open_scene(const VolumeInput& input, Progress& progress, const ReadOptions& options,
                       const std::vector<AddedVolume>& additions, Defaults defaults) {
  OpenedScene opened = input.opener ? OpenedScene{make_scene(input.open(options, progress))}
                                    : open_first(input, progress, options);
  if (defaults == Defaults::window && !opened.is_stored) apply_window_defaults(opened.scene);
  for (const AddedVolume& added : additions) {
    try {
      if (added.role == VolumeRole::own_colours) {
        add_volume_for_colours(opened.scene, open_own_field(opened.scene, input, added, progress));
      } else {
        add_to(opened, added, defaults, input.loading, progress);
      }
    } catch (const ReadFlagsNeeded&) {
      throw InputError(added.input,
                       "it has no known header. Describe raw voxels after its name, as in --add-option "
                       "dims=64x64x32 --add-option type=uint8");
    }
  }
  if (!additions.empty()) cover_model(opened.scene, progress);
  for (const SceneSource& source : opened.scene.sources) {
    if (std::string note = describe_close_guess(*source.volume); !opened.is_stored && !note.empty())
      opened.notes.push_back(std::move(note));
  }
  for (const SceneSource& source : std::span(opened.scene.sources).subspan(1)) {
    std::string mismatch = describe_mismatch(opened.scene, source.id);
    if (!mismatch.empty()) opened.notes.push_back(std::move(mismatch));
  }
  return opened;
}

}  // namespace isolens
