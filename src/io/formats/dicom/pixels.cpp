#include "io/formats/dicom/pixels.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/formats/dicom/codecs.h"

namespace isolens {
namespace {

using enum DicomTag;

/// A blank frame of JPEG 2000 takes a few bytes at any size, so the file's length cannot bound a frame's
/// size.
constexpr uint64_t max_compressed_frame = 1 << 28;
constexpr uint64_t max_compression_ratio = 1 << 16;
/// Noise grows when it is compressed, but not beyond this factor and some room for the codec's headers.
constexpr uint64_t max_expansion = 4;
constexpr uint64_t max_codec_headers = 1 << 20;
/// The standard stores the rows and the columns in 16 bits, and has no image of more than four samples.
constexpr uint64_t max_side = 65535;
constexpr uint64_t max_samples = 4;

uint64_t count_of(const DicomFile& file, DicomTag tag, std::string_view name, double usual, uint64_t max) {
  const double value = file.number(tag, usual);
  if (value < 1 || value > static_cast<double>(max) || value != std::floor(value))
    refuse("its {} is {}, and must be from 1 to {}", name, value, max);
  return static_cast<uint64_t>(value);
}

/// Keeps only the bits that hold the value, and extends its sign. The others may hold anything, such as an
/// overlay.
template <class Word>
void keep_stored_bits(std::span<Word> words, uint64_t bits, uint64_t shift, bool is_signed) {
  const auto mask = static_cast<Word>((uint64_t{1} << bits) - 1);
  const auto sign = static_cast<Word>(is_signed ? uint64_t{1} << (bits - 1) : 0);
  for (Word& word : words) word = static_cast<Word>(((word >> shift & mask) ^ sign) - sign);
}

void keep_stored_bits(const DicomFile& file, const SliceShape& shape, std::byte* pixels) {
  const uint64_t width = 8 * shape.element.size;
  if (file.has_real_pixels || width > 32) return;
  const uint64_t bits = count_of(file, bits_stored, "BitsStored", static_cast<double>(width), width);
  if (bits == width) return;
  const double top = file.number(high_bit, 0) + 1;
  const uint64_t shift =
      !file.is_compressed && top > static_cast<double>(bits) && top <= static_cast<double>(width)
          ? static_cast<uint64_t>(top) - bits
          : 0;
  const auto keep = [&]<class Word>(Word) {
    keep_stored_bits(std::span(reinterpret_cast<Word*>(pixels), shape.size() / sizeof(Word)), bits, shift,
                     shape.element.kind == ElementType::Kind::signed_integer);
  };
  if (width == 8) keep(uint8_t{});
  if (width == 16) keep(uint16_t{});
  if (width == 32) keep(uint32_t{});
}

void interleave_channels(const SliceShape& shape, std::byte* pixels) {
  const std::vector<std::byte> planes(pixels, pixels + shape.size());
  const size_t count = shape.width * shape.height;
  const size_t size = shape.element.size;
  for (size_t i = 0; i < count * shape.channels; ++i)
    std::memcpy(pixels + (i % count * shape.channels + i / count) * size, &planes[i * size], size);
}

}  // namespace

DicomImage describe_dicom_image(const DicomFile& file) {
  using enum ElementType::Kind;
  const uint64_t allocated = count_of(file, bits_allocated, "BitsAllocated", 0, 64);
  const bool has_single_bits = allocated == 1 && !file.text(segmentation_type).empty();
  if (has_single_bits && (file.is_compressed || file.has_swapped_words))
    throw BadData(
        "its pixels of 1 bit are compressed or big-endian, which is not supported; gdcmconv --raw makes them "
        "plain");
  const uint64_t bits = has_single_bits ? 8 : allocated;
  ElementType element{file.number(pixel_representation, 0) == 0 ? unsigned_integer : signed_integer,
                      bits / 8};
  if (file.has_real_pixels) element.kind = real;
  if (bits % 8 != 0 || !find_element_type(element_name(element))) {
    refuse("its pixels have {} bit(s), and only 8, 16, 32 and 64 are supported, or 1 in a segmentation",
           bits);
  }
  const DicomImage image{
      {count_of(file, columns, "Columns", 0, max_side), count_of(file, rows, "Rows", 0, max_side),
       count_of(file, samples_per_pixel, "SamplesPerPixel", 1, max_samples), element},
      file.number(frame_count, 1) == 0 ? 1
                                       : count_of(file, frame_count, "NumberOfFrames", 1, max_dicom_frames),
      has_single_bits};
  uint64_t stored_size = 0;
  for (const DicomFile::Span& span : file.pixels) stored_size += span.size;
  const uint64_t size = (image.shape.size() * image.frames * allocated + bits - 1) / bits;
  if (!file.is_compressed) {
    if (file.text(photometric).ends_with("_422")) throw BadData("uncompressed YBR_FULL_422 is not supported");
    if (stored_size < size)
      refuse("it is truncated or corrupt: it has {} of the {} bytes of its pixels", stored_size, size);
  } else if (image.shape.size() > max_compressed_frame) {
    refuse("its frames, of {}, are past the limit of 256 MiB for a compressed one", image.shape.text());
  } else if (file.pixels.size() < image.frames || stored_size < size / max_compression_ratio) {
    refuse("it is truncated or corrupt: {} fragment(s) of {} bytes cannot hold its {} frame(s)",
           file.pixels.size(), stored_size, image.frames);
  }
  return image;
}

DicomFrameReader::DicomFrameReader(const DicomFile& file, Progress& progress)
    : file_(file), image_(describe_dicom_image(file)), source_(file.open(progress)) {
  if (file.is_compressed) find_frames();
}

void DicomFrameReader::move_to(uint64_t offset) {
  if (offset < source_.position() && !source_.is_plain_file()) source_ = file_.open(source_.progress());
  source_.seek(offset);
}

/// The table of offsets is often empty, so each frame is recognised by its first bytes.
void DicomFrameReader::find_frames() {
  for (size_t fragment = 0; fragment < file_.pixels.size(); ++fragment) {
    bool is_first = fragment == 0 || file_.pixels.size() == image_.frames;
    if (!is_first && image_.frames > 1) {
      move_to(file_.pixels[fragment].offset);
      is_first = starts_compressed_frame(source_.peek(8));
    }
    if (is_first) first_fragments_.push_back(fragment);
  }
  if (first_fragments_.size() != image_.frames)
    refuse("it has {} compressed frames, and declares {}", first_fragments_.size(), image_.frames);
  first_fragments_.push_back(file_.pixels.size());
}

void DicomFrameReader::read_plain(size_t frame, std::byte* pixels) {
  const SliceShape& shape = image_.shape;
  if (file_.has_swapped_words && shape.element.size != 2)
    throw BadData("big-endian words are supported only for pixels of 16 bits");
  move_to(file_.pixels[0].offset + frame * shape.size());
  source_.read_into({pixels, shape.size()}, "a frame");
  to_native_order({pixels, shape.size()}, shape.element, file_.byte_order, source_.progress());
  if (shape.channels > 1 && file_.number(planar_configuration, 0) == 1) interleave_channels(shape, pixels);
  keep_stored_bits(file_, shape, pixels);
}

void DicomFrameReader::read_bits(size_t frame, std::byte* pixels) {
  const uint64_t count = image_.shape.size();
  const uint64_t first = frame * count;
  const uint64_t offset = file_.pixels[0].offset + first / 8;
  const bool has_first_byte = !last_bytes_.empty() && source_.position() == offset + 1;
  if (!has_first_byte) move_to(offset);
  last_bytes_.erase(0, last_bytes_.size() - (has_first_byte ? 1 : 0));
  last_bytes_ += source_.read_text((first % 8 + count + 7) / 8 - last_bytes_.size(), "a frame");
  for (uint64_t pixel = 0, bit = first % 8; pixel < count; ++pixel, ++bit)
    pixels[pixel] = static_cast<std::byte>(last_bytes_[bit / 8] >> bit % 8 & 1);
}

void DicomFrameReader::read(size_t frame, std::byte* pixels) {
  if (file_.is_compressed) {
    const DicomCodec codec = find_dicom_codec(file_.text(transfer_syntax));
    std::string bytes;
    for (size_t fragment = first_fragments_[frame]; fragment < first_fragments_[frame + 1]; ++fragment) {
      const DicomFile::Span& span = file_.pixels[fragment];
      if (bytes.size() + span.size > max_expansion * image_.shape.size() + max_codec_headers)
        throw BadData("a compressed frame is far larger than its pixels");
      move_to(span.offset);
      bytes += source_.read_text(span.size, "a fragment of the pixels");
    }
    if (file_.text(photometric) == "RGB") mark_jpeg_as_rgb(bytes);
    codec.decode(bytes, image_.shape, pixels);
    if (!codec.gives_whole_values) keep_stored_bits(file_, image_.shape, pixels);
  } else if (image_.has_single_bits) {
    read_bits(frame, pixels);
  } else {
    read_plain(frame, pixels);
  }
  if (frame + 1 == image_.frames) source_.finish();
}

}  // namespace isolens
