#include "io/scene/open_scene.h"

#include <fmt/format.h>

#include <utility>

#include "base/errors.h"
#include "base/version.h"
#include "io/decode/units.h"
#include "io/open/file_names.h"
#include "io/open/open_volume.h"
#include "io/open/read_flags.h"
#include "io/scene/stored_scene.h"
#include "io/scene/volume_hash.h"
#include "scene/scene_volumes.h"
#include "volume/label_map.h"

namespace isolens {
namespace {

Surface build_surface(const StoredScene& stored, size_t index, const Scene& scene) {
  const StoredSurface& surface = stored.surfaces[index];
  Scene alone{.volumes = scene.volumes,
              .surfaces = {{.volume = surface.volume, .colour = default_surface_colour(index)}}};
  try {
    apply_settings(surface.settings, alone);
  } catch (const UsageError& error) {
    // The message starts with a flag.
    throw InputError(stored.file.string(), fmt::format("surfaces[{}].{}", index, error.what() + 2));
  }
  return alone.surfaces.front();
}

std::shared_ptr<const Volume> open_plain_volume(const std::string& input, Progress& progress,
                                                const ReadOptions& options) {
  try {
    auto volume = open_volume(input, progress, options);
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

OpenedScene open_first(const std::string& input, Progress& progress, const ReadOptions& options) {
  std::optional<StoredScene> stored = read_stored_scene(input);
  if (!stored) return {make_scene(open_plain_volume(input, progress, options))};

  OpenedScene opened{.is_stored = true};
  for (const auto& [flag, text] : options) stored->record.volumes.front().options[flag] = text;
  std::vector<std::shared_ptr<const Volume>> volumes;
  for (const StoredVolume& volume : stored->record.volumes) {
    try {
      volumes.push_back(open_volume(volume.source, progress, volume.options));
    } catch (const Error& error) {
      if (error.exit_code() == ExitCode::wrong_usage && !options.empty()) throw;
      throw InputError(input, fmt::format("its volume: {}", error.what()));
    }
    if (!volume.hash.empty() && volume.hash != volume_hash_like(*volumes.back(), volume.hash, progress)) {
      opened.notes.push_back(fmt::format("{} has changed since the scene was saved", volume.source));
    }
  }
  if (stored->renderer != 0 && stored->renderer != renderer_version) {
    opened.notes.push_back(fmt::format("the scene was saved by renderer {}, and this is renderer {}",
                                       stored->renderer, renderer_version));
  }
  opened.scene = build_scene(*stored, std::move(volumes));
  return opened;
}

void add_to(OpenedScene& opened, const AddedVolume& added, Progress& progress) {
  Scene& scene = opened.scene;
  auto volume = open_volume(added.input, progress, in_units_of(scene, added.options));
  if (added.gives_colours) {
    add_volume_for_colours(scene, std::move(volume));
  } else {
    opened.added_surfaces += volume->suggested_surfaces(progress).size();
    add_volume_with_surfaces(scene, std::move(volume));
  }
}

}  // namespace

Scene build_scene(const StoredScene& stored, std::vector<std::shared_ptr<const Volume>> volumes) {
  Scene scene{.volumes = std::move(volumes)};
  if (stored.surfaces.empty()) scene.surfaces = first_surfaces(*scene.volumes.front());
  for (size_t i = 0; i < stored.surfaces.size(); ++i)
    scene.surfaces.push_back(build_surface(stored, i, scene));
  // The first window takes a survey of the voxels, which a file that isolens wrote makes needless.
  if (!stored.settings.contains("slice-window") || !stored.settings.contains("slice-cursor"))
    scene.slices = first_slices(scene, 0);
  apply_settings(stored.settings, scene);
  // The file holds the count that was used. Where that is the usual one, it goes on following the opacity.
  const std::optional<int> layers = std::exchange(scene.layers, std::nullopt);
  if (layers != layer_count(scene)) scene.layers = layers;
  return scene;
}

ReadOptions in_units_of(const Scene& scene, ReadOptions options) {
  if (const auto unit = find_length_unit(scene.volumes.front()->units))
    options.emplace("convert-units", unit->symbol);
  return options;
}

OpenedScene open_scene(const std::string& input, Progress& progress, const ReadOptions& options,
                       const std::vector<AddedVolume>& additions) {
  OpenedScene opened = open_first(input, progress, options);
  for (const AddedVolume& added : additions) {
    try {
      add_to(opened, added, progress);
    } catch (const ReadFlagsNeeded&) {
      throw InputError(added.input,
                       "it has no known header. Describe raw voxels after its name, as in --add-option "
                       "dims=64x64x32 --add-option type=uint8");
    }
  }
  for (int i = 1; i < std::ssize(opened.scene.volumes); ++i) {
    std::string mismatch = describe_mismatch(opened.scene, i);
    if (!mismatch.empty()) opened.notes.push_back(std::move(mismatch));
  }
  return opened;
}

}  // namespace isolens
