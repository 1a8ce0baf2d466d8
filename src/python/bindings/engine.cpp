// What needs a back end: pictures, meshes and tables.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/app.h"
#include "app/export_values.h"
#include "export/labels/region_json.h"
#include "export/labels/region_text.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"
#include "python/bindings/long_calls.h"
#include "python/bindings/scene_edits.h"
#include "python/bindings/shared_backends.h"
#include "render/interruptible_backend.h"
#include "scene/fields/field_values.h"
#include "scene/sources.h"

namespace isolens::python {
namespace {

/// Stops before the next kernel once the call that it serves is cancelled.
class CancellableBackend final : public InterruptibleBackend {
 public:
  using InterruptibleBackend::InterruptibleBackend;

  const Progress* progress_of_call = nullptr;

  const Progress& progress() const override { return *progress_of_call; }
};

/// It keeps what it drew last, as app::Engine does. Any thread may call it, and the calls take turns.
class SharedEngine {
 public:
  explicit SharedEngine(const BackendFlags& flags) : choice_(parse_backend_flags(flags)) {}

  /// Returns what `work(app::Engine&, Progress&)` does.
  template <class Work>
  auto call(Work work) {
    return long_call([&](Progress& progress) {
      constexpr std::chrono::milliseconds time_between_checks(20);
      SharedBackend& shared = shared_backend(choice_);
      std::unique_lock turn(shared.turn, std::defer_lock);
      while (!turn.try_lock_for(time_between_checks)) progress.check();
      if (shared_ != &shared && backend_) {
        // These are of the process that this one was forked from, so they can be neither used nor freed.
        static auto* const inherited = new std::vector<std::shared_ptr<void>>;
        inherited->emplace_back(std::move(engine_));
        inherited->emplace_back(std::move(backend_));
      }
      shared_ = &shared;
      if (!backend_) backend_ = std::make_shared<CancellableBackend>(shared.backend);
      backend_->progress_of_call = &progress;
      if (!engine_) engine_ = std::make_unique<app::Engine>(backend_);
      return work(*engine_, progress);
    });
  }

  std::string backend_name() {
    return call([&](app::Engine&, Progress&) { return std::string(backend_->name()); });
  }

 private:
  BackendChoice choice_;
  const SharedBackend* shared_ = nullptr;
  std::shared_ptr<CancellableBackend> backend_;
  std::unique_ptr<app::Engine> engine_;
};

nb::tuple render_pixels(SharedEngine& shared, const Scene& scene) {
  app::Notes notes;
  Image image = shared.call([&](app::Engine& engine, Progress&) {
    app::Picture picture = engine.render(scene);
    notes = app::notes_on_picture(picture.counts, scene);
    return std::move(picture.image);
  });
  return nb::make_tuple(to_pixels(std::move(image)), to_python(notes));
}

Scene fitted(SharedEngine& shared, Scene scene, const SceneSettings& settings) {
  shared.call([&](app::Engine& engine, Progress&) { app::fit_view(engine, scene, settings); });
  return scene;
}

nb::tuple make_meshes(SharedEngine& shared, const Scene& scene, double smoothing_passes, double kept_share) {
  const MeshFinish finish{app::to_smoothing_passes(smoothing_passes), app::to_kept_share(kept_share)};
  app::MeasuredMeshes meshes = shared.call([&](app::Engine& engine, Progress& progress) {
    return engine.measure(scene, {finish, true}, progress);
  });
  // Saving looks the colours of the vertices up in those voxels.
  const auto is_coloured_by_voxels = [&](const Surface& surface) {
    const Colouring* const colouring = colouring_of(scene, surface);
    return colouring != nullptr && colouring->by == ColourBy::volume;
  };
  if (std::ranges::none_of(scene.surfaces(), is_coloured_by_voxels))
    meshes.scene = without_voxels(std::move(meshes.scene));
  const nb::list notes = to_python(meshes.notes);
  return nb::make_tuple(std::move(meshes), notes);
}

nb::tuple measure_regions(SharedEngine& shared, Scene scene, bool are_pieces, bool is_stored,
                          const std::optional<VolumeInput>& intensity, std::optional<double> frame) {
  app::Notes notes;
  const std::string rows = shared.call([&](app::Engine& engine, Progress& progress) {
    if (!are_pieces) notes = app::give_label_map(scene, is_stored);
    IntensitySource values;
    if (intensity) values = app::add_intensity(scene, *intensity, frame, notes, progress);
    auto [table, more_notes] = engine.measure_regions(scene, values, progress);
    std::ranges::move(more_notes, std::back_inserter(notes));
    drop_hidden_rows(scene, table);
    return region_table_json(scene, table).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  });
  return nb::make_tuple(rows, to_python(notes));
}

nb::list save_movie(SharedEngine& shared, Scene scene, const std::filesystem::path& path,
                    Animation::Kind kind, double pictures, std::pair<double, double> levels, double rate) {
  const bool is_sweep = kind == Animation::Kind::level_sweep;
  const Animation animation{kind, app::to_picture_count(is_sweep ? "sweep" : "turntable", pictures),
                            to_number({.name = "sweep"}, levels.first),
                            to_number({.name = "sweep"}, levels.second), app::to_pictures_per_second(rate)};
  check_animation(scene, animation);
  return to_python(shared.call([&](app::Engine& engine, Progress& progress) {
    if (is_sweep) give_labels_a_level(scene);
    const Frame counts =
        engine.save_animation(scene, animation, path, {.embeds_scene = is_in_files(scene)}, progress);
    return app::notes_on_picture(counts, animated_scene(scene, animation, 0));
  }));
}

}  // namespace

void bind_engine(nb::module_& module) {
  nb::enum_<Animation::Kind>(module, "Motion")
      .value("turntable", Animation::Kind::turntable)
      .value("sweep", Animation::Kind::level_sweep)
      .value("time_series", Animation::Kind::time_series)
      .value("keyframes", Animation::Kind::keyframes);

  nb::class_<SharedEngine>(module, "Engine")
      .def(nb::init<const BackendFlags&>())
      .def("backend_name", &SharedEngine::backend_name)
      .def("render", render_pixels)
      .def("fitted", fitted)
      .def("meshes", make_meshes)
      .def("regions", measure_regions, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none())
      .def("save_movie", save_movie);
}

}  // namespace isolens::python
