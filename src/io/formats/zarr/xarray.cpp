#include "io/formats/zarr/xarray.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/os/large_memory.h"
#include "io/decode/real_values.h"
#include "io/decode/text.h"
#include "io/formats/cf_conventions.h"
#include "volume/value_survey.h"

namespace isolens::zarr {
namespace {

/// Gives the stored values of another source as reals, with NaN in the place of some.
class BlankedSource final : public VoxelSource {
 public:
  BlankedSource(const VolumeInfo& info, std::shared_ptr<const VoxelSource> base, ScalarType base_type,
                std::vector<double> marks)
      : VoxelSource(info), base_(std::move(base)), base_type_(base_type), marks_(std::move(marks)) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    const auto stored = os::allocate_large(box.count() * kernels::size_of(base_type_));
    base_->read(frame, box, stored.get(), progress);
    fill_reals(destination, type(), box.count(), [&](size_t first, std::span<double> values) {
      read_values({stored.get(), base_type_, {box.dims.x, box.dims.y, box.dims.z}}, first, values);
      blank_marked(values, marks_);
    });
  }
  glm::ivec3 chunk_dims(int resolution) const override { return base_->chunk_dims(resolution); }
  bool is_blank(const FrameId& frame, const IndexBox& box) const override {
    return base_->is_blank(frame, box);
  }
  bool is_on_demand() const override { return true; }

 private:
  std::shared_ptr<const VoxelSource> base_;
  ScalarType base_type_;
  std::vector<double> marks_;
};

/// Returns the stored values that stand for missing data, other than NaN itself.
std::vector<double> marks_of(const Node& array, ElementType element, std::vector<std::string>& warnings) {
  // In version 3, xarray writes a real mark as the base64 of its bytes.
  constexpr std::string_view encoded_nan = "AAAAAAAA+H8=";
  const JsonNode attributes(array.attributes, "");
  std::vector<double> marks;
  const auto add = [&](const std::optional<JsonNode>& mark) {
    if (mark && mark->json().is_number()) {
      marks.push_back(mark_as_stored(mark->number(), element));
    } else if (mark && mark->json() != "NaN" && mark->json() != encoded_nan) {
      warnings.push_back(
          fmt::format("its {} is no plain number, so missing data count as values", mark->place()));
    }
  };
  add(attributes.find("_FillValue"));
  add(attributes.find("missing_value"));
  // In version 2, xarray has the array's own fill value stand for _FillValue. Zero is only the default of
  // other writers.
  const auto fill = JsonNode(array.description, "").find("fill_value");
  if (attributes.find("_ARRAY_DIMENSIONS") && fill && fill->json() != 0) add(fill);
  return marks;
}

}  // namespace

char letter_of_axis(std::string_view name) {
  const std::string lowered = lower_case(name);
  if (is_one_of(lowered, "c channel")) return 'c';
  return is_one_of(lowered, "depth height altitude") ? 'z' : axis_letter_of(name);
}

void unpack_values(const Node& array, ElementType element, Volume& volume) {
  const JsonNode attributes(array.attributes, "");
  if (const auto slope = attributes.find("scale_factor")) {
    if (slope->number() == 0) slope->reject("a number other than zero");
    volume.slope = slope->number();
  }
  if (const auto intercept = attributes.find("add_offset")) volume.intercept = intercept->number();
  if (const auto sign = attributes.find("_Unsigned"); sign && sign->json() == "true")
    volume.warnings.emplace_back("its _Unsigned is not applied, so the upper half of its values is negative");
  std::vector<double> marks = marks_of(array, element, volume.warnings);
  if (marks.empty()) return;
  if (!blanks_marked_voxels(element, volume.slope, volume.intercept)) {
    // Zero is the background of labels, so it needs no warning.
    std::erase(marks, 0.0);
    if (!marks.empty())
      volume.warnings.push_back(
          fmt::format("voxels that hold its fill value, {}, count as values", marks.front()));
    return;
  }
  const ScalarType stored = volume.type;
  volume.type = real_type_for(stored);
  volume.set_source(std::make_shared<BlankedSource>(volume, volume.voxel_source(), stored, std::move(marks)));
}

void warn_of_coordinates(const Store& store, const ArrayLayout& layout, const Progress& progress,
                         std::vector<std::string>& warnings) {
  const std::string group = layout.key.substr(0, layout.key.rfind('/') + 1);
  const auto has_array = [&](const std::string& name) {
    const bool is_plain = !name.empty() && name.find_first_of("./\\:") == std::string::npos;
    return is_plain && read_node(store, group + name, progress);
  };
  if (!layout.key.empty() && std::ranges::any_of(layout.axis_names, has_array))
    warnings.emplace_back("its coordinates are not applied, so lengths are in voxels");
}

}  // namespace isolens::zarr
