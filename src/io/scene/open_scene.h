#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/progress.h"
#include "base/setting_error.h"
#include "io/open/loading.h"
#include "io/scene/scene_record.h"
#include "scene/scene.h"
#include "volume/levels/opening_levels.h"

namespace isolens {

struct OpenedScene {
  /// It has one source at least.
  Scene scene;
  /// It comes from a scene file or a PNG, and is not just a volume's first view.
  bool is_stored = false;
  /// Why the picture may differ from the one that was saved.
  std::vector<std::string> notes;
  /// How many of the last surfaces came with added volumes.
  size_t added_surfaces = 0;
};

/// Opens a volume that is in no file, as often as it is asked to.
using VolumeOpener = std::function<std::shared_ptr<const Volume>(const ReadOptions&, Progress&)>;

/// A name that `open_volume` takes, or else a way to open the volume.
struct VolumeInput {
  std::string name;
  VolumeOpener opener;
  Loading loading;
  /// A stored scene may fetch the URLs that it names.
  bool allows_network = false;

  std::shared_ptr<const Volume> open(const ReadOptions& options, Progress& progress) const;
};

/// A stored scene names a URL, and nobody has agreed that it be fetched.
class NetworkNotAllowed : public SettingError {
 public:
  NetworkNotAllowed(const std::string& scene_file, std::vector<std::string> urls);
  const std::vector<std::string>& urls() const { return urls_; }

 private:
  std::vector<std::string> urls_;
};

/// Throws NetworkNotAllowed if any of them is a URL.
void require_local(const std::string& scene_file, std::span<const StoredVolume> volumes);

enum class VolumeRole : uint8_t {
  /// It is shown by its own surfaces or labels.
  subject,
  /// It colours the scene's surfaces.
  colours,
  /// The same, but it is named by one of `fields_beside` the first volume.
  own_colours,
  /// It lies over the slices.
  heat_map,
  /// It must be an atomic model.
  model,
};

struct AddedVolume {
  std::string input;
  ReadOptions options;
  VolumeRole role = VolumeRole::subject;
  /// If there is one, `input` only names the volume in messages.
  VolumeOpener opener;
};

/// Labels that state no geometry, and are the size of the scene's first volume, were drawn on that. This
/// returns the options that give them its spacing, or nothing for any other volume.
std::optional<ReadOptions> options_for_same_grid(const Scene& scene, const Volume& labels);

/// The same where the labels came first: the options that give a scene's lone volume the spacing of `added`.
std::optional<ReadOptions> options_for_first_labels(const Scene& scene,
                                                    const std::shared_ptr<const Volume>& added);

/// Adds the unit of the scene's first volume to `options`, unless they name a unit to convert to.
ReadOptions in_units_of(const Scene& scene, ReadOptions options);

/// Takes whatever `open_volume` does, a scene file, or a PNG that holds a scene. `options` override those of
/// a scene's first volume. Throws InputError, or Cancelled.
OpenedScene open_scene(const VolumeInput& input, Progress& progress, const ReadOptions& options = {},
                       const std::vector<AddedVolume>& additions = {},
                       Defaults defaults = Defaults::command_line);

}  // namespace isolens
