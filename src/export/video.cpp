#include "export/video.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <system_error>
#include <utility>

#include "base/errors.h"
#include "base/os/files.h"
#include "base/os/paths.h"
#include "io/decode/text.h"
#include "scene/fields/field_values.h"

namespace isolens {
namespace {

std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

struct Encoder {
  std::string_view extensions;
  std::string_view name;
  std::string_view codec;
  /// These leave no loss that the eye sees.
  std::string_view options;
  /// It has no setting for a constant quality, and would otherwise keep to a low rate of bits.
  bool needs_bit_rate = false;
};

/// The first that an ffmpeg has is taken. Builds under the LGPL lack libx264.
constexpr auto encoders = std::to_array<Encoder>({
    {".mp4", "libx264", "H.264", "-crf 18"},
    {".mp4", "libopenh264", "H.264", "-qmin 12 -qmax 18", true},
    {".webm .mp4", "libvpx-vp9", "VP9", "-crf 18 -b:v 0"},
    {".webm", "libvpx", "VP8", "-crf 6", true},
    {".mp4", "mpeg4", "MPEG-4 Part 2", "-q:v 1 -qmin 1"},
});

std::string find_ffmpeg(const std::filesystem::path& path) {
  if (const auto ffmpeg = os::find_program("ffmpeg")) return ffmpeg->string();
  throw OutputError(path.string(), "a video needs ffmpeg on the PATH; a .png name gives numbered pictures");
}

template <class Start>
auto starting_ffmpeg(const std::filesystem::path& path, Start start) {
  try {
    return start();
  } catch (const std::system_error& error) {
    throw OutputError(path.string(), "ffmpeg did not start: " + error.code().message());
  }
}

const Encoder& choose_encoder(const std::filesystem::path& path) {
  constexpr size_t longest_list = 1 << 20;
  const std::string list = starting_ffmpeg(path, [&] {
    os::FedProgram asked({find_ffmpeg(path), "-hide_banner", "-encoders"});
    if (!asked.finish())
      throw OutputError(path.string(), fmt::format("ffmpeg failed: {}", trimmed(asked.messages())));
    return asked.messages(longest_list);
  });
  std::vector<std::string_view> wanted;
  for (const Encoder& encoder : encoders) {
    if (!is_one_of(extension_of(path), encoder.extensions)) continue;
    // A line has six letters of flags, the first V for video, and then the encoder's name.
    for (const std::string_view line : split_words(list, "\n")) {
      const std::vector<std::string_view> words = split_words(line);
      if (words.size() > 1 && words[0].starts_with('V') && words[1] == encoder.name) return encoder;
    }
    wanted.push_back(encoder.name);
  }
  throw OutputError(path.string(),
                    fmt::format("this ffmpeg has none of the encoders {}", fmt::join(wanted, ", ")));
}

}  // namespace

bool is_video_path(const std::filesystem::path& path) { return is_one_of(extension_of(path), ".mp4 .webm"); }

bool can_make_video() { return os::find_program("ffmpeg").has_value(); }

std::string video_codec(const std::filesystem::path& path) {
  const Encoder& encoder = choose_encoder(path);
  return fmt::format("{} ({})", encoder.codec, encoder.name);
}

Video::Video(std::filesystem::path path, const Scene& scene, double pictures_per_second)
    : path_(std::move(path)) {
  const Encoder& encoder = choose_encoder(path_);
  // This fails at once if the name cannot be written.
  static_cast<void>(os::OutputFile(path_));
  // An absolute path can be taken neither for an option nor for a URL.
  temporary_ = std::filesystem::absolute(path_).replace_filename(
      fmt::format("isolens-{}.part", std::random_device()()));
  guard_.emplace(temporary_);
  const std::string filters =
      fmt::format("pad=ceil(iw/2)*2:ceil(ih/2)*2:color={},scale=out_color_matrix=bt709,format=yuv420p",
                  colour_text(scene.background));
  // clang-format off
  std::vector<std::string> words{
      find_ffmpeg(path_), "-v", "error", "-y",
      "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt::format("{}x{}", scene.width, scene.height),
      "-framerate", fmt::format("{}", pictures_per_second), "-i", "pipe:0",
      "-vf", filters, "-colorspace", "bt709", "-c:v", std::string(encoder.name)};
  // clang-format on
  for (const std::string_view option : split_words(encoder.options)) words.emplace_back(option);
  if (encoder.needs_bit_rate) {
    // A bit for each pixel is more than the quality ever asks for. H.264's levels end near the limit.
    constexpr double most_bits_a_second = 2e8;
    const double rate = std::min(1.0 * scene.width * scene.height * pictures_per_second, most_bits_a_second);
    words.insert(words.end(), {"-b:v", fmt::format("{:.0f}", std::ceil(rate))});
  }
  words.insert(words.end(), {"-f", extension_of(path_).substr(1), temporary_.string()});
  starting_ffmpeg(path_, [&] { encoder_.emplace(std::move(words)); });
}

Video::~Video() {
  encoder_.reset();
  std::error_code ignored;
  std::filesystem::remove(temporary_, ignored);
}

void Video::add(std::span<const Colour> rows) {
  if (encoder_->feed(std::as_bytes(rows))) return;
  static_cast<void>(encoder_->finish());
  fail();
}

void Video::finish() {
  if (!encoder_->finish()) fail();
  if (const std::error_code error = os::rename(temporary_, path_))
    throw OutputError(path_.string(), error.message());
}

void Video::fail() const {
  const std::string messages = encoder_->messages();
  throw OutputError(path_.string(),
                    fmt::format("ffmpeg failed{}{}", messages.empty() ? "" : ": ", trimmed(messages)));
}

}  // namespace isolens
