#include "gui/jobs/studies/preset_study.h"

#include <algorithm>

#include "render/coarse_scene.h"
#include "render/pipeline.h"
#include "scene/sources.h"
#include "scene/views/subject.h"
#include "volume/large/pyramid.h"

namespace isolens::gui {

PresetFindings study_presets(const Volume& volume, const PresetQuestion& question,
                             const PresetFindings* /*earlier*/, Progress& progress) {
  if (volume.is_large())
    return study_presets(*volume.pyramid().levels[volume.pyramid().overview].volume, question, nullptr,
                         progress);
  constexpr size_t most_voxels = 1 << 20;
  constexpr size_t most_presets = 5;
  Scene scene{.width = question.side, .height = question.side, .samples = 1};
  // The study keeps the volume alive for as long as this runs.
  const SourceId source = add_source(scene, std::shared_ptr<const Volume>(std::shared_ptr<void>(), &volume));
  scene.camera().azimuth = volume.suggested_view.azimuth;
  scene.camera().elevation = volume.suggested_view.elevation;
  scene.camera().roll = volume.suggested_view.roll;
  const std::shared_ptr<const Volume> coarse =
      coarse_volume(scene, {.source = source, .frame = question.frame}, most_voxels);
  const TransferPresets presets(volume, question.frame);
  const bool is_ct = presets.suits(TransferPreset::bone);
  Pipeline pipeline(kernels::make_cpu_backend(1));
  PresetFindings findings{question};
  for (const auto& entry : enum_table<TransferPreset>) {
    const bool is_offered = entry.value == TransferPreset::grey ||
                            (entry.value != TransferPreset::automatic && presets.suits(entry.value) &&
                             (!is_ct || entry.value <= TransferPreset::lung));
    if (!is_offered || findings.pictures.size() == most_presets) continue;
    progress.check();
    Scene shown = scene;
    const Transfer transfer = presets.transfer(entry.value, question.mode);
    shown.items.add(VolumeRendering{
        .source = source, .frame = question.frame, .mode = question.mode, .transfer = transfer});
    show_coarse_rendering(shown, 0, coarse);
    // Corners may be cut off, since the picture is so small.
    frame_points(shown, points_of_other_items(shown), 0.85);
    findings.pictures.push_back({entry.value, transfer, pipeline.draw(shown).download()});
  }
  return findings;
}

}  // namespace isolens::gui
