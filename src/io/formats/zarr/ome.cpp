#include "io/formats/zarr/ome.h"

#include <algorithm>
#include <charconv>

#include "base/lower_case.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens::zarr {
namespace {

std::vector<JsonNode> entries_of(const JsonNode& object, const std::string& key) {
  const auto list = object.find(key);
  return list ? list->list() : std::vector<JsonNode>();
}

/// Names and colours are only a nicety, so one of the wrong type is passed over.
std::string optional_text(const JsonNode& object, const std::string& key) {
  const auto node = object.find(key);
  return node && node->json().is_string() ? node->json().get<std::string>() : "";
}

void read_axes(const JsonNode& multiscale, OmeImage& image) {
  std::vector<size_t> of_space;
  for (const JsonNode& axis : entries_of(multiscale, "axes")) {
    // Version 0.3 lists just their names.
    const std::string name = lower_case((axis.json().is_string() ? axis : axis.at("name")).text());
    const std::string type = optional_text(axis, "type");
    const bool is_space = type == "space" || (type.empty() && is_one_of(name, "x y z"));
    if (is_space) of_space.push_back(image.axes.size());
    image.axes += is_space                                          ? (name.size() == 1 ? name.front() : '?')
                  : type == "time" || (type.empty() && name == "t") ? 't'
                                                                    : 'c';
    image.units.push_back(optional_text(axis, "unit"));
  }
  std::string letters;
  for (const size_t axis : of_space) letters += image.axes[axis];
  if (letters.size() > 3) multiscale.at("axes").reject("at most three axes of space");
  // Axes with other names are taken in the order that the standard recommends.
  const bool are_named = std::ranges::is_permutation(letters, std::string_view("zyx"));
  for (size_t place = 0; !are_named && place < of_space.size(); ++place)
    image.axes[of_space[place]] = "zyx"[place + 3 - of_space.size()];
}

void apply_transformations(const JsonNode& owner, size_t rank, PyramidLevel& level) {
  for (const JsonNode& step : entries_of(owner, "coordinateTransformations")) {
    const std::string type = step.at("type").text();
    if (type == "identity") continue;
    if (type != "scale" && type != "translation") step.at("type").reject("scale or translation");
    const std::vector<JsonNode> numbers = step.at(type).list();
    if (numbers.size() != rank) step.at(type).reject("a number for each axis");
    level.scale.resize(rank, 1);
    level.translation.resize(rank, 0);
    for (size_t axis = 0; axis < rank; ++axis) {
      const double number = numbers[axis].number();
      if (type == "scale") level.scale[axis] *= number;
      level.translation[axis] =
          type == "scale" ? level.translation[axis] * number : level.translation[axis] + number;
    }
  }
}

std::optional<Colour> colour_of_digits(const std::string& digits) {
  uint32_t rgb = 0;
  if (digits.size() != 6 || std::from_chars(digits.data(), std::to_address(digits.end()), rgb, 16).ptr !=
                                std::to_address(digits.end()))
    return std::nullopt;
  return Colour{static_cast<uint8_t>(rgb >> 16), static_cast<uint8_t>(rgb >> 8), static_cast<uint8_t>(rgb)};
}

void read_labels(const JsonNode& description, OmeImage& image) {
  image.holds_labels = true;
  const auto look_of = [&](const JsonNode& entry) -> LabelLook& {
    const JsonNode value = entry.at("label-value");
    if (!value.json().is_number_integer()) value.reject("a whole number");
    return image.labels[{0, value.json().get<int64_t>()}];
  };
  for (const JsonNode& entry : entries_of(description, "colors")) {
    const std::vector<JsonNode> rgba = entries_of(entry, "rgba");
    const auto part = [&](size_t index) { return static_cast<uint8_t>(rgba[index].count(0, UINT8_MAX)); };
    if (rgba.size() >= 3) look_of(entry).colour = Colour{part(0), part(1), part(2)};
  }
  for (const JsonNode& entry : entries_of(description, "properties")) {
    if (const std::string name = optional_text(entry, "name"); !name.empty())
      look_of(entry).name = printable(name);
  }
}

void read_placement(const JsonNode& own, OmeImage& image) {
  const std::vector<JsonNode> numbers = own.at("index_to_world").list();
  if (numbers.size() != 12) own.at("index_to_world").reject("three rows of four numbers");
  glm::dmat4& placement = image.index_to_world.emplace(1);
  for (int place = 0; place < 12; ++place) placement[place % 4][place / 4] = numbers[place].number();
  image.is_lps = optional_text(own, "patient_axes") == "lps";
}

}  // namespace

std::vector<std::string> named_children(const Node& group) {
  const JsonNode top(group.attributes, "");
  std::vector<std::string> names;
  if (is_ome_image(group)) names.emplace_back("labels");
  for (const JsonNode& name : entries_of(top, "labels")) names.push_back(name.text());
  for (const auto& [owner, list] : {std::pair("plate", "wells"), std::pair("well", "images")}) {
    for (const JsonNode& entry : top.find(owner) ? entries_of(top.at(owner), list) : std::vector<JsonNode>())
      names.push_back(entry.at("path").text());
  }
  return names;
}

bool is_ome_image(const Node& node) { return !node.is_array && node.attributes.contains("multiscales"); }

OmeImage read_ome_image(const Node& group) {
  return within(in_quotes(group.version == 2 ? joined_key(group.key, ".zattrs") : group.file), [&] {
    const JsonNode top(group.attributes, "");
    const JsonNode multiscale = top.at("multiscales").filled_list().front();
    OmeImage image;
    read_axes(multiscale, image);
    for (const JsonNode& dataset : multiscale.at("datasets").filled_list()) {
      PyramidLevel& level =
          image.levels.emplace_back(PyramidLevel{joined_key(group.key, dataset.at("path").text())});
      apply_transformations(dataset, image.axes.size(), level);
      apply_transformations(multiscale, image.axes.size(), level);
    }
    if (const auto omero = top.find("omero")) {
      for (const JsonNode& channel : entries_of(*omero, "channels"))
        image.channels.push_back(
            {printable(optional_text(channel, "label")), colour_of_digits(optional_text(channel, "color"))});
    }
    if (const auto own = top.find("isolens")) read_placement(*own, image);
    if (const auto labels = top.find("image-label")) read_labels(*labels, image);
    return image;
  });
}

}  // namespace isolens::zarr
