#include "export/video.h"

#include <fmt/format.h>

#include <random>
#include <system_error>
#include <utility>

#include "base/errors.h"
#include "base/os/files.h"
#include "io/decode/text.h"
#include "scene/fields/field_values.h"

namespace isolens {
namespace {

std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

}  // namespace

bool is_video_path(const std::filesystem::path& path) { return is_one_of(extension_of(path), ".mp4 .webm"); }

bool can_make_video() { return os::find_program("ffmpeg").has_value(); }

Video::Video(std::filesystem::path path, const Scene& scene, double pictures_per_second)
    : path_(std::move(path)) {
  const auto ffmpeg = os::find_program("ffmpeg");
  if (!ffmpeg)
    throw OutputError(path_.string(),
                      "a video needs ffmpeg on the PATH; a .png name gives numbered pictures");
  // This fails at once if the name cannot be written.
  static_cast<void>(os::OutputFile(path_));
  try {
    // An absolute path can be taken neither for an option nor for a URL.
    temporary_ = std::filesystem::absolute(path_).replace_filename(
        fmt::format("isolens-{}.part", std::random_device()()));
    const std::string filters =
        fmt::format("pad=ceil(iw/2)*2:ceil(ih/2)*2:color={},scale=out_color_matrix=bt709,format=yuv420p",
                    colour_text(scene.background));
    // This constant rate factor leaves no loss that the eye sees in H.264.
    const std::string quality = "18";
    // clang-format off
    encoder_.emplace(std::vector<std::string>{
        ffmpeg->string(), "-v", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt::format("{}x{}", scene.width, scene.height),
        "-framerate", fmt::format("{}", pictures_per_second), "-i", "pipe:0",
        "-vf", filters, "-colorspace", "bt709", "-crf", quality, "-f", extension_of(path_).substr(1), temporary_.string()});
    // clang-format on
  } catch (const std::system_error& error) {
    throw OutputError(path_.string(), "ffmpeg did not start: " + error.code().message());
  }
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
  std::error_code error;
  std::filesystem::rename(temporary_, path_, error);
  if (error) throw OutputError(path_.string(), error.message());
}

void Video::fail() const {
  const std::string messages = encoder_->messages();
  throw OutputError(path_.string(),
                    fmt::format("ffmpeg failed{}{}", messages.empty() ? "" : ": ", trimmed(messages)));
}

}  // namespace isolens
