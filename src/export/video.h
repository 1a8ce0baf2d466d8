#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "base/os/fed_program.h"
#include "base/os/interrupts.h"
#include "scene/scene.h"

namespace isolens {

/// Returns whether the name ends in .mp4 or .webm.
bool is_video_path(const std::filesystem::path& path);
bool can_make_video();
/// Names the codec and the encoder that a video of this name gets, as in "H.264 (libx264)". Throws
/// OutputError.
std::string video_codec(const std::filesystem::path& path);

/// ffmpeg encodes the video under a temporary name, which is removed unless the video is finished. Throws
/// OutputError.
class Video {
 public:
  /// The pictures have the scene's size. An odd side gets one more line, in the background's colour.
  Video(std::filesystem::path path, const Scene& scene, double pictures_per_second);
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video();

  /// Takes the rows of picture after picture, each from the top down.
  void add(std::span<const Colour> rows);
  void finish();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  std::optional<os::RemovedOnInterrupt> guard_;
  std::optional<os::FedProgram> encoder_;
};

}  // namespace isolens
