// A scene never changes in Python's hands, so any thread may use it: each edit returns a new one.
#include <algorithm>

#include "app/app.h"
#include "base/os/files.h"
#include "gui/session/next_scene.h"
#include "io/scene/build_scene.h"
#include "io/scene/scene_file.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"
#include "python/bindings/long_calls.h"
#include "python/bindings/scene_edits.h"
#include "python/bindings/volumes.h"

namespace isolens::python {
namespace {

namespace fs = std::filesystem;

nb::tuple open_with_settings(const VolumeInput& input, const ReadOptions& options,
                             const std::vector<std::tuple<VolumeInput, ReadOptions, VolumeRole>>& additions,
                             const SceneSettings& settings, bool is_for_mesh, bool as_window,
                             bool allows_network) {
  const Defaults defaults = as_window ? Defaults::window : Defaults::command_line;
  app::Input request{input.name, options, {}, is_for_mesh, defaults, input.opener, allows_network};
  for (const auto& [added, own_options, role] : additions)
    request.additions.push_back({added.name, own_options, role, added.opener});
  check_settings(settings);
  app::Notes notes;
  OpenedScene opened = long_call([&](Progress& progress) {
    OpenedScene result = app::open(request, progress);
    for (const SceneSource& source : result.scene.sources)
      std::ranges::move(app::notes_on_volume(*source.volume), std::back_inserter(notes));
    for (const std::string& note : result.notes) notes.push_back({note});
    std::ranges::move(app::edit_opened(result, defaults, settings), std::back_inserter(notes));
    return result;
  });
  return nb::make_tuple(std::move(opened.scene), opened.is_stored, to_python(notes));
}

nb::tuple edited(Scene scene, const SceneSettings& settings) {
  const app::Notes notes = long_call([&](Progress&) { return edit_keeping_insides(scene, settings); });
  return nb::make_tuple(std::move(scene), to_python(notes));
}

nb::list values_of(const Scene& scene, const std::string& name) {
  const SceneField& field = scene_field(name);
  if (field.access.get == nullptr)
    throw SettingError(name, "it only sets other settings, and has no value of its own");
  nb::list values;
  for (size_t index = 0; index < (is_per_item(field) ? list_size(scene, field.list) : 1); ++index)
    values.append(to_python(field_value(field, scene, index)));
  return values;
}

/// An array has no path, and so goes by its name.
nb::str scene_text(const Scene& scene) {
  SceneRecord record;
  for (const SceneSource& source : scene.sources) {
    const Volume& volume = *source.volume;
    record.volumes.push_back(volume.source.empty() ? StoredVolume{volume.name, false, volume.read_options}
                                                   : stored_volume(volume));
  }
  return to_python(scene_json(scene, record, {}));
}

Scene with_text(const Scene& scene, const std::string& text) {
  std::vector<std::shared_ptr<const Volume>> volumes;
  volumes.reserve(scene.sources.size());
  for (const SceneSource& source : scene.sources) volumes.push_back(source.volume);
  return long_call(
      [&](Progress&) { return build_scene(parse_stored_scene(text, "document"), std::move(volumes)); });
}

/// Each of `stored` says where a volume that came from no file has been written, and how it is read there.
void save_with_arrays(const Scene& scene, const fs::path& path,
                      const std::map<size_t, std::pair<fs::path, ReadOptions>>& stored) {
  long_call([&](Progress&) {
    app::check_output(scene, path);
    SceneRecord record = record_scene(scene);
    for (const auto& [index, file] : stored) {
      record.volumes.at(index).source = file.first.string();
      record.volumes.at(index).options = file.second;
    }
    os::write_file(path, scene_json(scene, record, path.parent_path()));
  });
}

Scene with_volume(Scene scene, size_t index, const VolumeHandle& handle) {
  gui::replace_volume(scene, scene.sources.at(index).id, handle.volume);
  return scene;
}

Scene moved(Scene scene, std::pair<double, double> turn, std::pair<double, double> shift, double factor) {
  orbit(scene.camera(), {turn.first, turn.second});
  pan(scene.camera(), bounding_sphere(scene), {shift.first, shift.second});
  zoom(scene.camera(), factor);
  return scene;
}

/// A surface at the opposite level moves too, as it does in a sweep.
Scene at_level(const Scene& scene, double level) {
  return scene.surfaces().empty() ? scene
                                  : animated_scene(scene, {Animation::Kind::level_sweep, 1, level, level}, 0);
}

std::optional<std::pair<double, double>> level_range(const Scene& scene) {
  if (scene.surfaces().empty() || scene.surfaces().front().inside == Inside::label) return std::nullopt;
  const Surface& first = scene.surfaces().front();
  const Statistics values = long_call(
      [&](Progress& progress) { return scene.volume(first.source)->statistics(first.frame, progress); });
  return std::pair(values.min, values.max);
}

}  // namespace

void bind_scenes(nb::module_& module) {
  nb::enum_<VolumeRole>(module, "Role")
      .value("add", VolumeRole::subject)
      .value("colour_from", VolumeRole::colours)
      .value("colour_array", VolumeRole::own_colours)
      .value("model", VolumeRole::model)
      .value("overlay", VolumeRole::heat_map);

  nb::class_<Scene>(module, "Scene")
      .def_static("open", open_with_settings)
      .def("edited", edited)
      .def("values", values_of)
      .def("text", scene_text)
      .def("with_text", with_text)
      .def("save", save_with_arrays)
      .def("check_output", app::check_output)
      .def("volumes",
           [](const Scene& scene) {
             std::vector<VolumeHandle> volumes;
             volumes.reserve(scene.sources.size());
             for (const SceneSource& source : scene.sources) volumes.push_back({source.volume});
             return volumes;
           })
      .def("with_volume", with_volume)
      .def("without_voxels", without_voxels)
      .def("needs_reading_as_labels", app::needs_reading_as_labels)
      .def("moved", moved)
      .def("at_level", at_level)
      .def("level_range", level_range);

  module.def("with_label_table", [](SceneSettings settings, const fs::path& table) {
    app::add_label_table(table.string(), settings);
    return settings;
  });
}

}  // namespace isolens::python
