#include "scene/items/volume_rendering.h"

#include <climits>
#include <utility>

#include "base/errors.h"
#include "scene/colours/transfer_presets.h"
#include "scene/draw_list.h"
#include "scene/fields/field_access.h"
#include "scene/shown_voxels.h"

namespace isolens {
namespace {

void set_rendered_source(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const SourceId source = to_source(field, value, scene);
  auto& rendering = owner_at<VolumeRendering>(scene, index);
  if (std::exchange(rendering.source, source) == source) return;
  rendering.frame = 0;
  rendering.crop = {};
  rendering.transfer.clear();
}

void set_transfer(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const std::string text = field_text(field, value);
  if (text.find(':') != std::string::npos) {
    owner_at<VolumeRendering>(scene, index).transfer = parse_transfer(field, text);
    return;
  }
  const std::optional<TransferPreset> preset = find_enum<TransferPreset>(lower_case(text));
  if (!preset)
    reject_value(field, value, enum_form<TransferPreset>() + ", or points such as 0:black:0,300:ivory:0.5");
  auto& rendering = owner_at<VolumeRendering>(scene, index);
  if (scene.sources.empty()) return;
  const TransferPresets presets(*scene.volume(rendering.source), rendering.frame);
  if (!presets.suits(*preset))
    throw SettingError(
        field.name,
        fmt::format("'{}' cannot be used: it is for CT in Hounsfield units, and {} has no air near -1000 "
                    "and soft tissue near 0",
                    text, scene.volume(rendering.source)->name));
  rendering.transfer = presets.transfer(*preset, rendering.mode);
}

FieldValue get_transfer(const Scene& scene, size_t index) {
  return transfer_text(scene.renderings()[index].transfer);
}

}  // namespace

std::vector<SceneField> VolumeRendering::fields() {
  using Stage = FieldStage;
  // clang-format off
  std::vector<SceneField> fields{
      {.name = "volume-render", .help = "Draw the voxels themselves: blended from front to back, or as their maximum, minimum or mean along each ray; or none. With no --level there is then no surface.",
       .access = member<&VolumeRendering::mode>, .stage = Stage::source, .is_required = true},
      {.name = "transfer", .form = "PRESET|V:COLOUR:A,...", .help = "Colour and opacity by value, linear between the points. A is the opacity of a path of the smallest voxel spacing. The presets are auto, bone, vessels, soft-tissue, lung, mri, fluorescence, density and grey. Repeat it for several channels or volumes.",
       .access = {set_transfer, get_transfer}},
      {.name = "transfer-gamma", .form = "G", .help = "Raise a value's place between the first point and the last to this power. Below 1, dim values gain.",
       .min = 0.1, .max = 10, .access = member<&VolumeRendering::gamma>},
      {.name = "volume-light", .help = "Leave the voxels unlit, light them by their gradient, or add soft shadows and ambient light.",
       .access = member<&VolumeRendering::light>},
      {.name = "volume-slab", .form = "THICKNESS", .help = "Draw only the voxels in a slab that faces the camera, around the middle of the view, in world units. 0 draws all.",
       .min = 0, .access = member<&VolumeRendering::slab>},
      {.name = "rendered-volume", .form = "N", .help = "The volume whose voxels are drawn: 0 is INPUT, 1 the first that was added, and so on.",
       .min = 0, .max = INT_MAX, .access = {set_rendered_source, getter<&VolumeRendering::source>}, .stage = Stage::source},
      {.name = "rendered-frame", .form = "N", .help = "Their time point or channel, if it is not that of --frame.",
       .min = 0, .max = INT_MAX, .access = frame_of<VolumeRendering>, .stage = Stage::frame},
      {.name = "rendered-crop", .form = "X0,Y0,Z0,X1,Y1,Z1", .help = "Their crop, if it is not that of --crop; or none.",
       .min = 0, .max = INT_MAX, .access = crop_of<VolumeRendering>},
      {.name = "rendered-visible", .form = "true|false", .help = "Whether they are shown.",
       .access = member<&VolumeRendering::visible>},
  };
  // clang-format on
  for (SceneField& field : fields) field.storage = FieldStorage::if_changed;
  return fields;
}

void VolumeRendering::add_draws(const Scene& scene, size_t index, DrawList& list) {
  const VolumeRendering& rendering = scene.renderings()[index];
  if (!rendering.visible || rendering.transfer.empty()) return;
  const std::shared_ptr<const Volume> volume = shown_volume(scene, rendering);
  list.volumes.push_back({volume, volume->revision(), rendering});
}

}  // namespace isolens
