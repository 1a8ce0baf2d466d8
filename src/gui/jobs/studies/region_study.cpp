#include "gui/jobs/studies/region_study.h"

#include <imgui.h>
#include "gui/jobs/studies/live_measures.h"
#include "gui/workspace.h"
#include "scene/labels/label_maps.h"

namespace isolens::gui {

RegionStudy::Subject::Subject(const Scene& scene, const RegionQuestion& asked) : question(asked) {
  SourceId source{};
  if (asked.is_of_pieces) {
    rest = measured_part(scene, asked.place);
    item = rest.surfaces().front().id;
    source = rest.surfaces().front().source;
  } else {
    const LabelMap& map = scene.label_maps().at(asked.place);
    LabelMap& kept = rest.label_maps().emplace_back(LabelMap{.source = map.source, .frame = map.frame});
    if (asked.with_meshes) std::tie(kept.style, kept.passes) = std::tie(map.style, map.passes);
    rest.lassos() = scene.lassos();
    item = map.id;
    source = map.source;
  }
  voxels.emplace_back(source_of(scene, source));
  if (asked.intensity) voxels.emplace_back(source_of(scene, *asked.intensity));
}

bool RegionStudy::Subject::has_item_of(const Subject& other) const {
  return question.place == other.question.place && question.is_of_pieces == other.question.is_of_pieces &&
         item == other.item && voxels.front().has_origin_of(other.voxels.front());
}

void RegionStudy::follow(Workspace& workspace, const RegionQuestion& question) {
  const Subject subject(workspace.session.scene, question);
  if (asked_ && !asked_->has_item_of(subject)) {
    counting_.cancel();
    meshing_ = {};
    table_.reset();
    asked_.reset();
    failure_.clear();
  }
  take_answers(workspace);
  // Meshes are made on the render thread, which a drag or a playing series needs for itself.
  const bool must_wait = question.with_meshes && (ImGui::IsAnyMouseDown() || workspace.session.is_playing);
  if (asked_ != subject && !is_busy() && !must_wait) {
    ask(workspace, question);
    asked_ = subject;
  }
  is_current_ = asked_ == subject && !is_busy();
  workspace.jobs.awaits_study |= is_busy();
}

void RegionStudy::ask(Workspace& workspace, const RegionQuestion& question) {
  const Scene& scene = workspace.session.scene;
  const IntensitySource intensity{question.intensity ? scene.volume(*question.intensity) : nullptr,
                                  question.intensity_frame};
  const size_t place = question.place;
  if (question.is_of_pieces) {
    meshing_ = workspace.picture.worker().submit([scene, place, intensity](app::Engine& engine) {
      return measure_pieces(engine.pipeline(), scene, std::array{place}, intensity, Progress());
    });
    return;
  }
  counting_.start(
      [scene, place, intensity](Progress& progress) {
        // The rows' colours need the index of the uncut volume, which the window's thread must not wait for.
        const LabelMap& map = scene.label_maps()[place];
        const LabelColours warmed(*scene.volume(map.source), map);
        return std::pair(scene, measure_labels(scene, place, intensity, progress));
      },
      workspace.jobs.wake);
}

void RegionStudy::take_answers(Workspace& workspace) {
  try {
    if (auto counted = counting_.take()) {
      table_ = std::make_shared<const RegionTable>(std::move(counted->second));
      failure_.clear();
      if (asked_ && asked_->question.with_meshes) {
        meshing_ = workspace.picture.worker().submit(
            [scene = std::move(counted->first), counts = table_](app::Engine& engine) {
              RegionTable table = *counts;
              add_mesh_measures(engine.pipeline(), scene, table);
              return table;
            });
      }
    }
    if (!is_ready(meshing_)) return;
    table_ = std::make_shared<const RegionTable>(meshing_.get());
    failure_.clear();
  } catch (const std::exception& error) {
    table_.reset();
    failure_ = cause_of(error);
  }
}

}  // namespace isolens::gui
