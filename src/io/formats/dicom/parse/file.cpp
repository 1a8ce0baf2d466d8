#include "io/formats/dicom/parse/file.h"

#include <fmt/format.h>

#include <cmath>

#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/dicom/parse/character_set.h"

namespace isolens {

using enum DicomTag;

std::string_view DicomFile::raw_value(DicomTag tag, size_t frame) const {
  for (const DicomAttributes* const set :
       {frame < frames.size() ? &frames[frame] : &shared, &shared, &attributes}) {
    if (const auto value = set->find(tag); value != set->end()) return value->second;
  }
  return {};
}

std::string_view DicomFile::text(DicomTag tag, size_t frame) const {
  const std::string_view value = raw_value(tag, frame);
  return value.empty() ? value : trimmed(value.substr(0, value.find('\0')));
}

std::string DicomFile::utf8_text(DicomTag tag, size_t frame) const {
  return dicom_text_as_utf8(text(tag, frame), text(character_set));
}

std::vector<double> DicomFile::numbers(DicomTag tag, size_t frame) const {
  // A shared value is parsed again for each frame, so its length is limited unless it has an entry for every
  // frame.
  constexpr size_t max_length = 512;
  const std::string_view value = text(tag, frame);
  if (value.size() > max_length && tag != frame_offsets && tag != slice_vector)
    refuse("its element {} is too long", dicom_tag_text(static_cast<uint32_t>(tag)));
  std::vector<double> values;
  for (const std::string_view word : split_words(value, "\\ ")) {
    values.push_back(to_number<double>(word).value_or(NAN));
    if (!std::isfinite(values.back()))
      refuse("its element {} holds {}, which is not a number", dicom_tag_text(static_cast<uint32_t>(tag)),
             in_quotes(word));
  }
  return values;
}

double DicomFile::number(DicomTag tag, double usual, size_t frame) const {
  const std::vector<double> values = numbers(tag, frame);
  return values.empty() ? usual : values.front();
}

std::string_view DicomFile::object_class() const {
  return text(text(storage_class).empty() ? media_class : storage_class);
}

bool DicomFile::is_mosaic() const {
  return text(image_type).find("MOSAIC") != std::string_view::npos ||
         text(siemens_image_type).find("MOSAIC") != std::string_view::npos;
}

bool DicomFile::is_index() const { return text(media_class) == "1.2.840.10008.1.3.10"; }

Source DicomFile::open(Progress& progress) const {
  Source source = open_unpacked(path, progress);
  if (deflated_from) {
    source.skip(*deflated_from, "the header");
    source.start_gzip(Wrapping::none);
  }
  return source;
}

std::string shown_name(const DicomFile& file) { return in_quotes(file.path.filename().string()); }

std::string dicom_tag_text(uint32_t tag) { return fmt::format("({:04X},{:04X})", tag >> 16, tag & 0xffff); }

}  // namespace isolens
