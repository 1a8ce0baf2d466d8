#include <fmt/format.h>

#include <cmath>
#include <map>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "io/formats/tiff/stack.h"

namespace isolens {
namespace {

/// ImageJ's own lines come first, and are far shorter than this.
constexpr size_t max_description_size = 1 << 16;

/// It has lines of the form key=value.
class Description {
 public:
  explicit Description(std::string_view text) {
    for (const std::string_view line : split_words(text.substr(0, max_description_size), "\r\n")) {
      const size_t mark = line.find('=');
      if (mark != std::string_view::npos)
        values_[lower_case(trimmed(line.substr(0, mark)))] = trimmed(line.substr(mark + 1));
    }
  }

  bool has(const std::string& key) const { return values_.contains(key); }
  std::string_view text(const std::string& key) const { return has(key) ? values_.at(key) : ""; }

  double number(const std::string& key, double usual) const {
    const double value = has(key) ? to_number<double>(text(key)).value_or(NAN) : usual;
    if (!std::isfinite(value))
      refuse("in its ImageJ description, {} is {}, which is not a number", key, in_quotes(text(key)));
    return value;
  }

  uint64_t count(const std::string& key, uint64_t usual) const {
    const uint64_t value = has(key) ? to_number<uint64_t>(text(key)).value_or(0) : usual;
    if (value < 1 || value > max_volume_side)
      refuse("in its ImageJ description, {} must be from 1 to {}", key, max_volume_side);
    return value;
  }

  /// ImageJ writes letters beyond ASCII as Java does.
  std::string unit(const std::string& key) const {
    std::string name = lower_case(text(has(key) ? key : "unit"));
    if (name == "\\u00b5m" || name == "\\u03bcm") return "um";
    if (name == "\\u00c5" || name == "\\u212b") return "angstrom";
    return is_one_of(name, "pixel pixels") ? "" : std::string(text(has(key) ? key : "unit"));
  }

 private:
  std::map<std::string, std::string_view> values_;
};

void place(const Description& description, const TiffFile& file, Volume& volume) {
  const PixelDensity& density = file.density();
  if (!description.has("unit") && !description.has("spacing") && density.pixels == glm::dvec2(0)) return;
  // A stack that was taken downwards may have a negative spacing, which ImageJ does not take for a mirror.
  glm::dvec3 spacing(1, 1, std::abs(description.number("spacing", 1)));
  // For this one spelling, ImageJ believes a ResolutionUnit of centimetres.
  constexpr double microns_per_centimetre = 1e4;
  const bool is_per_centimetre = density.millimetres == 10;
  const double resolution_length =
      is_per_centimetre && description.text("unit") == "um" ? microns_per_centimetre : 1;
  const std::string unit = description.unit("unit");
  const std::optional<LengthUnit> common = find_length_unit(unit);
  glm::dvec4 origin(1);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < 2 && density.pixels[axis] > 0) spacing[axis] = resolution_length / density.pixels[axis];
    const std::string letter(1, "xyz"[axis]);
    const std::optional<LengthUnit> own = find_length_unit(description.unit(letter + "unit"));
    if (common && own) spacing[axis] *= own->millimetres / common->millimetres;
    origin[axis] = -description.number(letter + "origin", 0);
  }
  volume.units = common ? std::string(common->symbol) : printable(unit);
  if (!description.has("spacing") && spacing.x != 1 && file.pages().size() > 1) {
    volume.warnings.emplace_back("its description gives no spacing between slices, so it is 1, as in ImageJ");
  }
  glm::dmat4 placement = grid_placement(spacing, volume.warnings);
  placement[3] = placement * origin;
  place_volume(volume, placement);
}

}  // namespace

bool is_imagej(std::string_view description) {
  return lower_case(without_lead_in(description).substr(0, 7)) == "imagej=";
}

TiffStack describe_imagej_stack(const TiffFile& file, Volume& volume) {
  const Description description(file.description());
  const size_t pages = file.pages().size();
  const uint64_t channels = description.count("channels", 1);
  const uint64_t frames = description.count("frames", 1);
  const uint64_t images = description.count(
      "images", std::max<uint64_t>(pages, channels * frames * description.count("slices", 1)));
  TiffStack stack{
      .sizes = {channels, description.count("slices", std::max<uint64_t>(images / channels / frames, 1)),
                frames},
      .z_axis = 1,
      .channel_axis = 0,
      .channels = read_imagej_channels(file, channels)};
  if (channels * stack.sizes[1] * frames != images) {
    volume.warnings.push_back(fmt::format(
        "its channels, slices and frames do not make its {} images, which are all taken as slices", images));
    stack = {.sizes = {images}};
  }
  // Past 4 GiB, ImageJ writes only the first directory.
  if (pages == images) {
    for (const TiffPage& page : file.pages()) stack.planes.push_back({0, page.number});
  } else if (pages > 1 || !file.pages()[0].plain_offset) {
    refuse("it is truncated or corrupt: its description counts {} images, and it has {} pages", images,
           pages);
  }
  stack.ensure_depth(volume.warnings);

  volume.format = "ImageJ TIFF";
  place(description, file, volume);
  // Function 0 is a straight line, which is also how ImageJ stores signed 16-bit values.
  if (description.text("cf") == "0" && description.number("c1", 1) != 0) {
    volume.intercept = description.number("c0", 0);
    volume.slope = description.number("c1", 1);
  } else if (description.has("c0")) {
    volume.warnings.emplace_back("its calibration is not a straight line, so values are as stored");
  }
  return stack;
}

}  // namespace isolens
