#include "io/formats/nrrd/segments.h"

#include <cmath>
#include <utility>

#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

std::optional<Colour> segment_colour(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  std::array<uint8_t, 3> parts{};
  for (size_t part = 0; part < parts.size(); ++part) {
    const double share = part < words.size() ? to_number<double>(words[part]).value_or(-1) : -1;
    if (std::clamp(share, 0.0, 1.0) != share) return std::nullopt;
    parts[part] = static_cast<uint8_t>(std::lround(255 * share));
  }
  return Colour{parts[0], parts[1], parts[2]};
}

LabelLooks listed_segments(const NrrdHeader& header, int layers) {
  LabelLooks segments;
  for (const auto& [key, name] : header.pairs()) {
    if (!key.starts_with("Segment") || !key.ends_with("_Name")) continue;
    const std::string prefix = key.substr(0, key.find('_'));
    const std::optional<int64_t> place =
        to_number<int64_t>(prefix.substr(std::string_view("Segment").size()));
    if (!place) continue;
    const auto text_of = [&](std::string_view suffix) {
      const auto found = header.pairs().find(prefix + std::string(suffix));
      return found == header.pairs().end() ? std::string_view() : found->second;
    };
    const auto number_of = [&](std::string_view suffix, int64_t usual, int64_t least, int64_t most) {
      const int64_t number =
          text_of(suffix).empty() ? usual : to_number<int64_t>(text_of(suffix)).value_or(-1);
      if (number < least || number > most)
        refuse("its {}{} must be from {} to {}", prefix, suffix, least, most);
      return number;
    };
    // Before Slicer 4.11, each segment had a layer to itself, and the value 1.
    const bool is_old = text_of("_LabelValue").empty();
    const LabelKey label{static_cast<int>(number_of("_Layer", is_old ? *place : 0, 0, layers - 1)),
                         number_of("_LabelValue", 1, 1, UINT32_MAX)};
    segments[label] = {printable(name, name.size()), segment_colour(text_of("_Color"))};
  }
  return segments;
}

}  // namespace

void read_nrrd_segments(const NrrdHeader& header, int layers, const ReadRequest& request,
                        VolumeInfo& volume) {
  LabelLooks segments;
  try {
    segments = listed_segments(header, layers);
  } catch (const BadData& error) {
    // Programs that resample or flatten such a file keep its list, which may then no longer fit.
    volume.warnings.push_back(fmt::format("its list of segments is not used, since {}", error.what()));
  }
  if (volume.frames < layers) {
    const int64_t chosen = to_number<int64_t>(request.options().at("component")).value_or(-1);
    for (const auto& [label, look] : std::exchange(segments, {})) {
      if (label.layer == chosen) segments[{0, label.id}] = look;
    }
  }
  if (segments.empty()) return;
  volume.segments = std::move(segments);
  volume.quantity = Quantity::labels;
  volume.has_label_layers = volume.frames > 1;
}

}  // namespace isolens
