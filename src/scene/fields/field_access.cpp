#include "scene/fields/field_access.h"

namespace isolens {

SourceId to_source(const SceneField& field, const FieldValue& value, const Scene& scene) {
  const int index = to_whole_number(field, value);
  if (scene.sources.empty()) return {};
  if (index >= std::ssize(scene.sources))
    reject_value(field, value, fmt::format("a volume of the scene, from 0 to {}", scene.sources.size() - 1));
  return scene.sources[index].id;
}

int to_frame(const SceneField& field, const FieldValue& value, const Scene& scene, SourceId source) {
  const int frame = to_whole_number(field, value);
  if (scene.sources.empty()) return frame;
  const Volume& volume = *scene.volume(source);
  if (frame >= volume.frames)
    reject_value(field, value, fmt::format("a frame of {}, from 0 to {}", volume.name, volume.frames - 1));
  return frame;
}

kernels::CropBox to_crop(const SceneField& field, const FieldValue& value, const Scene& scene,
                         SourceId source) {
  if (is_none(value)) return {};
  const std::vector<FieldValue> parts = split_value(field, value, 6);
  const auto at = [&](size_t part) { return to_whole_number(field, parts[part]); };
  const kernels::CropBox crop{{at(0), at(1), at(2)}, {at(3), at(4), at(5)}};
  if (smallest(crop.last - crop.first) < 1)
    reject_value(field, value, "a last voxel beyond the first on each axis");
  if (scene.sources.empty()) return crop;
  const glm::ivec3 dims = scene.volume(source)->dims;
  if (!leaves_a_cell(crop, dims))
    reject_value(field, value,
                 fmt::format("a box that overlaps the {}x{}x{} voxels", dims.x, dims.y, dims.z));
  return crop;
}

FieldValue crop_value(const kernels::CropBox& crop) {
  if (crop == kernels::CropBox{}) return {};
  const std::array indices{crop.first.x, crop.first.y, crop.first.z, crop.last.x, crop.last.y, crop.last.z};
  return std::vector<double>(indices.begin(), indices.end());
}

std::string to_text(const SceneField& field, const FieldValue& value) {
  std::string text = std::holds_alternative<std::monostate>(value) ? "" : field_text(field, value);
  if (text.size() > longest_text)
    throw SettingError(field.name, fmt::format("it is longer than {} bytes", longest_text));
  return text;
}

std::vector<glm::dvec3> to_points(const SceneField& field, const FieldValue& value) {
  if (is_none(value)) return {};
  const std::vector<FieldValue> parts = split_value(field, value);
  if (parts.size() % 3 != 0) reject_value(field, value, "three numbers for each point");
  std::vector<glm::dvec3> points(parts.size() / 3);
  for (size_t part = 0; part < parts.size(); ++part)
    points[part / 3][static_cast<int>(part % 3)] = to_number(field, parts[part]);
  return points;
}

FieldValue points_value(const std::vector<glm::dvec3>& points) {
  std::vector<double> numbers;
  for (const glm::dvec3& point : points) numbers.insert(numbers.end(), {point.x, point.y, point.z});
  return numbers.empty() ? FieldValue() : numbers;
}

}  // namespace isolens
