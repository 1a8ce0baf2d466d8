#include "io/formats/dicom/codecs.h"

#include <charls/charls.h>
#include <openjpeg.h>
#include <turbojpeg.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <vector>

#include "io/decode/byte_order.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view end_marker = "\xff\xd9";
constexpr std::string_view jp2_signature = "\0\0\0\x0cjP  "sv;
/// JPEG spends some bits on every block, so even a blank frame has a byte for this many pixels.
constexpr size_t max_jpeg_pixels_per_byte = 1024;
/// Each scan of a progressive JPEG goes over the whole frame, so endless scans would hang the program.
constexpr int max_jpeg_scans = 500;
constexpr size_t jpeg_2000_buffer_size = 1 << 16;
/// RLE's header has room for the offsets of this many segments.
constexpr size_t max_rle_segments = 15;

void require_shape(const SliceShape& shape, uint64_t width, uint64_t height, uint64_t channels,
                   uint64_t bits) {
  if (width == shape.width && height == shape.height && channels == shape.channels &&
      bits <= 8 * shape.element.size)
    return;
  refuse("a compressed frame is {}x{} with {} sample(s) of {} bits, and the header says {}", width, height,
         channels, bits, shape.text());
}

/// Fills the pixels with interleaved channels. `sample(pixel, channel)` gives each value, which is cut to the
/// size of an element.
template <class Sample>
void store_samples(const SliceShape& shape, std::byte* pixels, Sample sample) {
  const auto store_as = [&]<class Stored>(Stored) {
    for (size_t pixel = 0; pixel < shape.width * shape.height; ++pixel) {
      for (size_t channel = 0; channel < shape.channels; ++channel) {
        reinterpret_cast<Stored*>(pixels)[pixel * shape.channels + channel] =
            static_cast<Stored>(sample(pixel, channel));
      }
    }
  };
  if (shape.element.size == 1) return store_as(uint8_t{});
  if (shape.element.size == 2) return store_as(uint16_t{});
  if (shape.element.size == 4) return store_as(uint32_t{});
  throw BadData("compressed pixels of 64 bits are not supported");
}

/// Decodes into a buffer of the codec's own type, and converts that to the pixels. `decode` fills the buffer,
/// whose channels are interleaved unless `is_planar`.
template <class Sample, class Decode>
void decode_through(const SliceShape& shape, std::byte* pixels, bool is_planar, Decode decode) {
  const size_t count = shape.width * shape.height;
  const auto samples = std::make_unique_for_overwrite<Sample[]>(count * shape.channels);
  decode(samples.get());
  store_samples(shape, pixels, [&](size_t pixel, size_t channel) {
    return samples[is_planar ? channel * count + pixel : pixel * shape.channels + channel];
  });
}

void decode_jpeg(std::string_view frame, const SliceShape& shape, std::byte* pixels) {
  const std::unique_ptr<void, void (*)(void*)> owner(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  void* const decoder = owner.get();
  if (decoder == nullptr) throw std::bad_alloc();
  const auto check = [&](int result) {
    const std::string_view cause = result == 0 ? "" : tj3GetErrorStr(decoder);
    // Many scanners leave the fields of progressive scans at zero, which is harmless.
    if (result != 0 && !cause.starts_with("Invalid SOS parameters for sequential"))
      refuse("its JPEG is truncated or corrupt: {}", printable(cause));
  };
  const auto* const bytes = reinterpret_cast<const unsigned char*>(std::to_address(frame.begin()));
  check(tj3DecompressHeader(decoder, bytes, frame.size()));
  const int bits = tj3Get(decoder, TJPARAM_PRECISION);
  const bool is_grey = tj3Get(decoder, TJPARAM_COLORSPACE) == TJCS_GRAY;
  require_shape(shape, tj3Get(decoder, TJPARAM_JPEGWIDTH), tj3Get(decoder, TJPARAM_JPEGHEIGHT),
                is_grey ? 1 : 3, bits);
  // libjpeg would go on, and fill a frame that is cut short with grey.
  if (frame.size() < shape.width * shape.height / max_jpeg_pixels_per_byte ||
      frame.rfind(end_marker) == std::string_view::npos) {
    throw BadData("its JPEG is truncated");
  }
  tj3Set(decoder, TJPARAM_SCANLIMIT, max_jpeg_scans);
  const int format = is_grey ? TJPF_GRAY : TJPF_RGB;
  const auto decode_with =
      [&]<class Sample>(int (*decompress)(void*, const unsigned char*, size_t, Sample*, int, int)) {
        decode_through<Sample>(shape, pixels, false, [&](Sample* samples) {
          check(decompress(decoder, bytes, frame.size(), samples, 0, format));
        });
      };
  if (bits <= 8) return decode_with(tj3Decompress8);
  if (bits <= 12) return decode_with(tj3Decompress12);
  decode_with(tj3Decompress16);
}

void decode_jpeg_ls(std::string_view frame, const SliceShape& shape, std::byte* pixels) {
  try {
    charls::jpegls_decoder decoder(frame, true);
    const charls::frame_info info = decoder.frame_info();
    require_shape(shape, info.width, info.height, info.component_count, info.bits_per_sample);
    const bool is_planar = decoder.interleave_mode() == charls::interleave_mode::none;
    const auto decode = [&](auto* samples) {
      decoder.decode(samples, shape.width * shape.height * shape.channels * sizeof(*samples));
    };
    if (info.bits_per_sample <= 8) return decode_through<uint8_t>(shape, pixels, is_planar, decode);
    decode_through<uint16_t>(shape, pixels, is_planar, decode);
  } catch (const charls::jpegls_error& error) {
    refuse("its JPEG-LS is truncated or corrupt: {}", error.what());
  }
}

struct MemoryStream {
  std::string_view bytes;
  size_t position = 0;

  static size_t read(void* destination, size_t size, void* stream) {
    MemoryStream& self = *static_cast<MemoryStream*>(stream);
    if (self.position >= self.bytes.size()) return SIZE_MAX;
    const size_t count = self.bytes.copy(static_cast<char*>(destination), size, self.position);
    self.position += count;
    return count;
  }
  static OPJ_BOOL seek(OPJ_OFF_T offset, void* stream) {
    static_cast<MemoryStream*>(stream)->position = static_cast<size_t>(offset);
    return OPJ_TRUE;
  }
  static OPJ_OFF_T skip(OPJ_OFF_T distance, void* stream) {
    static_cast<MemoryStream*>(stream)->position += static_cast<size_t>(distance);
    return distance;
  }
};

void note_error(const char* message, void* cause) {
  if (static_cast<std::string*>(cause)->empty())
    *static_cast<std::string*>(cause) = printable(trimmed(message));
}

void note_warning(const char* message, void* cause) {
  const std::string_view text = message;
  for (const std::string_view sign : {"too long", "too short", "inconsistent"}) {
    if (text.find(sign) != std::string_view::npos) note_error(message, cause);
  }
}

void decode_jpeg_2000(std::string_view frame, const SliceShape& shape, std::byte* pixels) {
  if (frame.rfind(end_marker) == std::string_view::npos) throw BadData("its JPEG 2000 is truncated");
  MemoryStream memory{frame};
  const std::unique_ptr<opj_stream_t, void (*)(opj_stream_t*)> stream(
      opj_stream_create(jpeg_2000_buffer_size, OPJ_TRUE), opj_stream_destroy);
  const std::unique_ptr<opj_codec_t, void (*)(opj_codec_t*)> codec(
      opj_create_decompress(frame.starts_with(jp2_signature) ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K),
      opj_destroy_codec);
  if (!stream || !codec) throw std::bad_alloc();
  opj_stream_set_user_data(stream.get(), &memory, nullptr);
  opj_stream_set_user_data_length(stream.get(), frame.size());
  opj_stream_set_read_function(stream.get(), MemoryStream::read);
  opj_stream_set_seek_function(stream.get(), MemoryStream::seek);
  opj_stream_set_skip_function(stream.get(), MemoryStream::skip);
  std::string cause;
  opj_set_error_handler(codec.get(), note_error, &cause);
  opj_set_warning_handler(codec.get(), note_warning, &cause);
  const auto check = [&](OPJ_BOOL succeeded) {
    if (succeeded == 0 || !cause.empty()) refuse("its JPEG 2000 is truncated or corrupt: {}", cause);
  };
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  check(opj_setup_decoder(codec.get(), &parameters));
  // Some writers count one part too few in each tile, and strict mode would silently drop the last part.
  check(opj_decoder_set_strict_mode(codec.get(), OPJ_FALSE));
  opj_image_t* header = nullptr;
  const OPJ_BOOL has_header = opj_read_header(stream.get(), codec.get(), &header);
  const std::unique_ptr<opj_image_t, void (*)(opj_image_t*)> image(header, opj_image_destroy);
  check(has_header);
  const auto require_components = [&] {
    for (const opj_image_comp_t& component : std::span(image->comps, image->numcomps)) {
      require_shape(shape, component.w, component.h, image->numcomps, component.prec);
    }
  };
  require_components();
  check(opj_decode(codec.get(), stream.get(), image.get()));
  require_components();

  // Some writers compress the bits of signed values as if they were unsigned, or the reverse. The header
  // decides.
  const uint32_t top_bit = 1U << (image->comps[0].prec - 1);
  const uint32_t mask = top_bit | (top_bit - 1);
  const uint32_t sign = shape.element.kind == ElementType::Kind::signed_integer ? top_bit : 0;
  store_samples(shape, pixels, [&](size_t pixel, size_t channel) {
    return ((static_cast<uint32_t>(image->comps[channel].data[pixel]) & mask) ^ sign) - sign;
  });
}

/// Decodes PackBits into every `stride`th byte.
void unpack_segment(std::string_view segment, std::byte* bytes, size_t count, size_t stride) {
  for (size_t done = 0; done < count;) {
    if (segment.size() < 2) refuse("its RLE is truncated: a segment has {} of its {} bytes", done, count);
    const size_t code = static_cast<uint8_t>(segment[0]);
    const bool is_literal = code < 128;
    const size_t length = std::min(is_literal ? code + 1 : (257 - code) % 129, count - done);
    if (is_literal && length >= segment.size()) throw BadData("its RLE is truncated within a run");
    for (size_t i = 0; i < length; ++i)
      bytes[done++ * stride] = static_cast<std::byte>(segment[is_literal ? i + 1 : 1]);
    segment.remove_prefix(1 + (is_literal ? length : std::min<size_t>(length, 1)));
  }
}

/// RLE stores a segment for each byte of each channel, starting with the most significant byte.
void decode_rle(std::string_view frame, const SliceShape& shape, std::byte* pixels) {
  constexpr size_t header_size = 64;
  if (frame.size() < header_size) throw BadData("its RLE is truncated within its header");
  const auto word = [&](size_t index) -> size_t {
    return load_number<uint32_t>(frame.substr(4 * index), std::endian::little);
  };
  const size_t size = shape.element.size;
  const size_t segments = shape.channels * size;
  if (word(0) != segments || segments > max_rle_segments)
    refuse("its RLE has {} segments, and its pixels need {}", word(0), segments);
  for (size_t segment = 0; segment < segments; ++segment) {
    const size_t start = word(segment + 1);
    const size_t end = segment + 1 < segments ? word(segment + 2) : frame.size();
    if (start < header_size || start > end || end > frame.size())
      refuse("its RLE is corrupt: segment {} lies outside the frame", segment + 1);
    const size_t byte =
        std::endian::native == std::endian::little ? size - 1 - segment % size : segment % size;
    unpack_segment(frame.substr(start, end - start), pixels + segment / size * size + byte,
                   shape.width * shape.height, segments);
  }
}

}  // namespace

DicomCodec find_dicom_codec(std::string_view transfer_syntax) {
  constexpr std::string_view family = "1.2.840.10008.1.2.";
  const std::string_view kind =
      transfer_syntax.starts_with(family) ? transfer_syntax.substr(family.size()) : "";
  if (kind == "5") return {decode_rle};
  if (is_one_of(kind, "4.50 4.51 4.53 4.55 4.57 4.70")) return {decode_jpeg};
  if (is_one_of(kind, "4.80 4.81")) return {decode_jpeg_ls};
  if (is_one_of(kind, "4.90 4.91 4.201 4.202 4.203")) return {decode_jpeg_2000, true};
  refuse("its transfer syntax, {}, is not supported; JPEG, JPEG-LS, JPEG 2000 and RLE are",
         in_quotes(transfer_syntax));
}

void mark_jpeg_as_rgb(std::string& frame) {
  // This is Adobe's segment with a colour transform of zero, which means RGB. If the frame has a JFIF segment
  // or an Adobe segment of its own, that still overrules it.
  if (frame.starts_with("\xff\xd8")) {
    frame.insert(2, "\xff\xee\0\16Adobe\0\144\0\0\0\0\0"sv);
  }
}

bool starts_compressed_frame(std::string_view fragment) {
  return fragment.starts_with("\xff\xd8\xff") || fragment.starts_with("\xff\x4f\xff\x51") ||
         fragment.starts_with(jp2_signature);
}

}  // namespace isolens
